"""The traits that a fighter has now, gathered once and indexed by what they do."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from fistful.sim.mechanics.definition_set import ANYTHING, Definitions
from fistful.sim.mechanics.definitions import Condition, Moment, Trait, parse_lasts
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Lingering
from fistful.sim.model.state import UP, Affliction, Clock, Fighter, State
from fistful.sim.util.memo import Memo
from fistful.sim.util.words import fold

_LASTING = (Clock.FIGHT, Clock.RUN)


class ActiveTrait(NamedTuple):
    """A trait, as one fighter has it."""

    trait: Trait
    source: str | None = None
    """Who applied it, or whose aura it is, if that is not the bearer."""
    stacks: int = 1
    passing: bool = False
    """Whether time, a moment or a step aside could take it away."""


class Modifier(NamedTuple):
    held: ActiveTrait
    amount: Formula
    when: Formula | None


class ActiveTraits:
    """Kits are shared: fighters with the same traits have the same one, and what it remembers."""

    __slots__ = (
        "actions",
        "auras",
        "bans",
        "held",
        "immune",
        "modifiers",
        "on",
        "selections",
        "stacks",
        "wider",
    )

    def __init__(self, held: Iterable[ActiveTrait]) -> None:
        """Of two that are the same trait, the first counts."""
        first = {each.trait: each for each in reversed(list(held))}
        self.held = {each.trait: each for each in sorted(first.values(), key=_alphabetical)}
        self.stacks = {fold(trait.name): each.stacks for trait, each in self.held.items()}
        self.modifiers: dict[str, list[Modifier]] = {}
        self.on: dict[Moment, list[Trait]] = {}
        """Those that have effects at each moment, or that it ends."""
        self.bans: dict[str, ActiveTrait] = {}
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
        self.wider: dict[Hashable, ActiveTraits] = {}
        self.selections: dict[Hashable, Any] = {}
        """Kept by `rules.readings`."""


def _alphabetical(held: ActiveTrait) -> tuple[str, str]:
    return held.trait.name.casefold(), held.trait.name


NO_KIT = ActiveTraits(())


def widened(kit: ActiveTraits, more: tuple[ActiveTrait, ...]) -> ActiveTraits:
    return kit.wider.get(more) or kit.wider.setdefault(more, ActiveTraits((*kit.held.values(), *more)))


def held(book: Definitions, names: Iterable[str]) -> tuple[ActiveTrait, ...]:
    return tuple([ActiveTrait(book.by_name[name]) for name in names if name in book.by_name])


def _own_held(book: Definitions, fighter: Fighter, traits: tuple[str, ...]) -> Iterator[ActiveTrait]:
    for each in fighter.conditions:
        if condition := book.conditions.get(each.name):
            source = None if each.source == fighter.name else each.source
            yield ActiveTrait(
                condition, source, each.stacks, each.clock not in _LASTING or bool(condition.until)
            )
    yield from held(book, traits)


def own_traits(state: State, fighter: Fighter) -> ActiveTraits:
    """What it has wherever it stands: its sheet's traits, the rules', and its conditions."""
    book, known = state.mechanics, fighter.kit
    if known and known[1] is fighter.sheet and known[2] is book:
        if known[0] is fighter.conditions:
            return known[3]  # type: ignore[no-any-return]
        traits = known[4]
    else:
        traits = (*fighter.sheet.carried_traits, *state.rules.traits)
    memo, key = book.memo, (fighter.name, fighter.conditions, traits)
    kit: ActiveTraits | None = memo.get(key)
    if kit is None:
        has = tuple(_own_held(book, fighter, traits))
        kit = memo.keep(key, memo.get(has) or memo.keep(has, ActiveTraits(has)))
    if Memo.SIZE:
        fighter.kit = fighter.conditions, fighter.sheet, book, kit, traits
    return kit


def _grounded(state: State, fighter: Fighter) -> ActiveTraits:
    kit, cell = own_traits(state, fighter), fighter.at
    terrain = cell and state.mechanics.by_mark.get(state.board.rows[cell[1]][cell[0]])
    return widened(kit, (ActiveTrait(terrain, None, 1, True),)) if terrain else kit


def active_traits(state: State, fighter: Fighter, about: tuple[str, ...] = ANYTHING) -> ActiveTraits:
    """All that it has here and now, the terrain that it is in and the auras on it too.

    `about` names all that the caller will look up in it, to save seeking auras that have none of that.
    """
    book = state.mechanics
    if book is None:
        return NO_KIT
    board, cell = state.board, fighter.at
    base, known = _grounded if board.own_shown else own_traits, fighter.kit
    # This is asked so often that the first lines of `own_traits` are worth repeating, here and below.
    settled = known and known[0] is fighter.conditions and known[1] is fighter.sheet and known[2] is book
    kit: ActiveTraits = known[3] if settled and base is own_traits else base(state, fighter)
    if not cell or book.gifts.isdisjoint(about):
        return kit
    shed, name, team = [], fighter.name, fighter.team
    for other in state.fighters.values():
        known = other.kit
        settled = known and known[0] is other.conditions and known[1] is other.sheet and base is own_traits
        auras = (known[3] if settled else base(state, other)).auras
        if auras and other.status is UP and other.name != name:
            for aura in auras:
                if aura.affects.takes(other.team, team) and board.reaches(other.at, cell, 0, aura.within):
                    shed.append((other.name, aura.gives))
    if not shed:
        return kit
    if len(shed) > 1:
        shed.sort(
            key=lambda each: (board.distance(state.fighters[each[0]].at, cell), state.place_of(each[0]))
        )
    key = tuple(shed)
    found = kit.wider.get(key)
    if found is None:
        found = kit.wider[key] = widened(
            kit, tuple(ActiveTrait(book.by_name[gives], by, 1, True) for by, gives in key)
        )
    return found


def forbidden(state: State, fighter: Fighter, *bans: str) -> str | None:
    """The trait or condition by which the fighter cannot do one of these, if there is one."""
    if state.mechanics is not None and (has := active_traits(state, fighter, ("cannot",)).bans):
        for ban in bans:
            if ban in has:
                return has[ban].trait.name
    return None


def actions_of(state: State, fighter: Fighter) -> list[str]:
    """The designer's own actions that it has, whether or not it can take them now."""
    book = state.mechanics
    if book is None or not book.actions:
        return []
    names = fighter.sheet.carried_actions + active_traits(state, fighter, ("actions",)).actions
    return [name for name in dict.fromkeys(names) if name in book.actions] if names else []


def outfit(fighter: Fighter, book: Definitions | None, veteran: Fighter | None = None) -> None:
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
