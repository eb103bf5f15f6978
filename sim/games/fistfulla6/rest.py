"""Rest, and natural recovery."""

from attrs import astuple, evolve

from fistful.sim.games.fistfulla6.commands import Rest, Wound
from fistful.sim.games.fistfulla6.events import CannotHeal, MpRestored, Rested, TimePassed, Treated
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.healing import heal
from fistful.sim.games.fistfulla6.rolling import attribute, mishap_events, penalty_now, pool, wounds
from fistful.sim.games.fistfulla6.wounds import Track, track_of, wound_penalty
from fistful.sim.model.dice import Dice, Pool, total
from fistful.sim.model.events import Event, Term
from fistful.sim.model.state import Status
from fistful.sim.rules.legality import bonus_terms, require_peace
from fistful.sim.rules.scope import NO_CASE, attribute_terms
from fistful.sim.util.durations import HOUR, parse_duration

LETHAL_HOURS = 6
"""Lethal damage gets a recovery roll this often. Non-lethal damage gets one every hour."""


def recovery_pool(state: State, fighter: Fighter, track: Track, again: bool = False) -> Pool:
    """Traits count only through its attributes and its wound penalty."""
    rules, stats = state.rules, [attribute(fighter, stat) for stat in (Stat.BODY, Stat.CONSTITUTION)]
    penalty = (
        penalty_now(state, fighter, wound_penalty(fighter, track, rules)) if rules.recovery_penalty else 0
    )
    if state.mechanics is not None:
        stats += [
            term
            for name, own in map(astuple, stats)
            for term in attribute_terms(state, fighter, name, own, NO_CASE)
        ]
    return pool(rules, *stats, wounds(penalty), *bonus_terms(state, fighter.name, again))


class _Sleeper:
    """One fighter's wounds as they change over a rest, which the state does not yet show."""

    def __init__(self, state: State, fighter: Fighter) -> None:
        self.state, self.fighter = state, fighter
        self.track, self.care = track_of(fighter), fighter.care
        self.has_rolled = False

    def damage(self, wound: Wound) -> int:
        return self.track[0 if wound is Wound.LETHAL else 1]

    def pool(self) -> Pool:
        return recovery_pool(self.state, self.fighter, self.track, self.has_rolled)

    def can_recover(self, wound: Wound) -> bool:
        return bool(self.damage(wound) and (getattr(self.care, f"{wound}_bonus") or self.pool().dice))

    def recover(self, wound: Wound, hour: int, dice: Dice) -> list[Event]:
        name, rules = self.fighter.name, self.state.rules
        label = f"{wound.replace('non', 'non-')} recovery"
        roll = dice.roll(name, "recovery", label, self.pool(), rules.success_on)
        self.has_rolled = True
        medicine = Term("medicine", getattr(self.care, f"{wound}_bonus"))
        terms = (Term(f"rolled in hour {hour}", roll.successes), *([medicine] if medicine.value else []))
        self.track, healing = heal(self.fighter, self.state, self.track, terms, **{wound.value: total(terms)})
        events = [roll, *mishap_events(self.state, roll, roll.successes > 0), *healing]
        if medicine.value:
            self.care = evolve(self.care, **{f"{wound}_bonus": 0})
            events.append(Treated(name, self.care))
        return events


def decide_rest(state: State, command: Rest, dice: Dice) -> list[Event]:
    require_peace(state, "rest")
    seconds = parse_duration(command.time)
    hours = range(state.rested // HOUR + 1, (state.rested + seconds) // HOUR + 1)
    present = [f for f in state.fighters.values() if f.lethal < f.hp and f.status is not Status.WAITING]
    sleepers = healing = [_Sleeper(state, fighter) for fighter in present]
    events: list[Event] = [Rested(seconds, state.rested + seconds)]
    for hour in hours:
        due = (Wound.NONLETHAL,) if hour % LETHAL_HOURS else (Wound.NONLETHAL, Wound.LETHAL)
        healing = [sleeper for sleeper in healing if any(map(sleeper.can_recover, Wound))]
        for sleeper in healing:
            for wound in filter(sleeper.can_recover, due):
                events += sleeper.recover(wound, hour, dice)
    events += [CannotHeal(s.fighter.name) for s in sleepers if any(s.track) and not s.pool().dice]
    for fighter in present:
        if (amount := min(len(hours) * state.rules.rest_mp, fighter.derived.mp - fighter.mp)) > 0:
            events.append(MpRestored(fighter.name, amount, fighter.mp + amount))
    return [*events, TimePassed(seconds, state.clock + seconds)]
