"""Faults and likely mistakes on a 66 sheet."""

from collections.abc import Iterator

from fistful.sim.games.sixtysix import fights
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.sheet import Rules, Sheet
from fistful.sim.model.events import Cause
from fistful.sim.rules.parts import Fault
from fistful.sim.util.words import fold


def faults(sheet: Sheet, rules: Rules) -> Iterator[Fault]:
    if sheet.wounds > sheet.hp:
        yield ("wounds",), f"{sheet.name} has lost {sheet.wounds} HP, and has only {sheet.hp}"
    seen = set()
    for skill, move in sheet.moves:
        place = ("proficiencies", skill.name, "moves", move.name)
        if fold(move.name) in seen:
            yield place, f"{sheet.name} has two moves called '{move.name}'; rename one"
        if move.reach is not None and move.range is not None:
            yield place, f"{move.name} has both a reach and a range; give it one"
        if move.effect and move.damage is not None:
            yield place, f"{move.name} is an effect move, which applies a point a hit; remove its damage"
        seen.add(fold(move.name))


def usable(sheet: Sheet) -> list[str]:
    return [*sheet.proficiencies, *(move.name for _, move in sheet.moves)]


def doubts(state: State, fighter: Fighter) -> Iterator[Fault]:
    for enemy in state.enemies(fighter) if fighter.at and fighter.hp_left else ():
        if fights.harmless(state, fighter, enemy) is Cause.NO_DAMAGE:
            yield (), f"{fighter.name} can never get through {enemy.name}'s guard, even on the best roll"
            break
