"""Casting spells."""

from fistful.sim.games.fistfulla6.attack import declare
from fistful.sim.games.fistfulla6.blows import blow, find_spell, spell_terms
from fistful.sim.games.fistfulla6.commands import Cast
from fistful.sim.games.fistfulla6.defence import with_extras
from fistful.sim.games.fistfulla6.events import Began, Deed, Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Spell, Stat
from fistful.sim.games.fistfulla6.healing import heal, patient_of
from fistful.sim.games.fistfulla6.rolling import (
    TEST,
    ap_after,
    mishap_events,
    modified,
    mp_after,
    pool,
    wounds,
)
from fistful.sim.games.fistfulla6.wounds import track_of
from fistful.sim.model.dice import Dice, Pool, total
from fistful.sim.model.events import Event, Term
from fistful.sim.rules.legality import at_leisure, on_turn, require_reach, target_of
from fistful.sim.rules.prices import require_allowed
from fistful.sim.rules.scope import NO_CASE


def healing_pool(state: State, caster: Fighter, spell: Spell, mp: int) -> Pool:
    base = pool(state.rules, *spell_terms(caster, spell), wounds(caster.penalty))
    return with_extras(state, caster, modified(state, caster, base, Stat.MAGIC, TEST, NO_CASE), mp)


def decide_cast(state: State, command: Cast, dice: Dice) -> list[Event]:
    caster = at_leisure(state, command.who)
    spell = find_spell(caster, command.using)
    require_allowed(state, caster, f"cast {spell.name}", "act", "cast")
    if spell.heal is not None:
        return _cast_healing(state, caster, spell, command, dice)
    on_turn(state, caster.name)
    target = target_of(state, caster, command.target)
    require_reach(state, caster, target, spell.name, 0, spell.range, True)
    attack = blow(caster, state.rules, Mode.SPELL, spell.name, command.nonlethal)
    return [declare(state, caster, attack, target, command.mp)]


def _cast_healing(state: State, caster: Fighter, spell: Spell, command: Cast, dice: Dice) -> list[Event]:
    rules, patient = state.rules, patient_of(state, caster, command.target)
    if not state.ended:
        require_reach(state, caster, patient, spell.name, 0, spell.range, True)
    fighting = not state.at_peace
    ap, mp = ap_after(caster, int(fighting)), mp_after(caster, rules, command.mp, spell.mp)
    rolls, roll = dice.throw(
        caster.name, "healing", spell.name, healing_pool(state, caster, spell, command.mp), rules.success_on
    )
    terms = (Term("", spell.heal or 0), Term("rolled", roll.successes))
    lethal = min(total(terms), patient.lethal)
    return [
        Began(caster.name, Deed.SPELL, spell.name, patient.name, ap, mp),
        *rolls,
        *mishap_events(state, roll, total(terms) > 0, ap if fighting else None),
        *heal(patient, state, track_of(patient), terms, lethal, total(terms) - lethal)[1],
    ]
