"""The part `treatment`: first aid and medicine, between fights. Both roll intelligence and their skill."""

from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from math import ceil

from attrs import evolve

from fistful.sim.engine.choices import mp_inputs
from fistful.sim.games import undertakings
from fistful.sim.games.undertakings import USES, Began, TimePassed, Undertaking
from fistful.sim.model.commands import Command, actor, bought_dice, target
from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.state import UP, Care, Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input, Preview
from fistful.sim.rules import legality, scope
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game_part import GamePart, LabHooks
from fistful.sim.rules.harm import ability_changed, heal
from fistful.sim.rules.landing import Verdict, fire_mishaps
from fistful.sim.rules.plain_tests import make_test, test_pool
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import mp_after
from fistful.sim.story import Line, tell
from fistful.sim.story.lines import detail, name
from fistful.sim.util.durations import DAY, MINUTE, format_duration
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import optional
from fistful.sim.util.words import count, fold

SUCCESSES_PER_POINT = 3
"""Medicine restores a point of ability damage for this many successes."""
_FIRST_AID, _MEDICINE = Undertaking.FIRST_AID, Undertaking.MEDICINE


class Wound(StrEnum):
    LETHAL = "lethal"
    NONLETHAL = "nonlethal"

    @property
    def words(self) -> str:
        return self.replace("non", "non-")

    @property
    def bonus(self) -> str:
        """The field of `Care` that helps its next recovery."""
        return f"{self}_bonus"

    def both(self, amount: int) -> tuple[int, int]:
        """An amount of this kind, as lethal and non-lethal damage."""
        return (amount, 0) if self is Wound.LETHAL else (0, amount)


class FirstAid(Command):
    """Give first aid, between fights."""

    who: str = actor()
    target: str = target("The patient. Left out: the healer.")
    heal: Wound | None = optional("The damage treated. Left out: lethal, if any.")
    mp: int = bought_dice()


class Medicine(Command):
    """Help a patient's next recovery roll, or restore an attribute, between fights."""

    who: str = actor()
    target: str = target("The patient. Left out: the healer.")
    heal: Wound | None = optional("The recovery helped. Left out: lethal, if any.")
    restore: str | None = optional("The attribute restored, in place of `heal`.", names="attributes")
    mp: int = bought_dice()


class Treated(Event):
    """A fighter's record of treatment changed. `helps` is the recovery that gained `successes`, if any."""

    audience = Audience.OWN_TEAM
    sets = ("care",)
    who: str
    care: Care
    helps: Wound | None = None
    successes: int = 0


@tell.register
def _treated(event: Treated) -> Iterator[Line]:
    if event.helps:
        gain = count(event.successes, "success", "successes")
        yield detail(name(event.who), f" adds {gain} to the next {event.helps.words} recovery.")


def wait_for(state: State, patient: Fighter, kind: Undertaking) -> int:
    """The seconds until the patient may have this treatment again."""
    last = patient.care.first_aid_at if kind is Undertaking.FIRST_AID else patient.care.medicine_at
    return 0 if last is None else max(0, last + DAY - state.clock)


def treatment_name(kind: Undertaking) -> str:
    return kind.replace("_", " ")


def wound_treated(patient: Fighter, asked: Wound | None) -> Wound:
    return asked or (Wound.LETHAL if patient.lethal else Wound.NONLETHAL)


def first_aid_heals(successes: int, wound: Wound) -> int:
    return ceil(successes / 2) if wound is Wound.LETHAL else successes


def _treatment(
    state: State, healer: Fighter, patient: Fighter, kind: Undertaking, mp: int = 0
) -> AttackContext:
    """Both wound penalties count, but whoever treats themself pays theirs once."""
    what = treatment_name(kind)
    pool = Formula("intelligence"), undertakings.skill_term(healer, what)
    test = undertakings.test_by(state, healer, pool, 1, what, kind.value, mp)
    if patient is not healer:
        test.values["patient_penalty"] = scope.scope_of(state, patient).value("", "penalty")
    return test


def _treat(play: Play, command: FirstAid | Medicine, kind: Undertaking) -> tuple[Fighter, Verdict]:
    state, what = play.state, treatment_name(kind)
    legality.require_peace(state, what)
    healer = legality.at_leisure(state, command.who)
    patient = undertakings.patient_of(state, healer, command.target)
    if wait := wait_for(state, patient, kind):
        next_time = f"the next is in {format_duration(wait)}"
        raise IllegalAction(f"{patient.name} may have {what} only once a day; {next_time}")
    play.emit(Began(healer.name, kind, what, patient.name, healer.ap, mp_after(state, healer, command.mp)))
    return patient, make_test(play, _treatment(state, healer, patient, kind, command.mp))


def decide_first_aid(play: Play, command: FirstAid) -> None:
    patient, verdict = _treat(play, command, _FIRST_AID)
    wound, successes = wound_treated(patient, command.heal), verdict.value("successes")
    amount, is_lethal = first_aid_heals(successes, wound), wound is Wound.LETHAL
    terms = (Term(f"(half of {successes})" if is_lethal else "rolled", amount),)
    heal(play, patient, terms, *wound.both(amount))
    done = play.state.clock + successes * MINUTE
    play.emit(Treated(patient.name, evolve(patient.care, first_aid_at=done)))
    play.emit(TimePassed(successes * MINUTE, done))
    fire_mishaps(play, verdict)


def decide_medicine(play: Play, command: Medicine) -> None:
    if command.heal and command.restore:
        raise IllegalAction("medicine either helps a recovery (heal) or restores an attribute, not both")
    if command.restore:
        legality.require_attribute(play.state, command.restore)
    patient, verdict = _treat(play, command, _MEDICINE)
    care, successes = evolve(patient.care, medicine_at=play.state.clock), verdict.value("successes")
    if command.restore:
        play.emit(ability_changed(patient, command.restore, successes // SUCCESSES_PER_POINT))
        play.emit(Treated(patient.name, care))
    else:
        wound = wound_treated(patient, command.heal)
        care = evolve(care, **{wound.bonus: getattr(care, wound.bonus) + successes})
        play.emit(Treated(patient.name, care, wound, successes))
    fire_mishaps(play, verdict)


def _forms(state: State, fighter: Fighter) -> Iterator[Form]:
    name, people, mp = fighter.name, undertakings.patients(state, fighter), mp_inputs(state, fighter)
    if people:
        wound = wound_treated(state.fighters[people[0]], None)
        whom = Input("target", "Patient", Entry.FIGHTER, people)
        inputs = whom, Input("heal", "Damage", Entry.CHOICE, tuple(Wound)), *mp
        yield Form("First aid", FirstAid(name, people[0], wound), inputs, "f")
        yield Form("Medicine", Medicine(name, people[0], wound), inputs, "m")
    if impaired := tuple(each for each in people if state.fighters[each].ability):
        stats = tuple(dict.fromkeys(stat for each in impaired for stat, _ in state.fighters[each].ability))
        whom = Input("target", "Patient", Entry.FIGHTER, impaired)
        inputs = whom, Input("restore", "Attribute", Entry.CHOICE, stats), *mp
        yield Form("Restore", Medicine(name, impaired[0], restore=stats[0]), inputs, "a")


def _notes(state: State, fighter: Fighter) -> Iterator[str]:
    if fighter.lethal >= fighter.hp:
        yield "beyond healing"
    elif fighter.hp_left == fighter.hp and not fighter.ability:
        yield "unhurt"
    else:
        for kind in (_FIRST_AID, _MEDICINE):
            wait = ceil(wait_for(state, fighter, kind) / MINUTE) * MINUTE
            yield f"{treatment_name(kind)} {f'in {format_duration(wait)}' if wait else 'available'}"


def _preview(state: State, command: FirstAid | Medicine) -> Preview:
    healer = legality.named(state, command.who)
    patient = undertakings.patient_of(state, healer, command.target)
    test = _treatment(state, healer, patient, Undertaking(command.kind), command.mp)
    preview = partial(undertakings.expected_preview, test)
    if isinstance(command, FirstAid):
        wound = wound_treated(patient, command.heal)
        return preview(lambda n: min(first_aid_heals(n, wound), getattr(patient, wound)), "healing")
    if command.restore:
        lost = dict(patient.ability).get(fold(command.restore), 0)
        return preview(lambda n: min(n // SUCCESSES_PER_POINT, lost), f"{command.restore} restored")
    return preview(int, "successes for the next recovery")


def _camp(state: State) -> Command | None:
    """First aid for everyone hurt, and then medicine if there will be a rest."""
    party = [each for each in state.members(state.scenario.party) if each.lethal < each.hp]
    hurt = [each for each in party if each.hp_left < each.hp and each.status is not Status.WAITING]
    for kind in (_FIRST_AID, _MEDICINE) if state.scenario.camp and not state.camped else (_FIRST_AID,):
        for patient in (each for each in hurt if not wait_for(state, each, kind)):
            healers = (each for each in party if each.status is UP)
            dice = {each.name: test_pool(_treatment(state, each, patient, kind)).dice for each in healers}
            if any(dice.values()):
                pair = max(dice, key=dice.__getitem__), patient.name
                wound = Wound.LETHAL if patient.lethal > patient.nonlethal else Wound.NONLETHAL
                return FirstAid(*pair, wound) if kind is _FIRST_AID else Medicine(*pair)
    return None


PART = GamePart(
    commands={FirstAid: decide_first_aid, Medicine: decide_medicine},
    events=(Began, Treated, TimePassed),
    values=("patient_penalty",),
    downtime_forms=_forms,
    downtime_notes=_notes,
    previews={FirstAid: _preview, Medicine: _preview},
    camp=_camp,
    lab=LabHooks(USES),
)
