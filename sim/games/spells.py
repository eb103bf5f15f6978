"""The part `spells`: casting to harm, which is an attack, and to heal, which is a test of magic."""

from collections.abc import Iterator
from functools import partial
from math import inf

from fistful.sim.engine.choices import mp_inputs, nonlethal_inputs
from fistful.sim.games import undertakings
from fistful.sim.games.undertakings import USES, Began, Undertaking, patient_of, skill_term, test_by
from fistful.sim.mechanics import program, traits
from fistful.sim.model.commands import Command, actor, bought_dice, target
from fistful.sim.model.dice import total
from fistful.sim.model.events import Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Mode, Sheet, Spell, Spending
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input, Preview, Section, targets
from fistful.sim.rules import attacks, harm, landing, plain_tests
from fistful.sim.rules.context import AttackContext, attack_context, option_named
from fistful.sim.rules.endings import barred_for_good, stride
from fistful.sim.rules.game_part import Fault, GamePart, LabHooks, SupportAction, camp_cure, hurt_friends
from fistful.sim.rules.legality import at_leisure, named, on_turn, require_reach, target_of
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import ap_after, most_bought, mp_after, require_allowed
from fistful.sim.rules.tracks import healed, track_set, wounds_of
from fistful.sim.story.previews import preview_attack
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import optional, value_at
from fistful.sim.util.words import known_name


class Cast(Command):
    """Cast a spell."""

    asks = True
    who: str = actor()
    target: str = target("Whom it is cast on.")
    using: str | None = optional("The spell. Left out: the first.", spelling="with")
    nonlethal: bool = optional("Whether the damage is non-lethal.", False)
    mp: int = bought_dice()


def find_spell(fighter: Fighter, name: str | None) -> Spell:
    spells = {spell.name: spell for spell in fighter.sheet.spells}
    if not spells:
        raise IllegalAction(f"{fighter.name} knows no spells")
    return spells[known_name(name, spells, f"{fighter.name} knows no spell") if name else next(iter(spells))]


def _healing_test(state: State, caster: Fighter, spell: Spell, mp: int) -> AttackContext:
    pool = Formula("magic"), skill_term(caster, spell.skill), Term("accuracy", value_at(spell, "accuracy"))
    return test_by(state, caster, pool, 0 if spell.heal else 1, spell.name, "healing", mp)


def _harm(state: State, caster: Fighter, spell: Spell, command: Cast) -> AttackContext:
    option = option_named(state, caster, Mode.SPELL, spell.name)
    victim = target_of(state, caster, command.target)
    return attack_context(state, caster, option, victim, command.nonlethal, command.mp)


def decide_cast(play: Play, command: Cast) -> None:
    state = play.state
    caster = at_leisure(state, command.who)
    spell = find_spell(caster, command.using)
    require_allowed(state, caster, f"cast {spell.name}", "act", "cast")
    if spell.heal is None:
        attack = _harm(state, on_turn(state, caster.name), spell, command)
        attacks.require_nonlethal(state, command.nonlethal)
        require_reach(state, caster, attack.fighter(program.TARGET), spell.name, 0, spell.range, True)
        attacks.make_attack(play, attack)
        return
    patient = patient_of(state, caster, command.target)
    if not state.ended:
        require_reach(state, caster, patient, spell.name, 0, spell.range, True)
    ap, mp = ap_after(caster, int(not state.at_peace)), mp_after(state, caster, command.mp, spell.mp)
    play.emit(Began(caster.name, Undertaking.SPELL, spell.name, patient.name, ap, mp))
    verdict = plain_tests.make_test(play, _healing_test(state, caster, spell, command.mp))
    terms = Term("", spell.heal), Term("rolled", verdict.value("successes"))
    lethal = min(total(terms), patient.lethal)
    harm.heal(play, patient, terms, lethal, total(terms) - lethal)
    landing.fire_mishaps(play, verdict)


def _faults(sheet: Sheet) -> Iterator[Fault]:
    for spell in sheet.spells:
        if spell.heal is not None and value_at(spell, "damage"):
            yield ("spells",), f"{spell.name} has both heal and damage; a spell does one or the other"
        if not spell.type:
            yield ("spells",), f"the type of {spell.name} must be edge, blunt or pure"


def _cures(healer: Fighter) -> list[Spell]:
    return [spell for spell in healer.sheet.spells if spell.heal is not None and spell.mp <= healer.mp]


def _revived(state: State, healer: Fighter) -> Iterator[Fighter]:
    """Its hurt friends as its healing spells could leave them, on its best rolls and with all its MP."""
    alone, gets_within = AttackContext(state, healer), partial(state.board.can_get_within, healer.cell)
    for spell in _cures(healer) if healer.derived.ap and not barred_for_good(alone, ("act", "cast")) else ():
        once = (spell.heal or 0) + plain_tests.test_pool(_healing_test(state, healer, spell, 0)).dice
        casts = healer.mp // spell.mp if spell.mp else inf
        most = (once * casts if once else 0) + most_bought(state, healer, spell.mp)
        for friend in state.fighters.values():
            amount = int(min(most, friend.hp - friend.hp_left))
            alive = friend.team == healer.team and friend.at and friend.status is not Status.DEAD
            if alive and amount and gets_within(friend.cell, 0, spell.range, stride(alone)):
                after = state.copy()
                track_set(state, friend, healed(state.game, wounds_of(friend), amount)).apply(after)
                yield after.fighters[friend.name]


def _form(state: State, caster: Fighter, healing: bool) -> Iterator[Form]:
    spells = [spell for spell in caster.sheet.spells if (spell.heal is not None) == healing]
    people = undertakings.patients(state, caster) if healing else targets(state, caster)
    if spells and people:
        inputs = (
            Input("target", "Target", Entry.FIGHTER, people),
            Input("using", "Spell", Entry.CHOICE, tuple(spell.name for spell in spells)),
            *(() if healing else nonlethal_inputs(state)),
            *mp_inputs(state, caster, min(spell.mp for spell in spells)),
        )
        title, letter = ("Heal", "h") if healing else ("Cast", "c")
        yield Form(title, Cast(caster.name, people[0], spells[0].name), inputs, letter)


def _preview(state: State, command: Cast) -> Preview:
    caster = named(state, command.who)
    spell = find_spell(caster, command.using)
    if spell.heal is None:
        odds = preview_attack(state, command, _harm(state, caster, spell, command))
    else:
        patient, base = patient_of(state, caster, command.target), spell.heal
        test = _healing_test(state, caster, spell, command.mp)
        lost = patient.hp - patient.hp_left
        odds = undertakings.expected_preview(test, lambda rolled: min(base + rolled, lost), "healing")
    return Preview(odds.summary, (f"costs {spell.mp + command.mp} of {caster.mp} MP", *odds.details))


def _sections(state: State, fighter: Fighter) -> list[Section]:
    cures = (each for each in fighter.sheet.spells if each.heal is not None)
    rows = tuple((it.name, f"heals {it.heal} + successes; range {it.range}; {it.mp} MP") for it in cures)
    return [Section("Healing", rows)] if rows else []


def _support(state: State, me: Fighter) -> Iterator[SupportAction]:
    """Each healing spell that it can pay for, the strongest and the worst hurt first."""
    spells = me.sheet.spells and sorted(_cures(me), key=lambda spell: -(spell.heal or 0))
    if not spells or me.sheet.tuning.mp is Spending.NEVER or traits.forbidden(state, me, "act", "cast"):
        return
    for patient in sorted(hurt_friends(state, me), key=lambda fighter: -fighter.tier):
        for spell in spells:
            if spell.heal or plain_tests.test_pool(_healing_test(state, me, spell, 0)).dice:
                yield SupportAction(Cast(me.name, patient.name, spell.name), patient.cell, spell.range)


PART = GamePart(
    commands={Cast: decide_cast},
    events=(Began,),
    spell_command=Cast,
    revived=_revived,
    faults=_faults,
    forms=lambda state, caster: (*_form(state, caster, False), *_form(state, caster, True)),
    downtime_forms=lambda state, caster: _form(state, caster, True),
    previews={Cast: _preview},
    sections=_sections,
    support=_support,
    lab=LabHooks(USES),
    camp=lambda state: camp_cure(state, _support),
    camp_order=2,
)
