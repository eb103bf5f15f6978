"""The traits that a fighter has now, gathered once and indexed by what they do."""

from collections.abc import Iterable
from typing import NamedTuple

from fistful.sim.mechanics.book import Book
from fistful.sim.mechanics.definitions import Condition, Moment, Trait, parse_lasts
from fistful.sim.mechanics.formula import Formula
from fistful.sim.model.sheet import Lingering
from fistful.sim.model.state import UP, Affliction, AnyState, BaseFighter, Clock
from fistful.sim.util.memo import Memo
from fistful.sim.util.words import fold

_LASTING = (Clock.FIGHT, Clock.RUN)


class Held(NamedTuple):
    """A trait, as one fighter has it."""

    trait: Trait
    source: str | None = None
    """Who applied it, or whose aura it is, if that is not the bearer."""
    stacks: int = 1
    passing: bool = False
    """Whether time or a step aside could take it away."""


class Modifier(NamedTuple):
    held: Held
    amount: Formula
    when: Formula | None


class Kit:
    """Kits are shared: fighters with the same traits have the same one, so it serves as a cache's key."""

    __slots__ = ("actions", "auras", "bans", "held", "immune", "modifiers", "on", "stacks")

    def __init__(self, held: Iterable[Held]) -> None:
        """Of two that are the same trait, the first counts."""
        first = {each.trait: each for each in reversed(list(held))}
        self.held = {each.trait: each for each in sorted(first.values(), key=_alphabetical)}
        self.stacks = {fold(trait.name): each.stacks for trait, each in self.held.items()}
        self.modifiers: dict[str, list[Modifier]] = {}
        self.on: dict[Moment, list[Trait]] = {}
        """Those that have effects at each moment, or that it ends."""
        self.bans: dict[str, Held] = {}
        self.immune: dict[str, str] = {}
        for trait, each in self.held.items():
            for changes in trait.modify:
                for what, amount in changes.items():
                    if what != "when":
                        self.modifiers.setdefault(what, []).append(
                            Modifier(each, amount, changes.get("when"))
                        )
            for moment in {*trait.on, *(trait.until if isinstance(trait, Condition) else ())}:
                self.on.setdefault(moment, []).append(trait)
            for ban in map(fold, trait.cannot):
                if ban not in self.bans or self.bans[ban].passing > each.passing:
                    self.bans[ban] = each
            self.immune |= {name: trait.name for name in trait.immune if name not in self.immune}
        self.actions = tuple(name for trait in self.held for name in trait.actions)
        self.auras = tuple(trait.aura for trait in self.held if trait.aura)


def _alphabetical(held: Held) -> tuple[str, str]:
    return held.trait.name.casefold(), held.trait.name


NO_KIT = Kit(())


def widened(book: Book, kit: Kit, more: tuple[Held, ...]) -> Kit:
    found: Kit | None = book.memo.get((kit, more))
    return found or book.memo.keep((kit, more), Kit((*kit.held.values(), *more)))


def held(book: Book, names: Iterable[str]) -> tuple[Held, ...]:
    return tuple(Held(book.by_name[name]) for name in names if name in book.by_name)


def own_kit(state: AnyState, fighter: BaseFighter) -> Kit:
    """What it has wherever it stands: its sheet's traits, the rules', and its conditions."""
    book, known = state.mechanics, fighter.kit
    if known and known[0] is fighter.conditions and known[1] is fighter.sheet and known[2] is book:
        kit: Kit = known[3]
        return kit
    conditions = (
        Held(
            trait,
            None if each.source == fighter.name else each.source,
            each.stacks,
            each.clock not in _LASTING,
        )
        for each in fighter.conditions
        if (trait := book.conditions.get(each.name))
    )
    kit = widened(
        book, NO_KIT, (*conditions, *held(book, (*fighter.sheet.carried_traits, *state.rules.traits)))
    )
    if Memo.SIZE:
        fighter.kit = fighter.conditions, fighter.sheet, book, kit
    return kit


def _grounded(state: AnyState, fighter: BaseFighter) -> Kit:
    kit, cell = own_kit(state, fighter), fighter.at
    if cell and state.board.own_shown:
        book = state.mechanics
        if terrain := book.by_mark.get(state.board.rows[cell[1]][cell[0]]):
            return widened(book, kit, (Held(terrain, passing=True),))
    return kit


def kit_of(state: AnyState, fighter: BaseFighter) -> Kit:
    """All that it has here and now, the terrain that it is in and the auras on it too."""
    book = state.mechanics
    if book is None:
        return NO_KIT
    kit, cell, board = _grounded(state, fighter), fighter.at, state.board
    if not (book.has_auras and cell):
        return kit
    shed = []
    for other in state.fighters.values():
        if other.status is UP and other is not fighter and other.name != fighter.name:
            for aura in _grounded(state, other).auras:
                if aura.affects.takes(other.team, fighter.team) and board.reaches(
                    other.at, cell, 0, aura.within
                ):
                    shed.append(
                        (board.distance(other.at, cell), state.place_of(other.name), other.name, aura.gives)
                    )
    if not shed:
        return kit
    return widened(
        book, kit, tuple(Held(book.by_name[gives], name, 1, True) for *_, name, gives in sorted(shed))
    )


def forbidden(state: AnyState, fighter: BaseFighter, *bans: str) -> str | None:
    """The trait or condition by which the fighter cannot do one of these, if there is one."""
    if state.mechanics is not None and (has := kit_of(state, fighter).bans):
        for ban in bans:
            if ban in has:
                return has[ban].trait.name
    return None


def actions_of(state: AnyState, fighter: BaseFighter) -> list[str]:
    """The designer's own actions that it has, whether or not it can take them now."""
    book = state.mechanics
    if book is None:
        return []
    names = dict.fromkeys((*fighter.sheet.carried_actions, *kit_of(state, fighter).actions))
    return [name for name in names if name in book.actions]


def outfit(fighter: BaseFighter, book: Book | None, veteran: BaseFighter | None = None) -> None:
    """Give a fresh fighter its own numbers and starting conditions, and what it brings from before."""
    if book is None:
        return
    numbers = {**book.numbers, **fighter.sheet.numbers, **dict(veteran.numbers if veteran else ())}
    fighter.numbers = tuple((name, numbers[name]) for name in book.numbers)
    conditions = {
        each.name: each for each in (veteran.conditions if veteran else ()) if each.clock is Clock.RUN
    }
    for entry in fighter.sheet.conditions:
        start = Lingering(name=entry) if isinstance(entry, str) else entry
        if (condition := book.conditions.get(start.name)) and start.name not in conditions:
            stacks, time = min(start.stacks, condition.stacks), parse_lasts(start.lasts or condition.lasts)
            conditions[start.name] = Affliction(
                start.name, stacks, start.source or fighter.name, *time, False
            )
    fighter.conditions = tuple(conditions[name] for name in sorted(conditions))
