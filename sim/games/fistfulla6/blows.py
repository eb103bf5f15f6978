"""The sums of an attack: its pool, whether it hits, and its damage. Rolls and exact odds both use these."""

from collections.abc import Mapping

from attrs import frozen

from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Av, Harm, Modifier, Spell, Stat, Weapon
from fistful.sim.games.fistfulla6.rolling import attribute, bought, plus, pool, skill, wounds
from fistful.sim.games.fistfulla6.rules import Rules, Tie
from fistful.sim.grid import Cell
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.events import Term
from fistful.sim.rules.legality import bonus_terms
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import hint, match

_GRAZE, _RANGED = Tie.GRAZE, Mode.RANGED
_NO_GEAR: Mapping[str, Modifier] = {}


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


def _harmful(fighter: Fighter, rules: Rules, gear: Weapon | Spell, nonlethal: bool) -> Blow:
    pulled = Term(
        "non-lethal", -rules.nonlethal_penalty if nonlethal and set(gear.type) == {Harm.EDGE} else 0
    )
    extras = [*modifier_terms(fighter, "damage", gear.modifiers), pulled]
    if isinstance(gear, Spell):
        mode, aim = Mode.SPELL, spell_terms(fighter, gear)
        use = {"far": gear.range, "mp": gear.mp}
    else:
        mode = Mode.MELEE if gear.range is None else Mode.RANGED
        aim = (skill(fighter, gear.skill), attribute(fighter, gear.stat), Term("accuracy", gear.accuracy))
        extras.insert(0, attribute(fighter, Stat.STRENGTH if mode is Mode.MELEE else Stat.DEXTERITY))
        use = {"near": gear.min_range, "far": gear.far, "ap": gear.ap, "hands": gear.hands}
    to_hit = pool(
        rules, *aim, *modifier_terms(fighter, "attack", gear.modifiers), pulled, wounds(fighter.penalty)
    )
    kept = tuple(term for term in extras if term.value)
    return Blow(mode, gear.name, to_hit, gear.damage, kept, gear.type, nonlethal, **use)


def wrestling_terms(fighter: Fighter) -> tuple[Term, ...]:
    return attribute(fighter, Stat.STRENGTH), skill(fighter, "grapple"), wounds(fighter.penalty)


def blow(fighter: Fighter, rules: Rules, mode: Mode, name: str, nonlethal: bool = False) -> Blow:
    """The attack with the weapon or spell called `name`. Either of MELEE and RANGED means a weapon."""
    key = (mode, name, nonlethal, fighter.penalty, fighter.ability)
    found: Blow | None = fighter.derived.memo.get(key)
    if found is None:
        if mode in (Mode.GRAPPLE, Mode.ESCAPE):
            modifiers = modifier_terms(fighter, "attack") if mode is Mode.GRAPPLE else []
            found = Blow(mode, mode.value, pool(rules, *wrestling_terms(fighter), *modifiers))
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
    return any(reaches(fighter.cell, cell, each.near, each.far) for each in melee_blows(fighter, state.rules))


def cover_terms(state: State, attack: Blow, target: Fighter) -> tuple[Term, ...]:
    covered = attack.mode is _RANGED and target.at in state.board.cover
    return (Term("cover", -state.rules.cover_penalty),) if covered else ()


def _crowding_terms(state: State, attacker: Fighter, attack: Blow) -> tuple[Term, ...]:
    penalty = state.rules.ranged_in_melee if attack.mode is _RANGED else 0
    crowded = penalty and any(threatens(state, foe, attacker.cell) for foe in state.enemies(attacker))
    return (Term("in melee", -penalty),) if crowded else ()


def attack_pool(state: State, attacker: Fighter, attack: Blow, target: Fighter, mp: int = 0) -> Pool:
    if not (mp or state.bonuses or attack.mode is _RANGED):
        return attack.pool
    ground = cover_terms(state, attack, target) + _crowding_terms(state, attacker, attack)
    extra = ground + bonus_terms(state, attacker.name)
    return plus(attack.pool, state.rules, (*extra, bought(mp))) if extra or mp else attack.pool


def net_successes(attack: int, defence: int, rules: Rules, mode: Mode) -> int | None:
    """By how much the attack hits, or None for a miss. A holder always wins a tied escape."""
    if attack > defence:
        return attack - defence
    return 0 if attack == defence > 0 and rules.tie is _GRAZE and mode is not Mode.ESCAPE else None


def armour_met(attack: Blow, av: Av) -> Term:
    """An attack of more than one type meets the lowest AV among them."""
    values: dict[str, int] = {Harm.EDGE: av.edge, Harm.BLUNT: av.blunt, Harm.PURE: 0}
    harm = min(attack.harms, key=values.__getitem__)
    return Term(f"{harm} AV", -values[harm])


def damage(attacker: Fighter, attack: Blow, net: int, av: Av) -> tuple[int, tuple[Term, ...]]:
    """The damage of a hit, and its terms."""
    key = (attack.mode, attack.name, attack.nonlethal, attacker.ability, net, av.edge, av.blunt)
    found: tuple[int, tuple[Term, ...]] | None = attacker.derived.memo.get(key)
    if found is None:
        armour = armour_met(attack, av)
        terms = (Term("", attack.base), Term("net", net), *attack.extras, *([armour] if armour.value else []))
        found = max(0, total(terms)), terms
        attacker.derived.memo.keep(key, found)
    return found
