"""Changes to some fighters and to no others, and the numbers on a sheet that are worth changing.

An override could not make these: it would also reach those who are `like` them or carry the same gear.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import asdict, evolve, frozen, has

from fistful.sim.mechanics.definitions import Trait
from fistful.sim.mechanics.sheet_names import with_formula_values
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.enlisting import enlist
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import Point
from fistful.sim.rules.initiative import initiative_odds
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.load import load_document
from fistful.sim.util import limits
from fistful.sim.util.keys import field_names, keys_of, value_at
from fistful.sim.util.words import fold, match

_OUTRIGHT = {"ap": "AP", "hp": "HP", "mp": "MP", "initiative": "initiative"}


@frozen
class Tweak(ABC):
    names: tuple[str, ...]

    @abstractmethod
    def sheet(self, sheet: Any, fight: Scenario) -> Sheet | None:
        """What one of them becomes. None takes it out."""

    def fight(self, fight: Scenario) -> Scenario:
        """Whatever else must change in one fight of a run, before the sheets do."""
        return fight

    def on(self, scenario: Scenario) -> Scenario:
        scenario = self.fight(scenario)
        sheets = (self.sheet(s, scenario) if s.name in self.names else s for s in scenario.fighters)
        following = scenario.next and self.on(scenario.next)
        return evolve(scenario, fighters=tuple(filter(None, sheets)), next=following)


@frozen
class Boost(Tweak):
    """One more point in a number."""

    point: Point

    def sheet(self, sheet: Any, fight: Scenario) -> Any:
        path = self.point.path
        sheet = evolve(sheet, by_formula=tuple(name for name in sheet.by_formula if name != path[0]))
        raised = _raised(sheet, path, self.point.unset)
        return with_formula_values(raised, fight.rules, fight.mechanics, fight.game.names)


@frozen
class LacksTrait(Tweak):
    """Whether it is on their sheets, on their gear, or everyone's by the rules."""

    trait: str

    def sheet(self, sheet: Any, fight: Scenario) -> Any:
        return _stripped(sheet, "traits", self.trait)

    def fight(self, fight: Scenario) -> Scenario:
        def keeping(sheet: Sheet) -> Sheet:
            return evolve(sheet, traits=(*sheet.traits, self.trait))

        if self.trait not in fight.rules.traits:
            return fight
        fighters, rules = tuple(map(keeping, fight.fighters)), _stripped(fight.rules, "traits", self.trait)
        templates = {name: keeping(sheet) for name, sheet in fight.templates.items()}
        return evolve(fight, rules=rules, fighters=fighters, templates=templates)


@frozen
class LacksAction(Tweak):
    """They keep a trait that grants it, and gain one that forbids it."""

    action: str

    @property
    def _ban(self) -> Trait:
        return Trait(name=f"without {self.action}", cannot=(self.action,))

    def sheet(self, sheet: Any, fight: Scenario) -> Any:
        sheet = _stripped(sheet, "actions", self.action)
        return evolve(sheet, traits=(*sheet.traits, self._ban.name))

    def fight(self, fight: Scenario) -> Scenario:
        ban, traits = self._ban, fight.mechanics.traits
        return evolve(fight, mechanics=evolve(fight.mechanics, traits={**traits, ban.name: ban}))


class Absent(Tweak):
    def sheet(self, sheet: Any, fight: Scenario) -> None:
        return None


class First(Tweak):
    """They act before everyone else, in their usual order."""

    def sheet(self, sheet: Any, fight: Scenario) -> Any:
        ahead = opening_state(fight).fighters[sheet.name].initiative + 10 * limits.NUMBER
        return evolve(sheet, initiative=ahead)

    @staticmethod
    def works_in(fight: Scenario) -> bool:
        """Whether a number on the sheet fixes a fighter's place, so that nothing is rolled for it."""
        sheet = evolve(fight.fighters[0], initiative=0)
        return initiative_odds(opening_state(fight), enlist(fight.game, sheet, fight.rules)) is None


@frozen
class Refit(Tweak):
    """They have the sheets that these overrides would give them."""

    overrides: tuple[str, ...]

    def sheet(self, sheet: Any, fight: Scenario) -> Sheet | None:
        return next((each for each in fight.fighters if each.name == sheet.name), None)

    def on(self, scenario: Scenario, changed: Scenario | None = None) -> Scenario:
        changed = changed or load_document(scenario.document, self.overrides)
        sheets = (self.sheet(s, changed) if s.name in self.names else s for s in scenario.fighters)
        following = scenario.next and changed.next and self.on(scenario.next, changed.next)
        fighters = tuple(filter(None, sheets))
        return evolve(scenario, fighters=fighters, mechanics=changed.mechanics, next=following)


def _stripped(value: Any, key: str, name: str) -> Any:
    """With a name left out of every list under this key, however deep."""
    if type(value) is tuple:
        return tuple(_stripped(item, key, name) for item in value)
    if isinstance(value, Mapping):
        return {label: _stripped(item, key, name) for label, item in value.items()}
    if not has(type(value)):
        return value
    parts = _stripped(asdict(value, recurse=False, filter=lambda field, _: field.init), key, name)
    if key in parts:
        parts[key] = tuple(each for each in parts[key] if each != name)
    return evolve(value, **parts)


def _raised(value: Any, path: tuple[str, ...], unset: int) -> Any:
    if not path:
        return (unset if value is None else value) + 1
    step, rest = path[0], path[1:]
    if isinstance(value, tuple):
        return tuple(_raised(item, rest, unset) if item.name == step else item for item in value)
    if isinstance(value, Mapping):
        key = match(step, value)
        if key is None:
            return value if rest else {**value, step: unset + 1}
        return {**value, key: _raised(value[key], rest, unset)}
    name = value and field_names(type(value))[fold(step)]
    return value and evolve(value, **{name: _raised(getattr(value, name), rest, unset)})


def number_at(sheet: Sheet, point: Point) -> int:
    value: Any = sheet
    for step in point.path:
        if isinstance(value, tuple):
            value = next(item for item in value if item.name == step)
        elif isinstance(value, Mapping):
            value = value.get(match(step, value) or step)
        else:
            value = value_at(value, fold(step))
    return point.unset if value is None else int(value)


def _numbers(record: object, settings: Iterable[str] | None) -> list[str]:
    """Those of a record's keys that hold a whole number, and have room for one more."""
    keys = {fold(name): (name, each) for name, each in (keys_of(type(record)) if record else {}).items()}
    found = (keys[fold(name)] for name in settings or () if fold(name) in keys)
    values = ((name, getattr(record, attribute.name), note.high) for name, (attribute, note) in found)
    return [name for name, now, high in values if type(now) is int and now < high]


def _skills(game: Game, sheet: Sheet) -> Iterable[str]:
    """Those of its gear, those that an attack reads, and those that it lists."""
    read = {name.rpartition("skills.")[2] for name in game.attack.all_reads if "skills." in name}
    of_gear = [each.skill for each in sheet.weapons or sheet.arms] + [each.skill for each in sheet.spells]
    usable = (name for name in game.names.skills if name != "shield" or sheet.shield)
    of_attack = (name for name in usable if fold(name) in read)
    return {fold(name): name for name in (*of_gear, *of_attack, *sheet.skills) if name}.values()


def _gear(game: Game, sheet: Sheet) -> Iterator[Point]:
    file, reads = game.file, game.attack.all_reads
    costs = {name for formula in (file.attack_cost, file.two_handed) if formula for name in formula.names}
    defensive = {name.removeprefix("target.") for name in reads}.difference(reads)
    for weapon in sheet.weapons:
        useless = costs if weapon.range is None else costs | defensive  # nobody defends with a ranged one
        keys = [key for key in _numbers(weapon, file.weapon) if f"weapon.{fold(key)}" not in useless]
        for key in (*keys, "reach" if weapon.range is None else "range"):
            yield Point(f"{weapon.name} {key}", ("weapons", weapon.name, key))
    for spell in sheet.spells:
        for key in _numbers(spell, file.spell):
            key = "heal" if key == "damage" and spell.heal is not None else key
            yield Point(f"{spell.name} {key}", ("spells", spell.name, key))
    worn = {slot: piece.name for slot in ("armour", "shield") if (piece := getattr(sheet, slot))}
    for slot, name in (worn or {"natural": "natural"} if sheet.natural else worn).items():
        keys = _numbers(getattr(sheet, slot), getattr(file, slot))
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
