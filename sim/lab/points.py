"""The numbers on a sheet that are worth adding 1 to, found from its game's file."""

from collections.abc import Iterable, Iterator

from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import Point
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold

_OUTRIGHT = {"ap": "AP", "hp": "HP", "mp": "MP", "initiative": "initiative"}


def _numbers(record: object, settings: Iterable[str] | None) -> list[str]:
    """Those of a record's keys that hold a whole number, and have room for one more."""
    keys = {fold(name): (name, each) for name, each in (keys_of(type(record)) if record else {}).items()}
    found = (keys[fold(name)] for name in settings or () if fold(name) in keys)
    return [
        name
        for name, (attribute, note) in found
        if type(now := getattr(record, attribute.name)) is int and now < note.high
    ]


def _skills(game: Game, sheet: Sheet) -> Iterable[str]:
    """Those of its gear, those that an attack reads, and those that it lists."""
    read = {name.rpartition("skills.")[2] for name in game.attack.all_reads if "skills." in name}
    of_gear = [each.skill for each in sheet.weapons or sheet.arms] + [each.skill for each in sheet.spells]
    of_attack = (
        name for name in game.names.skills if fold(name) in read and (name != "shield" or sheet.shield)
    )
    return {fold(name): name for name in (*of_gear, *of_attack, *sheet.skills) if name}.values()


def _gear(game: Game, sheet: Sheet) -> Iterator[Point]:
    file, reads = game.file, game.attack.all_reads
    costs = {name for formula in (file.attack_cost, file.two_handed) if formula for name in formula.names}
    for weapon in sheet.weapons:
        keys = (key for key in _numbers(weapon, file.weapon) if f"weapon.{fold(key)}" not in costs)
        if weapon.range is not None:  # nobody defends with it
            keys = (
                k for k in keys if f"weapon.{fold(k)}" in reads or f"target.weapon.{fold(k)}" not in reads
            )
        for key in (*keys, "reach" if weapon.range is None else "range"):
            yield Point(f"{weapon.name} {key}", ("weapons", weapon.name, key))
    for spell in sheet.spells:
        for key in _numbers(spell, file.spell):
            key = "heal" if key == "damage" and spell.heal is not None else key
            yield Point(f"{spell.name} {key}", ("spells", spell.name, key))
    worn = {slot: piece.name for slot in ("armour", "shield") if (piece := getattr(sheet, slot))}
    for slot, name in (worn or {"natural": "natural"} if sheet.natural else worn).items():
        keys = (key for key in _numbers(getattr(sheet, slot), getattr(file, slot)))
        stopping = [key for key in file.armour_against if key in getattr(file, slot)]
        yield from (Point(f"{name} {key}{' AV' * bool(stopping)}", (slot, key)) for key in stopping or keys)


def points_of(game: Game, sheet: Sheet) -> Iterator[Point]:
    yield from (Point(key, ("attributes", key)) for key in _numbers(sheet.attributes, game.file.attributes))
    for name in _skills(game, sheet) if "skills" in keys_of(type(sheet)) else ():
        yield Point(f"{name} skill", ("skills", name))
    yield from (Point(_OUTRIGHT[key], (key,)) for key in _numbers(sheet, _OUTRIGHT))
    yield from (Point(key, (key,)) for key in _numbers(sheet, (*game.file.sheet, "speed")))
    yield from _gear(game, sheet)
    for part in game.parts:
        yield from part.lab.points(sheet)
