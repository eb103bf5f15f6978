"""All that a designer has defined for one fight."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from attrs import field, fields, frozen

from fistful.sim.mechanics.definitions import Action, Condition, Moment, OwnTerrain, Trait
from fistful.sim.mechanics.program import names_read
from fistful.sim.mechanics.traits import ANYTHING, ActiveTrait, ActiveTraits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.memo import Memo
from fistful.sim.util.words import fold, known_name, match

SECTIONS = {"traits": Trait, "conditions": Condition, "terrain": OwnTerrain, "actions": Action}
"""The top-level sections of definitions."""
MISHAPS = (Moment.FUMBLE, Moment.ODDITY)


def _indexed(traits: Iterable[Trait]) -> ActiveTraits:
    return ActiveTraits(map(ActiveTrait, traits))


@frozen(kw_only=True, slots=False, eq=False)
class Definitions:
    traits: Mapping[str, Trait] = field(factory=dict)
    conditions: Mapping[str, Condition] = field(factory=dict)
    terrain: Mapping[str, OwnTerrain] = field(factory=dict)
    actions: Mapping[str, Action] = field(factory=dict)
    numbers: Mapping[str, int] = field(factory=dict)
    """A designer's own numbers, with their defaults."""
    damage_types: tuple[str, ...] = ()
    shared_numbers: tuple[str, ...] = ()
    """Those of the `numbers` that a whole team has as one."""
    skills: tuple[str, ...] = ()
    """Those of the top-level list."""
    given: tuple[tuple[str, str], ...] = ()
    """The section and the name of each that the game brings into every fight."""
    shadows: frozenset[str] = frozenset()
    """Own numbers and skills that a designer's formula reads in place of a game's value of that name."""
    modified_by_game: frozenset[str] = field(default=frozenset(), repr=False)
    read_by_game: frozenset[str] = field(default=frozenset(), repr=False)
    """What the game's own traits modify, and the rolls and values that they read."""

    @cached_property
    def by_name(self) -> dict[str, Trait]:
        """Traits, conditions and terrains, which share one set of names."""
        return {**self.traits, **self.conditions, **self.terrain}

    @property
    def everything(self) -> tuple[Trait | Action, ...]:
        return (*self.by_name.values(), *self.actions.values())

    @property
    def is_empty(self) -> bool:
        return not (self.by_name or self.actions or self.numbers)

    @cached_property
    def by_mark(self) -> dict[str, OwnTerrain]:
        return {each.mark: each for each in self.terrain.values()}

    @cached_property
    def number_names(self) -> dict[str, str]:
        """Own numbers, by their names in a formula."""
        return {fold(name): name for name in self.numbers}

    @property
    def _aura_traits(self) -> list[Trait]:
        return [self.by_name[each.aura.gives] for each in self.by_name.values() if each.aura]

    @cached_property
    def gifts(self) -> frozenset[str]:
        """What any aura bears on: modifiers, moments, a trait's other keys, and `anything` at all."""
        given, keys = self._aura_traits, ("cannot", "immune", "actions", "reaction")
        index = _indexed(given)
        used = (key for key in keys for trait in given if getattr(trait, key))
        return frozenset((*index.modifiers, *map(str, index.on), *used, *ANYTHING * bool(given)))

    @cached_property
    def moments(self) -> frozenset[Moment]:
        """Those at which any of them does something, or ends."""
        return frozenset(_indexed(self.by_name.values()).on)

    @cached_property
    def shared(self) -> frozenset[str]:
        """The `shared_numbers`, spelt as they are defined."""
        return frozenset(filter(None, (match(name, self.numbers) for name in self.shared_numbers)))

    @cached_property
    def reacts(self) -> bool:
        return any(trait.reaction for trait in self.by_name.values())

    @cached_property
    def bans(self) -> bool:
        """Whether any of them forbids anything."""
        return any(trait.cannot for trait in self.by_name.values())

    def names_read_by(self, record: object) -> frozenset[str]:
        """Every name that the formulas of an action or a test read."""
        found = self.memo.get(id(record)) or self.memo.keep(id(record), (record, names_read(record)))
        return found[1]  # type: ignore[no-any-return]

    @cached_property
    def modified(self) -> frozenset[str]:
        """Every name that any of them modifies."""
        traits = (*self.by_name.values(), *(action.as_trait for action in self.actions.values()))
        return self.modified_by_game.union(_indexed(traits).modifiers)

    @cached_property
    def reads(self) -> frozenset[str]:
        """Every name that any of their formulas reads."""
        return self.read_by_game | names_read((self.by_name, self.actions))

    @cached_property
    def latecomers(self) -> ActiveTraits:
        """Those that can come to a fighter in the middle of an attack: conditions, terrain and auras."""
        return _indexed((*self.conditions.values(), *self.terrain.values(), *self._aura_traits))

    @cached_property
    def memo(self) -> Memo:
        return Memo()

    def condition(self, name: str) -> Condition:
        """The condition that a typed name stands for."""
        if not self.conditions:
            raise IllegalAction("this scenario defines no conditions; include mechanics.yaml, or write some")
        return self.conditions[known_name(name, self.conditions, "there is no condition")]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definitions) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash(tuple(self.by_name))

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(Definitions)}
