"""Faults and likely mistakes on a FistFulla6 sheet."""

from collections.abc import Iterator
from difflib import get_close_matches

from fistful.sim.games.fistfulla6.blows import spell_blows, weapon_blows
from fistful.sim.games.fistfulla6.defence import own_defences
from fistful.sim.games.fistfulla6.dialect import RULE_SKILLS
from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import UNARMED, Harm
from fistful.sim.games.fistfulla6.hopes import harmless
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.sheet import Sheet
from fistful.sim.games.fistfulla6.wounds import enlist, starting_hp, starting_mp
from fistful.sim.model.events import Cause
from fistful.sim.rules.parts import Fault
from fistful.sim.util import limits
from fistful.sim.util.words import fold, match


def _oversized_pools(fighter: Fighter, rules: Rules) -> Iterator[Fault]:
    pools = {each.name: each.pool for each in weapon_blows(fighter, rules) + spell_blows(fighter, rules)}
    pools |= {defence.value: pool for defence, pool in own_defences(fighter, rules, Mode.MELEE).items()}
    for name, pool in pools.items():
        if pool.dice > limits.POOL_DICE:
            yield (), f"{fighter.name}'s {name} has {pool.dice} dice, past the limit of {limits.POOL_DICE}"


def faults(sheet: Sheet, rules: Rules) -> Iterator[Fault]:
    hp, wounds = starting_hp(sheet, rules), sheet.wounds
    if hp < 1:
        yield ("attributes",), f"{sheet.name} has no HP; raise body or constitution, or set hp"
    elif wounds.lethal + wounds.nonlethal > hp:
        yield ("wounds",), f"{sheet.name} has {wounds.lethal + wounds.nonlethal} damage on a track of {hp} HP"
    if wounds.mp > starting_mp(sheet):
        yield ("wounds", "mp"), f"{sheet.name} has spent {wounds.mp} MP, and has only {starting_mp(sheet)}"
    if hp > 0:
        yield from _oversized_pools(enlist(sheet, rules), rules)
    for weapon in sheet.weapons:
        if not weapon.type or Harm.PURE in weapon.type:
            yield (
                ("weapons",),
                f"the type of {weapon.name} must be edge, blunt or both; only a spell can be pure",
            )
        if weapon.min_range > weapon.far:
            yield (
                ("weapons",),
                f"{weapon.name} has a min_range of {weapon.min_range}, beyond its {weapon.far}",
            )
    for spell in sheet.spells:
        if spell.heal is not None and spell.damage:
            yield ("spells",), f"{spell.name} has both heal and damage; a spell does one or the other"
        if not spell.type:
            yield ("spells",), f"the type of {spell.name} must be edge, blunt or pure"


def doubts(state: State, fighter: Fighter) -> Iterator[Fault]:
    sheet = fighter.sheet
    for section, gear in (("weapons", sheet.weapons), ("spells", sheet.spells)):
        for item in gear:
            if item.skill and fold(item.name) != UNARMED.name and not match(item.skill, sheet.skills):
                yield (section,), f"{sheet.name} uses {item.name} without its skill, {item.skill}"
    library = (
        item for section in ("weapons", "spells") for item in state.scenario.library.get(section, {}).values()
    )
    used = {fold(name): name for name in (*RULE_SKILLS, *(item.skill for item in library if item.skill))}
    for name in sheet.skills:
        if fold(name) not in used and (close := get_close_matches(fold(name), used, n=1, cutoff=0.8)):
            yield (
                ("skills", name),
                f"no rule or gear uses the skill '{name}'; did you mean '{used[close[0]]}'?",
            )
    for weapon in sheet.weapons:
        if weapon.ap > sheet.ap:
            yield ("weapons",), f"{weapon.name} costs {weapon.ap} AP, and {sheet.name} has only {sheet.ap}"
    for enemy in state.enemies(fighter) if fighter.at and fighter.hp_left else ():
        if harmless(state, fighter, enemy) is Cause.NO_DAMAGE:
            yield (), f"{sheet.name} can never get through {enemy.name}'s armour, even on the best roll"
            break


def usable(sheet: Sheet) -> list[str]:
    return [each.name for each in sheet.gear]
