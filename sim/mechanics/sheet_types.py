"""The classes of one game's sheets, gear and house rules, made from its file.

They are attrs classes with keys like any other, so the loader, the schema, logs and forms all follow.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from keyword import iskeyword
from types import GenericAlias
from typing import Any

from attrs import field, fields, fields_dict, make_class

from fistful.sim.mechanics.game_file import GameFile, Setting
from fistful.sim.model.sheet import UNARMED, Armour, Rules, Sheet, Spell, Weapon
from fistful.sim.util import limits
from fistful.sim.util.classes import add_methods
from fistful.sim.util.keys import key
from fistful.sim.util.words import fold

Fields = dict[str, Any]
_NOT_FIELDS = ("self", "attr_dict", "unused", "NOTHING", "_setattr", "_config")


def _field_name(name: str, place: int, base: type) -> str:
    """attrs writes field names into source code, so only a plain word may stand for itself."""
    folded = fold(name)
    plain = re.fullmatch("[a-z][a-z0-9_]*", folded) and not iskeyword(folded) and folded not in _NOT_FIELDS
    return folded if plain and not hasattr(base, folded) else f"Key{place}"


def _setting(name: str, setting: Setting, file: GameFile, low: int) -> Any:
    default, words = setting.default, setting.one_of
    words = tuple(file.attributes) if words == ("attributes",) else words
    kind: Any = str if words or isinstance(default, str) else bool if isinstance(default, bool) else int
    low = min(low, default if type(default) is int else 0) if setting.min is None else setting.min
    note = key(setting.help or f"Its {name}.", spelling=name, low=low, high=setting.max, words=words)
    return field(default=default, type=kind | None if default is None else kind, metadata=note)


class SheetTypes:
    def __init__(
        self, file: GameFile, mixins: Iterable[type], weapon: type | None, rebuild: Callable[..., Any]
    ) -> None:
        """`mixins` and `weapon` come from the game's parts. `rebuild` unpickles a record of these classes."""
        self._file, self._rebuild = file, rebuild
        self.by_name: dict[str, type] = {}
        self.libraries: dict[str, type] = {}
        """The top-level sections of named gear."""
        self.rules: type[Rules] = self._make("Rules", Rules, self._settings(file.rules, Rules))
        self.weapon: type[Weapon] = weapon or self._gear("weapons", Weapon, file.weapon)
        bare_hands = self.weapon(name=UNARMED, skill=UNARMED) if file.unarmed else None
        self.builtin = {"weapons": {UNARMED: bare_hands}} if bare_hands else {}
        """Gear that a section has without defining it."""
        mixins = tuple(mixins)
        own = self._sheet_fields(weapon is None)
        lent = {each.name for mixin in mixins for each in fields(mixin) if not each.inherited}
        made = {name: each for name, each in own.items() if name not in lent}
        self.sheet: type[Sheet] = self._make("Sheet", Sheet, made, mixins)
        optional_keys = {"attributes", "weapons", "armour", "shield", "natural", "spells", "mp"}
        self.sheet.unused = frozenset(optional_keys - own.keys()).union(*(m.unused for m in mixins))  # type: ignore[attr-defined]
        self.sheet.bare_hands = bare_hands

    def _settings(self, settings: Mapping[str, Setting], base: type, low: int = 0) -> Fields:
        return {
            _field_name(name, place, base): _setting(name, setting, self._file, low)
            for place, (name, setting) in enumerate(settings.items())
        }

    def _make(self, name: str, base: type, own: Fields, mixins: tuple[type, ...] = ()) -> Any:
        rebuild = self._rebuild

        def reduce(record: Any) -> tuple[Any, ...]:
            return rebuild, (name, {each.name: getattr(record, each.name) for each in fields(type(record))})

        body, bases = {"__reduce__": reduce}, mixins or (base,)
        made = make_class(name, own, bases, body, frozen=True, kw_only=True, repr=False, eq=False)
        add_methods(made)
        return self.by_name.setdefault(name, made)

    def _gear(self, section: str, base: type, numbers: Mapping[str, Setting]) -> Any:
        """Numbers on a weapon or a spell may be negative. `type` sets the default type of its damage."""
        counted = {name: each for name, each in numbers.items() if name != "type"}
        own = self._settings(counted, base, 0 if base is Armour else -limits.NUMBER)
        if "type" in numbers:
            usual, default = fields(Weapon).type, (numbers["type"].default,)
            own["type"] = field(default=default, type=usual.type, metadata=dict(usual.metadata))
        self.libraries[section] = self._make(section.title(), base, own)
        return self.libraries[section]

    def _record(self, name: str, own: Fields, help: str) -> Any:
        kind = self._make(name, object, own)
        return field(default=kind(), type=kind, metadata=key(help))

    def _sheet_fields(self, has_weapons: bool) -> Fields:
        file, own = self._file, self._settings(self._file.sheet, Sheet)
        if file.attributes:
            numbers = self._settings(file.attributes, object)
            own["attributes"] = self._record("Attributes", numbers, "Those left out have their defaults.")
        sizes = {fold(name): each.size for name, each in file.resources.items() if fold(name) in ("ap", "mp")}
        sizes |= {"hp": next(iter(file.tracks.values())).size}
        if file.initiative.roll is None:
            sizes["initiative"] = file.initiative.base
        for name, size in sizes.items():  # one that no formula works out shows its number as the default
            kind, note = int if size.constant is not None else int | None, fields_dict(Sheet)[name].metadata
            own[name] = field(default=size.constant, type=kind, metadata=dict(note))  # type: ignore[arg-type]
        carried: dict[str, Any] = {"weapons": self.weapon} if has_weapons else {}
        for name, section in (("armour", "armour"), ("shield", "shields")):
            if (numbers := getattr(file, name)) is not None:
                kind, note = self._gear(section, Armour, numbers), key(f"Its {name}.", refers=section)
                own[name] = field(default=None, type=kind | None, metadata=note)
        if file.spell is not None:
            carried["spells"] = self._gear("spells", Spell, file.spell)
        for name, kind in carried.items():
            several: Any = GenericAlias(tuple, (kind, ...))
            own[name] = field(default=(), type=several, metadata=key(f"Its {name}.", refers=name))
        if file.natural is not None:
            own["natural"] = self._record("Natural", self._settings(file.natural, object), "Hide or scales.")
        own["wounds"] = self._record("Wounds", self._wounds("mp" in sizes), "What it has lost at the start.")
        return own

    def _wounds(self, has_mp: bool) -> Fields:
        first, *others = self._file.tracks.values()
        boxes = {"lethal": "Boxes marked X.", "nonlethal": "Boxes marked /."} if first.nonlethal else {}
        boxes |= {it.name: f"What is lost of {it.name}." for it in (others if boxes else (first, *others))}
        boxes |= {"mp": "MP already spent."} if has_mp else {}
        settings = {name: Setting(help=help, max=4 * limits.NUMBER) for name, help in boxes.items()}
        own = self._settings(settings, object)
        if self._file.attributes:
            note = key("Points lost from each attribute.", keyed="attributes")
            own["ability"] = field(factory=dict, type=Mapping[str, int], metadata=note)
        return own
