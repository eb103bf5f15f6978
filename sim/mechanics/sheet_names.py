"""What a formula can read of a sheet alone: before a fight, with no traits, wounds or other fighters."""

from collections.abc import Mapping
from typing import Any

from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.model.gear import UNARMED, Spell, Weapon
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.util import limits
from fistful.sim.util.keys import value_at
from fistful.sim.util.words import fold

GEAR_SLOTS = ("armour", "shield", "natural")


def rule_value(rules: Rules, name: str) -> Any:
    """A house rule as a formula reads it. A limit that is null is as high as any number."""
    value = value_at(rules, name)
    return (fold(value),) if isinstance(value, str) else limits.RESULT if value is None else value


def sheet_value(names: GameNames, sheet: Sheet, name: str) -> Any:
    """An attribute, a number of the sheet or of what is worn, or else a skill."""
    head, _, rest = name.partition(".")
    if rest and head in GEAR_SLOTS:
        worn = getattr(sheet, head)
        return worn is not None if rest == "carried" else value_at(worn, rest)
    if name in names.attributes:
        return value_at(sheet.attributes, name)
    if name == "size":
        return (sheet.size.value,)
    return value_at(sheet, name) if name in names.sheet_numbers else sheet.skill(name.removeprefix("skills."))


def gear_value(sheet: Sheet, gear: Weapon | Spell, name: str) -> Any:
    """What a formula reads as `weapon.NAME`. A key that names an attribute is still a word here."""
    if name == "skill":
        return sheet.skill(gear.skill) if gear.skill else 0
    if name == "ranged":
        return gear.range is not None
    if name == "unarmed":
        return fold(gear.name) == UNARMED
    if name == "types":
        return len(set(gear.type))
    value = value_at(gear, name)
    return (fold(value),) if isinstance(value, str) else value or 0


class SheetNames:
    def __init__(
        self,
        names: GameNames,
        sheet: Sheet,
        rules: Rules,
        known: Mapping[str, Any] = {},
        gear: Weapon | Spell | None = None,
    ) -> None:
        """`known` has the values of further names, such as `hp`, which come before the sheet's."""
        self._names, self._sheet, self._rules, self._known, self._gear = names, sheet, rules, known, gear

    def value(self, owner: str, name: str) -> Any:
        if owner == "rules":
            return rule_value(self._rules, name)
        if owner == "weapon" and self._gear:
            return gear_value(self._sheet, self._gear, name)
        name = f"{owner}.{name}" if owner else name
        if name in self._known:
            return self._known[name]
        if name in self._names.values:
            return self._names.values[name](self)
        return sheet_value(self._names, self._sheet, name)

    def call(self, owner: str, name: str, argument: Any) -> int:
        return 0
