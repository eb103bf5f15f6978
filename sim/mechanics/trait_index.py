"""Some traits, gathered once and indexed by what they do."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from fistful.sim.mechanics.definitions import Condition, Moment, Rank, Trait
from fistful.sim.mechanics.program import names_read
from fistful.sim.model.formula import Formula
from fistful.sim.util.memo import Memo
from fistful.sim.util.words import fold


class ActiveTrait(NamedTuple):
    """A trait, as one fighter has it."""

    trait: Trait
    source: str | None = None
    """Who applied it, or whose aura it is, if that is not the bearer."""
    stacks: int = 1
    passing: bool = False
    """Whether time, a moment or a step aside could take it away."""


class Modifier(NamedTuple):
    active: ActiveTrait
    amount: Formula
    when: Formula | None


class ActiveTraits:
    """Fighters with the same traits share one of these, and what it remembers."""

    def __init__(self, traits: Iterable[ActiveTrait]) -> None:
        """Of two that are the same trait, the first counts."""
        first: dict[Trait, ActiveTrait] = {}
        for each in traits:
            first.setdefault(each.trait, each)
        self._all = sorted(first.values(), key=_telling_order)
        self.own = {each.trait: each for each in self._all if each.trait.rank is Rank.OWN}
        """Those that a designer defined."""
        self.order = {
            each.trait: (each.trait.rank, 0 if each.trait in self.own else place)
            for place, each in enumerate(self._all)
        }
        """Sorts the terms of a sum."""
        self.stacks = {fold(trait.name): each.stacks for trait, each in self.own.items()}
        self.modifiers: dict[str, list[Modifier]] = {}
        self.on: dict[Moment, list[Trait]] = {}
        """Those that have effects at each moment, or that it ends."""
        self.bans: dict[str, ActiveTrait] = {}
        self.immune: dict[str, str] = {}
        for each in self._all:
            self._index(each.trait, each)
        self.actions = tuple(name for trait in self.own for name in trait.actions)
        self.auras = tuple(trait.aura for trait in self.own if trait.aura)
        self.wider = Memo()

    def _index(self, trait: Trait, active: ActiveTrait) -> None:
        for changes in trait.modify:
            for what, amount in changes.items():
                if what != "when":
                    modifier = Modifier(active, amount, changes.get("when"))
                    self.modifiers.setdefault(fold(what), []).append(modifier)
        for moment in {*trait.on, *(trait.until if isinstance(trait, Condition) else ())}:
            self.on.setdefault(moment, []).append(trait)
        for ban in map(fold, trait.cannot):
            if ban not in self.bans or self.bans[ban].passing > active.passing:
                self.bans[ban] = active
        self.immune |= {name: trait.name for name in trait.immune if name not in self.immune}

    @cached_property
    def modifying(self) -> frozenset[tuple[int, ActiveTrait]]:
        """Stands in a cache key for those that can change a sum or forbid something. Poison does neither."""
        return frozenset(enumerate(each for each in self._all if each.trait.modify or each.trait.cannot))

    @cached_property
    def modifiers_read(self) -> frozenset[str]:
        return names_read(tuple(each.trait.modify for each in self._all))

    @cached_property
    def effects_read(self) -> frozenset[str]:
        return names_read(tuple(trait.on for trait in self.own))

    def widened(self, more: tuple[ActiveTrait, ...]) -> "ActiveTraits":
        """These and some more."""
        found = self.wider.get(more) if more else self
        return found or self.wider.keep(more, ActiveTraits((*self._all, *more)))


def _telling_order(active: ActiveTrait) -> tuple[Rank, str, str]:
    """A designer's go by the alphabet, and the rest as they are listed."""
    name = active.trait.name if active.trait.rank is Rank.OWN else ""
    return active.trait.rank, name.casefold(), name
