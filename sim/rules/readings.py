"""Keys for caching what modifiers come to.

A key is the modifiers that bear on a sum, and the value of each name that their formulas could read. So it
holds all that the sum depends on, and nothing that does not count: poison does not change an attack's key.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from fistful.sim.mechanics.active_traits import ActiveTrait, ActiveTraits
from fistful.sim.model.formula import WORKED_OUT, Formula, NoValue, Use
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.combat import AttackContext
from fistful.sim.rules.registry import game_of
from fistful.sim.rules.scope import IN_HAND, Scope


class Focus:
    """The modifiers that bear on a sum, and the names of a case that the rest of its key settles."""

    def __init__(self, whats: Iterable[str], settled: Iterable[str] = (), bans: bool = False) -> None:
        self.whats, self.settled, self.bans = tuple(whats), frozenset((*settled, "stacks")), bans
        self.about = (*self.whats, *["cannot"] * bans)


class Selection:
    """Stands for some formulas. Equal ones are one object."""

    __slots__ = ("sound", "uses")

    def __init__(
        self, state: State, uses: Iterable[tuple[ActiveTrait | None, Use]], settled: frozenset[str]
    ) -> None:
        read = ((each, use._replace(word=None)) for each, use in uses if use.owner or use.name not in settled)
        self.uses = tuple(dict.fromkeys(pair for pair in read if not (pair[1].owner == "weapon" in settled)))
        unknown = _unsettled_attributes(state)
        self.sound = not any(use.name in unknown or use.argument == WORKED_OUT for _, use in self.uses)
        """Whether its names can be read ahead of the sum."""

    def read(self, state: State, fighter: Fighter, case: AttackContext) -> Hashable:
        if not self.uses:
            return self
        if not self.sound:
            return object()
        values: list[Any] = [self]
        scope = Scope(state, fighter, case)
        for scope.held, (owner, name, argument, _) in self.uses:
            try:
                values.append(
                    scope.value(owner, name) if argument is None else scope.call(owner, name, argument)
                )
            except NoValue:
                values.append(None)
        return tuple(values)


def _unsettled_attributes(state: State) -> list[str]:
    """Those that some trait modifies by what is in hand, so that they may change within one sum."""
    dialect, traits = game_of(state).dialect, state.mechanics.by_name.values()
    return [
        what
        for changes in (changes for trait in traits for changes in trait.modify)
        if any(
            use.name in (*IN_HAND, "has") or use.owner for formula in changes.values() for use in formula.uses
        )
        for what in changes
        if dialect and what in dialect.attributes
    ]


def _select(state: State, kit: ActiveTraits, focus: Focus) -> Selection:
    marks: list[Hashable] = [focus, frozenset(kit.bans) if focus.bans else None]
    uses = []
    for what in focus.whats:
        for each, amount, when in kit.modifiers.get(what, ()):
            read = (*amount.uses, *(when.uses if when else ()))
            sourced = any("source" in (use.owner, use.name) for use in read)
            marks.append((what, each.trait, amount, when, each.stacks, sourced and each.source))
            uses += [(each if sourced else None, use) for use in read]
    memo, key = state.mechanics.memo, tuple(marks)
    found: Selection = memo.get(key) or memo.keep(key, Selection(state, uses, focus.settled))
    return kit.selections.setdefault(focus, found)  # type: ignore[no-any-return]


def reading(state: State, fighter: Fighter, kit: ActiveTraits, focus: Focus, case: AttackContext) -> Hashable:
    """The key of a fighter's modifiers in a case."""
    selection: Selection = kit.selections.get(focus) or _select(state, kit, focus)
    if "_hope" in case:
        return object()
    return selection.read(state, fighter, case) if selection.uses else selection


def selection_of(state: State, formulas: Iterable[Formula | None], focus: Focus) -> Selection:
    """Stands for formulas that belong to no trait, such as a weapon's `when`."""
    formulas = tuple(formulas)
    memo, key = state.mechanics.memo, (focus, formulas)
    found: Selection | None = memo.get(key)
    if found is None:
        uses = ((None, use) for formula in formulas if formula for use in formula.uses)
        found = memo.keep(key, Selection(state, uses, focus.settled))
    return found
