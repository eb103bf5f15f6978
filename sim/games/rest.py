"""The part `rest`: natural recovery, which rolls body and constitution."""

from collections.abc import Iterator
from itertools import product

from attrs import evolve

from fistful.sim.games.treatment import Treated, Wound
from fistful.sim.games.undertakings import TimePassed
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import total
from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules import harm, legality
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game_part import GamePart
from fistful.sim.rules.landing import Verdict, fire_mishaps, spend_bonuses
from fistful.sim.rules.plain_tests import AT_LEISURE, make_test, test_context, test_pool
from fistful.sim.rules.play import Play
from fistful.sim.rules.scope import scope_of
from fistful.sim.rules.sums import Sum
from fistful.sim.story import Ink, Line, tell
from fistful.sim.story.lines import detail, line, name, tells
from fistful.sim.util.durations import HOUR, format_duration, parse_duration
from fistful.sim.util.keys import optional, value_at
from fistful.sim.util.words import count

LETHAL_HOURS = 6
"""Lethal damage gets a recovery roll this often. Non-lethal damage gets one every hour."""


class Rest(Command):
    """Everyone rests, between fights."""

    time: str = optional("How long, such as 6 hours.", "1 hour", check=parse_duration)


class Rested(Event):
    """Everyone rested for `seconds`. `rested` is the total over the run."""

    audience = Audience.EVERYONE
    seconds: int
    rested: int

    def apply(self, state: State) -> None:
        state.rested, state.camped = self.rested, True


class CannotHeal(Event):
    """A resting fighter has no dice for natural recovery."""

    audience = Audience.OWN_TEAM
    who: str


class MpRestored(Event):
    """Rest gave back `amount` MP, and the fighter now has `mp`."""

    audience = Audience.OWN_TEAM
    sets = ("mp",)
    who: str
    amount: int
    mp: int


@tell.register
def _cannot_heal(event: CannotHeal) -> Iterator[Line]:
    yield detail(name(event.who), (" has no dice for recovery, and cannot heal unaided.", Ink.WARNING))


tells(Rested, lambda event: line(f"Everyone rests for {format_duration(event.seconds)}."))
tells(MpRestored, lambda event: detail(name(event.who), f" regains {event.amount} MP."))


def _recovery(state: State, fighter: Fighter, label: str = "") -> AttackContext:
    """Traits count only through its attributes and its wound penalty, so the roll itself is one of luck."""
    scope = scope_of(state, fighter)
    terms = Sum(scope, scope, ()).add(Formula("body + constitution")).terms()
    if value_at(state.rules, "recovery_penalty", True):
        terms.append(Term("wounds", -scope.value("", "penalty")))
    terms += (Term(each.name, each.value) for each in state.bonuses if each.who == fighter.name)
    return test_context(state, fighter, tuple(terms), 1, label, purpose="recovery", luck=True, **AT_LEISURE)


def _dice(state: State, fighter: Fighter) -> int:
    return test_pool(_recovery(state, fighter)).dice


def _can_recover(state: State, fighter: Fighter, wound: Wound) -> bool:
    return bool(getattr(fighter, wound) and (getattr(fighter.care, wound.bonus) or _dice(state, fighter)))


def _recover(play: Play, fighter: Fighter, wound: Wound, hour: int) -> Verdict:
    verdict = make_test(play, _recovery(play.state, fighter, f"{wound.words} recovery"))
    spend_bonuses(play, fighter, len(play.state.bonuses))
    medicine = Term("medicine", getattr(fighter.care, wound.bonus))
    terms = (Term(f"rolled in hour {hour}", verdict.value("successes")), *[medicine] * bool(medicine.value))
    harm.heal(play, fighter, terms, *wound.both(total(terms)))
    if medicine.value:
        play.emit(Treated(fighter.name, evolve(fighter.care, **{wound.bonus: 0})))
    return verdict


def decide_rest(play: Play, command: Rest) -> None:
    state = play.state
    legality.require_peace(state, "rest")
    seconds = parse_duration(command.time)
    hours = range(state.rested // HOUR + 1, (state.rested + seconds) // HOUR + 1)
    living = (each for each in state.fighters.values() if each.lethal < each.hp)
    present = healing = [each for each in living if each.status is not Status.WAITING]
    play.emit(Rested(seconds, state.rested + seconds))
    verdicts: list[Verdict] = []
    for hour in hours:
        due = (Wound.NONLETHAL,) if hour % LETHAL_HOURS else (Wound.NONLETHAL, Wound.LETHAL)
        healing = [each for each in healing if any(_can_recover(state, each, wound) for wound in Wound)]
        for fighter, wound in product(healing, due):
            if _can_recover(state, fighter, wound):
                verdicts.append(_recover(play, fighter, wound, hour))
    play.emit(*(CannotHeal(f.name) for f in present if f.hp_left < f.hp and not _dice(state, f)))
    for fighter in present:
        amount = min(len(hours) * value_at(state.rules, "rest_mp"), fighter.derived.mp - fighter.mp)
        if amount > 0:
            play.emit(MpRestored(fighter.name, amount, fighter.mp + amount))
    play.emit(TimePassed(seconds, state.clock + seconds))
    for verdict in verdicts:
        fire_mishaps(play, verdict)


def _notes(state: State, fighter: Fighter) -> Iterator[str]:
    if fighter.lethal < fighter.hp and (fighter.hp_left < fighter.hp or fighter.ability):
        dice = _dice(state, fighter)
        yield f"recovers on {count(dice, 'die', 'dice')}" if dice else "cannot heal unaided"
        bonuses = {wound.words: getattr(fighter.care, wound.bonus) for wound in Wound}
        yield from (f"+{bonus} to next {wound} recovery" for wound, bonus in bonuses.items() if bonus)


PART = GamePart(
    commands={Rest: decide_rest},
    events=(Rested, CannotHeal, MpRestored, Treated, TimePassed),
    downtime_forms=lambda state, fighter: [Form("Rest", Rest(), (Input("time", "For", Entry.TEXT),), "r")],
    downtime_notes=_notes,
    camp=lambda state: (
        Rest(f"{state.scenario.camp} seconds") if state.scenario.camp and not state.camped else None
    ),
    camp_order=1,
)
