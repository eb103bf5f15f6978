"""The part `treatment`: first aid and medicine, between fights. Both roll intelligence and their skill."""

from collections.abc import Iterator
from enum import StrEnum
from math import ceil

from attrs import evolve, field

from fistful.sim.engine.attack_forms import mp_inputs
from fistful.sim.games.undertakings import (
    USES,
    Began,
    TimePassed,
    Undertaking,
    expected_preview,
    patient_of,
    patients,
    skill_term,
    test_by,
)
from fistful.sim.model.commands import Command, actor, bought_dice, target
from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.state import UP, Care, Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input, Preview
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game_part import GamePart, LabHooks
from fistful.sim.rules.harm import ability_changed, heal
from fistful.sim.rules.landing import Verdict, fire_mishaps
from fistful.sim.rules.legality import at_leisure, named, require_peace
from fistful.sim.rules.plain_tests import make_test, test_pool
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import mp_after
from fistful.sim.rules.scope import scope_of
from fistful.sim.story import Line, tell
from fistful.sim.story.lines import line, name
from fistful.sim.util.classes import frozen
from fistful.sim.util.durations import DAY, MINUTE, format_duration
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import key, optional
from fistful.sim.util.words import count, fold, hint, match

SUCCESSES_PER_POINT = 3
"""Medicine restores a point of ability damage for this many successes."""
_FIRST_AID, _MEDICINE = Undertaking.FIRST_AID, Undertaking.MEDICINE


class Wound(StrEnum):
    LETHAL = "lethal"
    NONLETHAL = "nonlethal"


@frozen
class FirstAid(Command):
    """Give first aid, between fights."""

    who: str = actor()
    target: str = target("The patient. Left out: the healer.")
    heal: Wound | None = field(default=None, metadata=key("The damage treated. Left out: lethal, if any."))
    mp: int = bought_dice()


@frozen
class Medicine(Command):
    """Help a patient's next recovery roll, or restore an attribute, between fights."""

    who: str = actor()
    target: str = target("The patient. Left out: the healer.")
    heal: Wound | None = field(default=None, metadata=key("The recovery helped. Left out: lethal, if any."))
    restore: str | None = optional("The attribute restored, in place of `heal`.", names="attributes")
    mp: int = bought_dice()


@frozen
class Treated(Event):
    """A fighter's record of treatment changed. `helps` is the recovery that gained `successes`, if any."""

    audience = Audience.OWN_TEAM
    who: str
    care: Care
    helps: Wound | None = None
    successes: int = 0

    def apply(self, state: State) -> None:
        state.fighters[self.who].care = self.care


@tell.register
def _treated(event: Treated) -> Iterator[Line]:
    if event.helps:
        gain = count(event.successes, "success", "successes")
        yield line(
            name(event.who),
            f" adds {gain} to the next {event.helps.replace('non', 'non-')} recovery.",
            depth=2,
        )


def wait_for(state: State, patient: Fighter, deed: Undertaking) -> int:
    """The seconds until the patient may have this treatment again."""
    last = patient.care.first_aid_at if deed is Undertaking.FIRST_AID else patient.care.medicine_at
    return 0 if last is None else max(0, last + DAY - state.clock)


def treatment_name(deed: Undertaking) -> str:
    return deed.replace("_", " ")


def wound_treated(patient: Fighter, asked: Wound | None) -> Wound:
    return asked or (Wound.LETHAL if patient.lethal else Wound.NONLETHAL)


def first_aid_heals(successes: int, wound: Wound) -> int:
    return ceil(successes / 2) if wound is Wound.LETHAL else successes


def _treatment(
    state: State, healer: Fighter, patient: Fighter, deed: Undertaking, mp: int = 0
) -> AttackContext:
    """Both wound penalties count, but whoever treats themself pays theirs once."""
    what = treatment_name(deed)
    test = test_by(
        state, healer, (Formula("intelligence"), skill_term(healer, what)), 1, what, deed.value, mp
    )
    if patient is not healer:
        test.values["patient_penalty"] = scope_of(state, patient).value("", "penalty")
    return test


def _treat(play: Play, command: FirstAid | Medicine, deed: Undertaking) -> tuple[Fighter, Verdict]:
    state, what = play.state, treatment_name(deed)
    require_peace(state, what)
    healer = at_leisure(state, command.who)
    patient = patient_of(state, healer, command.target)
    if wait := wait_for(state, patient, deed):
        raise IllegalAction(
            f"{patient.name} may have {what} only once a day; the next is in {format_duration(wait)}"
        )
    play.emit(Began(healer.name, deed, what, patient.name, healer.ap, mp_after(state, healer, command.mp)))
    return patient, make_test(play, _treatment(state, healer, patient, deed, command.mp))


def decide_first_aid(play: Play, command: FirstAid) -> None:
    patient, verdict = _treat(play, command, _FIRST_AID)
    wound, successes = wound_treated(patient, command.heal), verdict.value("successes")
    amount, is_lethal = first_aid_heals(successes, wound), wound is Wound.LETHAL
    terms = (Term(f"(half of {successes})" if is_lethal else "rolled", amount),)
    heal(play, patient, terms, amount * is_lethal, amount * (not is_lethal))
    done = play.state.clock + successes * MINUTE
    play.emit(
        Treated(patient.name, evolve(patient.care, first_aid_at=done)), TimePassed(successes * MINUTE, done)
    )
    fire_mishaps(play, verdict)


def decide_medicine(play: Play, command: Medicine) -> None:
    attributes = play.state.game.file.attributes
    if command.heal and command.restore:
        raise IllegalAction("medicine either helps a recovery (heal) or restores an attribute, not both")
    if command.restore and not match(command.restore, attributes):
        raise IllegalAction(
            f"there is no attribute called '{command.restore}'{hint(command.restore, attributes)}"
        )
    patient, verdict = _treat(play, command, _MEDICINE)
    care, successes = evolve(patient.care, medicine_at=play.state.clock), verdict.value("successes")
    if command.restore:
        play.emit(
            ability_changed(patient, command.restore, successes // SUCCESSES_PER_POINT),
            Treated(patient.name, care),
        )
    else:
        wound = wound_treated(patient, command.heal)
        care = evolve(care, **{f"{wound}_bonus": getattr(care, f"{wound}_bonus") + successes})
        play.emit(Treated(patient.name, care, wound, successes))
    fire_mishaps(play, verdict)


def _forms(state: State, fighter: Fighter) -> Iterator[Form]:
    name, people, mp = fighter.name, patients(state, fighter), mp_inputs(state, fighter)
    if people:
        wound = wound_treated(state.fighters[people[0]], None)
        inputs = (
            Input("target", "Patient", Entry.FIGHTER, people),
            Input("heal", "Damage", Entry.CHOICE, tuple(Wound)),
            *mp,
        )
        yield Form("First aid", FirstAid(name, people[0], wound), inputs, "f")
        yield Form("Medicine", Medicine(name, people[0], wound), inputs, "m")
    if impaired := tuple(each for each in people if state.fighters[each].ability):
        stats = tuple(dict.fromkeys(stat for each in impaired for stat, _ in state.fighters[each].ability))
        inputs = (
            Input("target", "Patient", Entry.FIGHTER, impaired),
            Input("restore", "Attribute", Entry.CHOICE, stats),
            *mp,
        )
        yield Form("Restore", Medicine(name, impaired[0], restore=stats[0]), inputs, "a")


def _notes(state: State, fighter: Fighter) -> Iterator[str]:
    if fighter.lethal >= fighter.hp:
        yield "beyond healing"
    elif fighter.hp_left == fighter.hp and not fighter.ability:
        yield "unhurt"
    else:
        for deed in (_FIRST_AID, _MEDICINE):
            wait = ceil(wait_for(state, fighter, deed) / MINUTE) * MINUTE
            yield f"{treatment_name(deed)} {f'in {format_duration(wait)}' if wait else 'available'}"


def _preview(state: State, command: Command) -> Preview | None:
    if not isinstance(command, FirstAid | Medicine):
        return None
    healer = named(state, command.who)
    patient = patient_of(state, healer, command.target)
    test = _treatment(state, healer, patient, Undertaking(command.kind), command.mp)
    if isinstance(command, FirstAid):
        wound = wound_treated(patient, command.heal)
        return expected_preview(
            test, lambda n: min(first_aid_heals(n, wound), getattr(patient, wound)), "healing"
        )
    if command.restore:
        lost = dict(patient.ability).get(fold(command.restore), 0)
        return expected_preview(
            test, lambda n: min(n // SUCCESSES_PER_POINT, lost), f"{command.restore} restored"
        )
    return expected_preview(test, int, "successes for the next recovery")


def _camp(state: State) -> Command | None:
    """First aid for everyone hurt, and then medicine if there will be a rest."""
    party = [each for each in state.members(state.scenario.party) if each.lethal < each.hp]
    hurt = [each for each in party if each.hp_left < each.hp and each.status is not Status.WAITING]
    for deed in (_FIRST_AID, _MEDICINE) if state.scenario.camp and not state.camped else (_FIRST_AID,):
        for patient in (each for each in hurt if not wait_for(state, each, deed)):
            dice = {
                f.name: test_pool(_treatment(state, f, patient, deed)).dice for f in party if f.status is UP
            }
            if any(dice.values()):
                healer = max(dice, key=dice.__getitem__)
                wound = Wound.LETHAL if patient.lethal > patient.nonlethal else Wound.NONLETHAL
                return (
                    FirstAid(healer, patient.name, wound)
                    if deed is _FIRST_AID
                    else Medicine(healer, patient.name)
                )
    return None


PART = GamePart(
    commands={FirstAid: decide_first_aid, Medicine: decide_medicine},
    events=(Began, Treated, TimePassed),
    values=("patient_penalty",),
    downtime_forms=_forms,
    downtime_notes=_notes,
    preview=_preview,
    camp=_camp,
    lab=LabHooks(USES),
)
