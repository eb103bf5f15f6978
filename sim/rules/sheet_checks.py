"""Faults and likely mistakes on a sheet, beyond what the bounds of its keys say."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import PurePath

from fistful.sim.model.dice import total
from fistful.sim.model.events import Cause
from fistful.sim.model.sheet import PURE, UNARMED, Rules, Sheet
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules import context, endings, plain_tests
from fistful.sim.rules.attack_options import attack_options, weapon_options
from fistful.sim.rules.enlisting import enlist, starting_wounds
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import Fault
from fistful.sim.rules.outline import defences, outline
from fistful.sim.util import limits
from fistful.sim.util.keys import value_at
from fistful.sim.util.words import fold, listed, match


def faults(game: Game, sheet: Sheet, rules: Rules) -> Iterator[Fault]:
    """Why it cannot be played."""
    name, fighter, wounds = sheet.name, enlist(game, sheet, rules), starting_wounds(game, sheet)
    if fighter.hp < 1:
        raised = listed(sorted(game.first_track.size.names.intersection(game.names.attributes)), "or")
        yield ("attributes",), f"{name} has no HP; {f'raise {raised}, or ' * bool(raised)}set hp"
    elif (lost := wounds.lethal + wounds.nonlethal) > fighter.hp:
        yield ("wounds",), f"{name} has {lost} damage on a track of {fighter.hp} HP"
    for track, lost in wounds.others:
        if lost > (size := fighter.derived.sizes[track]):
            yield ("wounds", track), f"{name} has {lost} damage on a {track} track of {size}"
    if (spent := value_at(sheet.wounds, "mp") if game.has_mp else 0) > fighter.derived.mp:
        yield ("wounds", "mp"), f"{name} has spent {spent} MP, and has only {fighter.derived.mp}"
    armoured = listed(game.file.armour_against, "or")
    for weapon in sheet.weapons:
        if armoured and (not weapon.type or (PURE in weapon.type and game.file.spell is not None)):
            allowed = f"{armoured}, or several; only a spell can be pure"
            yield ("weapons",), f"the type of {weapon.name} must be {allowed}"
        if (near := weapon.min_range) > weapon.far:
            yield ("weapons",), f"{weapon.name} has a min_range of {near}, beyond its {weapon.far}"
    if fighter.hp > 0:
        yield from _oversized_pools(game, fighter, rules)
    for part in game.parts:
        yield from part.faults(sheet)


def _oversized_pools(game: Game, fighter: Fighter, rules: Rules) -> Iterator[Fault]:
    sheet = fighter.sheet
    numbers = repr((sheet.attributes, sheet.skills, sheet.gear, sheet.worn, sheet.modifiers))
    if not re.search("[0-9]{3}", numbers):
        return  # no sum of such small numbers comes near the limit
    state = plain_tests.bare_test(game, rules, 0, 0).state
    pools = dict(defences(state, fighter))
    for option in attack_options(state, fighter):
        found = outline(context.attack_context(state, fighter, option, fighter)).pools
        pools[option.name] = found[0][2] if found else None
    for name, pool in pools.items():
        if pool and (dice := total(pool.terms)) > limits.POOL_DICE:
            yield (), f"{fighter.name}'s {name} has {dice} dice, past the limit of {limits.POOL_DICE}"


def doubts(state: State, fighter: Fighter) -> Iterator[Fault]:
    """Likely mistakes on a sheet that can be played."""
    game, sheet = state.game, fighter.sheet
    for section, gear in (("weapons", sheet.weapons), ("spells", sheet.spells)):
        for item in gear:
            if item.skill and fold(item.name) != UNARMED and not match(item.skill, sheet.skills):
                yield (section,), f"{sheet.name} uses {item.name} without its skill, {item.skill}"
    library = state.scenario.library
    in_library = (*library.get("weapons", {}).values(), *library.get("spells", {}).values())
    used = {fold(name): name for name in (*game.names.skills, *(each.skill for each in in_library)) if name}
    for name in sheet.skills:
        if fold(name) not in used and (close := get_close_matches(fold(name), used, n=1, cutoff=0.8)):
            other = used[close[0]]
            is_held = any(match(other, each.sheet.skills) for each in state.fighters.values())
            either = PurePath(game.name).suffix and other in game.names.skills and not is_held
            fix = f"{game.name} has '{other}', so one is misspelt" if either else f"did you mean '{other}'?"
            yield ("skills", name), f"no rule or gear uses the skill '{name}'; {fix}"
    for option in weapon_options(state, fighter)[: len(sheet.weapons)]:
        if option.ap > (ap := fighter.derived.ap):
            yield ("weapons",), f"{option.name} costs {option.ap} AP, and {sheet.name} has only {ap}"
    for enemy in state.enemies(fighter) if fighter.at and fighter.hp_left else ():
        if endings.harmless(state, fighter, enemy) is Cause.NO_DAMAGE:
            shield = "armour" if game.file.armour is not None else next(iter(game.file.sheet), "defence")
            yield (), f"{sheet.name} can never get through {enemy.name}'s {shield}, even on the best roll"
            break


def usable(game: Game, sheet: Sheet) -> list[str]:
    """What a script's `with` can name."""
    return [name for part in game.parts for name in part.usable(sheet)] + [each.name for each in sheet.gear]
