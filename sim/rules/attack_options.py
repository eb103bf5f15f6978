"""A fighter's ways of attacking, and the cells that they threaten."""

from fistful.sim.grid import Cell
from fistful.sim.mechanics.sheet_names import SheetNames
from fistful.sim.mechanics.traits import forbidden
from fistful.sim.model.sheet import UNARMED, AttackOption, Mode, Sheet, Spell, Weapon
from fistful.sim.model.state import Fighter, State
from fistful.sim.util.words import fold


def _option(state: State, sheet: Sheet, gear: Weapon | Spell) -> AttackOption:
    if isinstance(gear, Spell):
        return AttackOption(Mode.SPELL, gear.name, gear, 0, gear.range, mp=gear.mp)
    file, stated = state.game.file, gear.cost.get("ap")
    names = SheetNames(state.game.names, sheet, state.rules, gear=gear)
    ap = file.attack_cost(names) if stated is None or stated.constant is None else stated.constant
    two_handed = bool(file.two_handed and file.two_handed(names))
    mode = Mode.MELEE if gear.range is None else Mode.RANGED
    return AttackOption(mode, gear.name, gear, gear.min_range, gear.far, max(0, ap), 0, two_handed)


def weapon_options(state: State, fighter: Fighter) -> tuple[AttackOption, ...]:
    """An attack with each of its weapons in the order listed, and unarmed if the game has that."""
    found: tuple[AttackOption, ...] | None = fighter.derived.memo.get("weapons")
    if found is None:
        found = tuple(_option(state, fighter.sheet, weapon) for weapon in fighter.sheet.arms)
        fighter.derived.memo.keep("weapons", found)
    return found


def attack_options(state: State, fighter: Fighter) -> tuple[AttackOption, ...]:
    """Its weapons, and then its harmful spells."""
    found: tuple[AttackOption, ...] | None = fighter.derived.memo.get("attacks")
    if found is None:
        spells = (_option(state, fighter.sheet, each) for each in fighter.sheet.spells if each.heal is None)
        found = fighter.derived.memo.keep("attacks", (*weapon_options(state, fighter), *spells))
    return found


def weapon_bans(gear: Weapon | Spell | None) -> tuple[str, ...]:
    """The words of `cannot` that forbid an attack with it."""
    if isinstance(gear, Spell):
        return "act", "cast"
    return ("act",) if gear is None or fold(gear.name) == UNARMED else ("act", "weapons")


def ready_melee(state: State, fighter: Fighter) -> list[AttackOption]:
    """Its melee attacks, less those that a trait forbids."""
    melee = (each for each in weapon_options(state, fighter) if each.mode is Mode.MELEE)
    return [each for each in melee if not forbidden(state, fighter, *weapon_bans(each.gear))]


def threatens(state: State, fighter: Fighter, cell: Cell) -> bool:
    reaches = state.board.reaches
    return any(reaches(fighter.cell, cell, each.near, each.far) for each in ready_melee(state, fighter))


def threatened_cells(state: State, fighter: Fighter) -> frozenset[Cell]:
    """The cells within its melee reach, its own included."""
    spans = (state.board.in_sight(fighter.cell, each.near, each.far) for each in ready_melee(state, fighter))
    return frozenset().union(*spans)
