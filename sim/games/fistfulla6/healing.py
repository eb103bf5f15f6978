"""First aid and medicine."""

from attrs import evolve

from fistful.sim.games.fistfulla6.commands import FirstAid, Medicine, Wound
from fistful.sim.games.fistfulla6.defence import with_extras
from fistful.sim.games.fistfulla6.events import AbilitySet, Began, Deed, Healed, TimePassed, Treated
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.rolling import (
    TEST,
    attribute,
    mishap_events,
    modified,
    mp_after,
    penalty_now,
    pool,
    skill,
    with_penalty_in_force,
    wounds,
)
from fistful.sim.games.fistfulla6.wounds import Track, healed, round_up, set_track, track_of
from fistful.sim.model.dice import Dice, Pool
from fistful.sim.model.events import Event, Rolled, Term
from fistful.sim.model.state import Status
from fistful.sim.rules.legality import at_leisure, require_peace
from fistful.sim.rules.scope import NO_CASE
from fistful.sim.util.durations import DAY, MINUTE, format_duration
from fistful.sim.util.errors import IllegalAction

SUCCESSES_PER_POINT = 3
"""Medicine restores a point of ability damage for this many successes."""


def patient_of(state: State, healer: Fighter, name: str) -> Fighter:
    patient = state.fighter(name) if name else healer
    if patient.lethal >= patient.hp:
        raise IllegalAction(f"{patient.name} is dead, and the dead do not heal")
    if patient.status is Status.WAITING:
        raise IllegalAction(f"{patient.name} has not arrived")
    return patient


def heal(
    patient: Fighter, state: State, track: Track, terms: tuple[Term, ...], lethal: int = 0, nonlethal: int = 0
) -> tuple[Track, list[Event]]:
    """Remove up to this much of each kind of damage from `track`."""
    after = healed(track, lethal, nonlethal)
    told = Healed(patient.name, track[0] - after[0], track[1] - after[1], terms)
    if after == track:
        return after, [told]
    return after, [told, with_penalty_in_force(state, set_track(patient, after, state.rules, track))]


def wait_for(state: State, patient: Fighter, deed: Deed) -> int:
    """The seconds until the patient may have this treatment again."""
    last = patient.care.first_aid_at if deed is Deed.FIRST_AID else patient.care.medicine_at
    return 0 if last is None else max(0, last + DAY - state.clock)


def treatment_name(deed: Deed) -> str:
    return deed.replace("_", " ")


def treatment_pool(state: State, healer: Fighter, patient: Fighter, deed: Deed, mp: int = 0) -> Pool:
    """Both wound penalties count, but whoever treats themself pays theirs once."""
    base = pool(
        state.rules,
        attribute(healer, Stat.INTELLIGENCE),
        skill(healer, treatment_name(deed)),
        wounds(healer.penalty),
        wounds(0 if patient is healer else penalty_now(state, patient), "patient's wounds"),
    )
    return with_extras(state, healer, modified(state, healer, base, Stat.INTELLIGENCE, TEST, NO_CASE), mp)


def wound_treated(patient: Fighter, asked: Wound | None) -> Wound:
    return asked or (Wound.LETHAL if patient.lethal else Wound.NONLETHAL)


def first_aid_heals(successes: int, wound: Wound) -> int:
    return round_up(successes, 2) if wound is Wound.LETHAL else successes


def _treat(
    state: State, command: FirstAid | Medicine, deed: Deed, dice: Dice
) -> tuple[Fighter, Rolled, list[Event]]:
    what = treatment_name(deed)
    require_peace(state, what)
    healer = at_leisure(state, command.who)
    patient = patient_of(state, healer, command.target)
    if wait := wait_for(state, patient, deed):
        raise IllegalAction(
            f"{patient.name} may have {what} only once a day; the next is in {format_duration(wait)}"
        )
    began = Began(healer.name, deed, what, patient.name, healer.ap, mp_after(healer, state.rules, command.mp))
    skill_pool = treatment_pool(state, healer, patient, deed, command.mp)
    rolls, roll = dice.throw(healer.name, deed, what, skill_pool, state.rules.success_on)
    return patient, roll, [began, *rolls, *mishap_events(state, roll, roll.successes > 0)]


def decide_first_aid(state: State, command: FirstAid, dice: Dice) -> list[Event]:
    patient, roll, events = _treat(state, command, Deed.FIRST_AID, dice)
    wound = wound_treated(patient, command.heal)
    amount = first_aid_heals(roll.successes, wound)
    terms = (Term(f"(half of {roll.successes})" if wound is Wound.LETHAL else "rolled", amount),)
    events += heal(patient, state, track_of(patient), terms, **{wound.value: amount})[1]
    seconds = roll.successes * MINUTE
    done = state.clock + seconds
    return [
        *events,
        Treated(patient.name, evolve(patient.care, first_aid_at=done)),
        TimePassed(seconds, done),
    ]


def change_ability(fighter: Fighter, stat: Stat, change: int, by_gm: bool) -> AbilitySet:
    """Raise or lower an attribute, between 0 and the value on the sheet."""
    losses, full = dict(fighter.ability), getattr(fighter.sheet.attributes, stat)
    before = losses.get(stat, 0)
    losses[stat] = max(0, min(max(full, before), before - change))
    ability = tuple(sorted((each, lost) for each, lost in losses.items() if lost))
    return AbilitySet(fighter.name, ability, stat, before - losses[stat], by_gm)


def decide_medicine(state: State, command: Medicine, dice: Dice) -> list[Event]:
    if command.heal and command.restore:
        raise IllegalAction("medicine either helps a recovery (heal) or restores an attribute, not both")
    patient, roll, events = _treat(state, command, Deed.MEDICINE, dice)
    care = evolve(patient.care, medicine_at=state.clock)
    if command.restore:
        restored = change_ability(patient, command.restore, roll.successes // SUCCESSES_PER_POINT, False)
        return [*events, restored, Treated(patient.name, care)]
    wound = wound_treated(patient, command.heal)
    if wound is Wound.LETHAL:
        care = evolve(care, lethal_bonus=care.lethal_bonus + roll.successes)
    else:
        care = evolve(care, nonlethal_bonus=care.nonlethal_bonus + roll.successes)
    return [*events, Treated(patient.name, care, wound, roll.successes)]
