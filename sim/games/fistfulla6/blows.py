"""The sums of an attack: its pool, whether it hits, and its damage. Rolls and exact odds both use these."""

from collections.abc import Hashable, Mapping
from typing import Any

from attrs import field, frozen

from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Av, Harm, Modifier, Spell, Stat, Weapon
from fistful.sim.games.fistfulla6.rolling import TEST, attribute, bought, modified, plus, pool, skill, wounds
from fistful.sim.games.fistfulla6.rules import Rules, Tie
from fistful.sim.grid import Cell
from fistful.sim.mechanics.active_traits import forbidden
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.events import Term
from fistful.sim.rules.cases import attacking, between
from fistful.sim.rules.combat import Case
from fistful.sim.rules.harm import summed
from fistful.sim.rules.legality import bonus_terms
from fistful.sim.rules.prices import weapon_bans
from fistful.sim.rules.readings import Focus, reading, selection_of
from fistful.sim.rules.scope import NO_CASE, Scope, attribute_terms, kit_in
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.memo import reused
from fistful.sim.util.words import hint, match

_GRAZE, _RANGED = Tie.GRAZE, Mode.RANGED
_term = reused(Term)
_NO_GEAR: Mapping[str, Modifier] = {}
_ATTACK = ("attack",)
_MIGHT = {Mode.MELEE: Stat.STRENGTH, Mode.RANGED: Stat.DEXTERITY}
_OF_THE_BLOW = ("melee", "ranged", "spell", "weapon", "damage", "type", "might", "net")
_DAMAGE = (("damage", "pierce", "strength", "dexterity"), ("av", "damage_taken"))
_ROLLED = Focus(_DAMAGE[0], _OF_THE_BLOW), Focus(_DAMAGE[1], _OF_THE_BLOW)
UNROLLED = Focus(_DAMAGE[0], (*_OF_THE_BLOW, "successes")), Focus(_DAMAGE[1], (*_OF_THE_BLOW, "successes"))
"""What bears on damage, of the attacker's modifiers and of the target's, over every roll."""
TESTS = (Mode.ESCAPE, Mode.CONTEST)
"""Opposed rolls that are no attacks. A tie always fails them."""


@frozen
class Blow:
    """One way for a fighter to attack, as it is now, before the ground or bought dice come into it."""

    mode: Mode
    name: str
    pool: Pool
    base: int = 0
    extras: tuple[Term, ...] = ()
    """What it adds to damage, besides its base, the net successes and the target's AV."""
    harms: tuple[str, ...] = ()
    nonlethal: bool = False
    near: int = 0
    far: int = 0
    ap: int = 1
    mp: int = 0
    hands: int = 1
    stat: Stat | None = None
    """The attribute in its pool."""
    gear: Weapon | Spell | None = field(default=None, eq=False)


def modifier_terms(fighter: Fighter, to: str, gear: Mapping[str, Modifier] = _NO_GEAR) -> list[Term]:
    """The named modifiers to attack, defence or damage, from the sheet, what it wears, and `gear`."""
    sheet = fighter.sheet
    sources = (sheet.modifiers, *(piece.modifiers for piece in sheet.worn), gear)
    return [Term(name, getattr(modifier, to)) for source in sources for name, modifier in source.items()]


def find_weapon(fighter: Fighter, name: str) -> Weapon:
    arms = {weapon.name: weapon for weapon in fighter.sheet.arms}
    if known := match(name, arms):
        return arms[known]
    raise IllegalAction(f"{fighter.name} has no weapon called '{name}'{hint(name, arms)}")


def find_spell(fighter: Fighter, name: str | None) -> Spell:
    spells = {spell.name: spell for spell in fighter.sheet.spells}
    if not spells:
        raise IllegalAction(f"{fighter.name} knows no spells")
    if known := match(name, spells) if name else next(iter(spells)):
        return spells[known]
    raise IllegalAction(f"{fighter.name} knows no spell called '{name}'{hint(name or '', spells)}")


def spell_terms(caster: Fighter, spell: Spell) -> tuple[Term, ...]:
    return attribute(caster, Stat.MAGIC), skill(caster, spell.skill), Term("accuracy", spell.accuracy)


def weapon_ap(weapon: Weapon) -> int:
    """What an attack with it takes, as far as that is known beforehand."""
    stated = weapon.cost.get("ap")
    return weapon.ap if stated is None or stated.constant is None else max(0, stated.constant)


def _harmful(fighter: Fighter, rules: Rules, gear: Weapon | Spell, nonlethal: bool) -> Blow:
    pulled = Term(
        "non-lethal", -rules.nonlethal_penalty if nonlethal and set(gear.type) == {Harm.EDGE} else 0
    )
    extras = [*modifier_terms(fighter, "damage", gear.modifiers), pulled]
    if isinstance(gear, Spell):
        mode, aim = Mode.SPELL, spell_terms(fighter, gear)
        use: dict[str, Any] = {"far": gear.range, "mp": gear.mp, "stat": Stat.MAGIC}
    else:
        mode = Mode.MELEE if gear.range is None else Mode.RANGED
        aim = (skill(fighter, gear.skill), attribute(fighter, gear.stat), Term("accuracy", gear.accuracy))
        extras.insert(0, attribute(fighter, _MIGHT[mode]))
        use = {
            "near": gear.min_range,
            "far": gear.far,
            "ap": weapon_ap(gear),
            "hands": gear.hands,
            "stat": gear.stat,
        }
    to_hit = pool(
        rules, *aim, *modifier_terms(fighter, "attack", gear.modifiers), pulled, wounds(fighter.penalty)
    )
    kept = tuple(term for term in extras if term.value)
    return Blow(mode, gear.name, to_hit, gear.damage, kept, gear.type, nonlethal, gear=gear, **use)


def wrestling_terms(fighter: Fighter) -> tuple[Term, ...]:
    return attribute(fighter, Stat.STRENGTH), skill(fighter, "grapple"), wounds(fighter.penalty)


def blow(fighter: Fighter, rules: Rules, mode: Mode, name: str, nonlethal: bool = False) -> Blow:
    """The attack with the weapon or spell called `name`. Either of MELEE and RANGED means a weapon."""
    key = (mode, name, nonlethal, fighter.penalty, fighter.ability)
    found: Blow | None = fighter.derived.memo.get(key)
    if found is None:
        if mode in (Mode.GRAPPLE, Mode.ESCAPE):
            modifiers = modifier_terms(fighter, "attack") if mode is Mode.GRAPPLE else []
            found = Blow(
                mode, mode.value, pool(rules, *wrestling_terms(fighter), *modifiers), stat=Stat.STRENGTH
            )
        else:
            gear = find_spell(fighter, name) if mode is Mode.SPELL else find_weapon(fighter, name)
            found = _harmful(fighter, rules, gear, nonlethal)
        fighter.derived.memo.keep(key, found)
    return found


def weapon_blows(fighter: Fighter, rules: Rules, nonlethal: bool = False) -> tuple[Blow, ...]:
    """An attack with each of its weapons in the order listed, and unarmed."""
    key = ("weapons", nonlethal, fighter.penalty, fighter.ability)
    found: tuple[Blow, ...] | None = fighter.derived.memo.get(key)
    if found is None:
        found = tuple(
            blow(fighter, rules, Mode.MELEE, weapon.name, nonlethal) for weapon in fighter.sheet.arms
        )
        fighter.derived.memo.keep(key, found)
    return found


def spell_blows(fighter: Fighter, rules: Rules, nonlethal: bool = False) -> tuple[Blow, ...]:
    harmful = (spell for spell in fighter.sheet.spells if spell.heal is None)
    return tuple(blow(fighter, rules, Mode.SPELL, spell.name, nonlethal) for spell in harmful)


def melee_blows(fighter: Fighter, rules: Rules) -> list[Blow]:
    return [each for each in weapon_blows(fighter, rules) if each.mode is Mode.MELEE]


def threatens(state: State, fighter: Fighter, cell: Cell) -> bool:
    reaches = state.board.reaches
    return any(reaches(fighter.cell, cell, each.near, each.far) for each in ready_melee(state, fighter))


def ready_melee(state: State, fighter: Fighter) -> list[Blow]:
    """Its melee attacks, less those that a trait forbids."""
    blows = melee_blows(fighter, state.rules)
    if state.mechanics is None:
        return blows
    return [each for each in blows if not forbidden(state, fighter, *weapon_bans(each.gear))]


def blow_case(state: State, attacker: Fighter, attack: Blow, target: Fighter) -> Case:
    """An attack, as formulas read it."""
    if state.mechanics is None:
        return NO_CASE
    case, mode = between(state, attacker, target), attack.mode
    if mode in TESTS:
        return case
    return attacking(state, case, "melee" if mode is Mode.GRAPPLE else mode.value, attack.gear)


def cover_terms(state: State, attack: Blow, target: Fighter) -> tuple[Term, ...]:
    covered = attack.mode is _RANGED and target.at in state.board.cover
    return (_term("cover", -state.rules.cover_penalty),) if covered else ()


def _crowding_terms(state: State, attacker: Fighter, attack: Blow) -> tuple[Term, ...]:
    penalty = state.rules.ranged_in_melee if attack.mode is _RANGED else 0
    crowded = penalty and any(threatens(state, foe, attacker.cell) for foe in state.enemies(attacker))
    return (Term("in melee", -penalty),) if crowded else ()


def open_pool(state: State, attacker: Fighter, attack: Blow, case: Case) -> Pool:
    """Its dice before the ground, bonuses or bought dice come into it."""
    if state.mechanics is None:
        return attack.pool
    return modified(
        state, attacker, attack.pool, attack.stat, TEST if attack.mode in TESTS else _ATTACK, case
    )


def attack_pool(
    state: State, attacker: Fighter, attack: Blow, target: Fighter, mp: int = 0, case: Case | None = None
) -> Pool:
    own = attack.pool
    if state.mechanics is not None:
        own = open_pool(state, attacker, attack, case or blow_case(state, attacker, attack, target))
    if not (mp or state.bonuses or attack.mode is _RANGED):
        return own
    extra = bonus_terms(state, attacker.name) if state.bonuses else ()
    if attack.mode is _RANGED:
        extra = cover_terms(state, attack, target) + _crowding_terms(state, attacker, attack) + extra
    return plus(own, state.rules, (*extra, bought(mp))) if extra or mp else own


def net_successes(attack: int, defence: int, rules: Rules, mode: Mode) -> int | None:
    """By how much the attack hits, or None for a miss."""
    if attack > defence:
        return attack - defence
    return 0 if attack == defence > 0 and rules.tie is _GRAZE and mode not in TESTS else None


def armour_met(harms: tuple[str, ...], av: Av) -> Term | None:
    """The lowest AV among a blow's types. Any type but edge and blunt meets none."""
    values: dict[str, int] = {Harm.EDGE: av.edge, Harm.BLUNT: av.blunt}
    if not all(harm in values for harm in harms):
        return None
    harm = min(harms, key=values.__getitem__)
    return Term(f"{harm} AV", values[harm])


def damage(
    state: State, attacker: Fighter, attack: Blow, target: Fighter, net: int, case: Case
) -> tuple[int, tuple[Term, ...]]:
    """The damage of a hit, and its terms. `case` holds its rolls."""
    if state.mechanics is None:
        return _plain_damage(attacker, attack, net, target.derived.av)
    key = (damage_key(state, attacker, attack, target, case, _ROLLED), net)
    found: tuple[int, tuple[Term, ...]] | None = attacker.derived.memo.get(key)
    return found or attacker.derived.memo.keep(
        key, _modified_damage(state, attacker, attack, target, net, case)
    )


def damage_key(
    state: State, attacker: Fighter, attack: Blow, target: Fighter, case: Case, focus: tuple[Focus, Focus]
) -> Hashable:
    """All that an attack's damage depends on under a designer's mechanics, but for what `focus` settles."""
    av, formula = target.derived.av, state.rules.formulas.damage
    return (
        attack.mode,
        attack.name,
        attack.nonlethal,
        attacker.ability,
        av.edge,
        av.blunt,
        reading(state, attacker, kit_in(state, attacker, case, focus[0].about), focus[0], case),
        reading(state, target, kit_in(state, target, case, focus[1].about), focus[1], case),
        formula and selection_of(state, (formula,), focus[0]).read(state, attacker, case),
    )


def _modified_damage(
    state: State, attacker: Fighter, attack: Blow, target: Fighter, net: int, case: Case
) -> tuple[int, tuple[Term, ...]]:
    terms, formula = [Term("", attack.base), Term("net", net), *attack.extras], state.rules.formulas.damage
    if might := _MIGHT.get(attack.mode):
        own = attribute(attacker, might).value
        more = attribute_terms(state, attacker, might.value, own, case)
        if formula:
            value = Scope(state, attacker, case | {"might": own + total(more)}).amount(formula)
            terms = [Term("by formula", value), *attack.extras[bool(own) :]]
        else:
            terms += more
    return summed(state, terms, attack.harms, case, boosted=True)


def _plain_damage(attacker: Fighter, attack: Blow, net: int, av: Av) -> tuple[int, tuple[Term, ...]]:
    key = (attack.mode, attack.name, attack.nonlethal, attacker.ability, net, av.edge, av.blunt)
    found: tuple[int, tuple[Term, ...]] | None = attacker.derived.memo.get(key)
    if found is None:
        armour = armour_met(attack.harms, av)
        stopped = [Term(armour.name, -armour.value)] if armour and armour.value else []
        terms = (Term("", attack.base), Term("net", net), *attack.extras, *stopped)
        found = max(0, total(terms)), terms
        attacker.derived.memo.keep(key, found)
    return found
