"""The traits that a fighter has now, from its sheet, game and conditions, the ground, auras and bonuses."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from attrs import asdict

from fistful.sim.mechanics.definitions import Condition, Moment, Rank, Trait, parse_lasts
from fistful.sim.mechanics.program import names_read
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import NamedModifier, Sheet, Spell, StartingCondition, Weapon
from fistful.sim.model.state import UP, Affliction, Clock, Fighter, State
from fistful.sim.util.memo import Memo
from fistful.sim.util.words import fold

if TYPE_CHECKING:
    from fistful.sim.mechanics.definition_set import Definitions

NEXT_ROLL, ANYTHING = "next_roll", ("anything",)
LASTING = (Clock.FIGHT, Clock.RUN)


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


def named_traits(definitions: "Definitions", names: Iterable[str]) -> tuple[ActiveTrait, ...]:
    return tuple([ActiveTrait(definitions.by_name[name]) for name in names if name in definitions.by_name])


@lru_cache(maxsize=4096)
def _small_trait(name: str, rank: Rank, place: Hashable, **amounts: int) -> Trait:
    """`place` keeps two of one name apart, since both count."""
    modify = {what: Formula(str(amount)) for what, amount in amounts.items() if amount}
    return Trait(name=name, modify=(modify,), rank=rank)


def modifier_traits(modifiers: Mapping[str, NamedModifier], place: str) -> Iterator[ActiveTrait]:
    """The `modifiers` of a sheet or a piece of gear, as traits."""
    for name, modifier in modifiers.items():
        yield ActiveTrait(_small_trait(name, Rank.SHEET, place, **asdict(modifier)))


def gear_traits(definitions: "Definitions", gear: Weapon | Spell) -> tuple[ActiveTrait, ...]:
    """What a fighter also has while it uses a weapon or a spell."""
    if not (gear.traits or gear.modifiers):
        return ()
    return (*modifier_traits(gear.modifiers, "in hand"), *named_traits(definitions, gear.traits))


def _lasting(state: State, sheet: Sheet) -> tuple[ActiveTrait, ...]:
    sources = {"sheet": sheet, "armour": sheet.armour, "shield": sheet.shield}
    return (
        *(each for place, has in sources.items() if has for each in modifier_traits(has.modifiers, place)),
        *named_traits(state.mechanics, (*sheet.carried_traits, *state.rules.traits)),
        *state.game.traits,
    )


def _from_conditions(definitions: "Definitions", fighter: Fighter) -> Iterator[ActiveTrait]:
    for each in fighter.conditions:
        if condition := definitions.conditions.get(each.name):
            source = None if each.source == fighter.name else each.source
            passing = each.clock not in LASTING or bool(condition.until)
            yield ActiveTrait(condition, source, each.stacks, passing)


def own_traits(state: State, fighter: Fighter) -> ActiveTraits:
    """What it has wherever it stands: the traits of its sheet, the rules and the game, and its conditions."""
    definitions, known = state.mechanics, fighter.known_traits
    if known and known[0] is fighter.conditions and known[1] is fighter.sheet and known[2] is definitions:
        return known[3]  # type: ignore[no-any-return]
    memo, key = definitions.memo, (fighter.name, fighter.conditions, fighter.derived.token)
    traits: ActiveTraits | None = memo.get(key)
    if traits is None:
        found = (*_from_conditions(definitions, fighter), *_lasting(state, fighter.sheet))
        traits = memo.keep(key, memo.get(found) or memo.keep(found, ActiveTraits(found)))
    if Memo.SIZE:
        fighter.known_traits = fighter.conditions, fighter.sheet, definitions, traits
    return traits


def _with_terrain(state: State, fighter: Fighter) -> ActiveTraits:
    traits, cell = own_traits(state, fighter), fighter.at
    terrain = cell and state.mechanics.by_mark.get(state.board.rows[cell[1]][cell[0]])
    return traits.widened((ActiveTrait(terrain, passing=True),)) if terrain else traits


def _bonuses(state: State, who: str) -> tuple[ActiveTrait, ...]:
    """A bonus to the next roll alone modifies `next_roll`, which only a fighter's first roll takes."""
    return tuple(
        ActiveTrait(_small_trait(bonus.name, Rank.BONUS, place, **{what: bonus.value}), passing=True)
        for place, bonus in enumerate(each for each in state.bonuses if each.who == who)
        for what in [NEXT_ROLL if bonus.until is None else "rolls"]
    )


def active_traits(state: State, fighter: Fighter, about: tuple[str, ...] = ANYTHING) -> ActiveTraits:
    """All that it has here and now, with the terrain that it is in, the auras on it and its bonuses.

    `about` names all that the caller will look up, to save seeking auras that have none of that.
    """
    definitions, board, cell = state.mechanics, state.board, fighter.at
    traits = _with_terrain(state, fighter) if board.own_shown else own_traits(state, fighter)
    if state.bonuses:
        traits = traits.widened(_bonuses(state, fighter.name))
    if not (definitions.gifts and cell) or definitions.gifts.isdisjoint(about):
        return traits
    borne = _with_terrain if board.own_shown else own_traits
    shed = [
        (other, aura.gives)
        for other in state.fighters.values()
        for aura in borne(state, other).auras
        if other.status is UP and other.name != fighter.name and aura.affects.takes(other.team, fighter.team)
        if board.reaches(other.cell, cell, 0, aura.within)
    ]
    if len(shed) > 1:
        shed.sort(key=lambda each: (board.distance(each[0].cell, cell), state.place_of(each[0].name)))
    given = [ActiveTrait(definitions.by_name[gives], by.name, 1, True) for by, gives in shed]
    return traits.widened(tuple(given))


def forbidden(state: State, fighter: Fighter, *bans: str) -> str | None:
    """The trait or condition by which the fighter cannot do one of these, if there is one."""
    if has := state.mechanics.bans and active_traits(state, fighter, ("cannot",)).bans:
        for ban in bans:
            if ban in has:
                return has[ban].trait.name
    return None


def actions_of(state: State, fighter: Fighter) -> list[str]:
    """The designer's own actions that it has, whether or not it can take them now."""
    definitions = state.mechanics
    if not definitions.actions:
        return []
    names = fighter.sheet.carried_actions + active_traits(state, fighter, ("actions",)).actions
    names += state.game.names.actions
    return [name for name in dict.fromkeys(names) if name in definitions.actions] if names else []


def outfit(fighter: Fighter, definitions: "Definitions", veteran: Fighter | None = None) -> None:
    """Give a fresh fighter its own numbers and starting conditions, and what it brings from before."""
    had_numbers, had_conditions = (veteran.numbers, veteran.conditions) if veteran else ((), ())
    numbers = {**definitions.numbers, **fighter.sheet.numbers, **dict(had_numbers)}
    fighter.numbers += tuple((name, numbers[name]) for name in definitions.numbers)
    conditions = {each.name: each for each in had_conditions if each.clock is Clock.RUN}
    for entry in fighter.sheet.conditions:
        start = StartingCondition(name=entry) if isinstance(entry, str) else entry
        if (condition := definitions.conditions.get(start.name)) and start.name not in conditions:
            stacks, time = min(start.stacks, condition.stacks), parse_lasts(start.lasts or condition.lasts)
            source = start.source or fighter.name
            conditions[start.name] = Affliction(start.name, stacks, source, *time, False)
    fighter.conditions = tuple(conditions[name] for name in sorted(conditions))


def share_numbers(
    fighters: Collection[Fighter], definitions: "Definitions", leaders: Iterable[Fighter] = ()
) -> None:
    """Give each team one value of each shared number: a leader's, or else the first that a sheet sets."""
    leaders = tuple(leaders)
    for name in definitions.shared:
        givers = (*leaders, *(each for each in fighters if name in each.sheet.numbers))
        values = {each.team: each.resource(name) for each in reversed(givers)}
        for fighter in fighters:
            fighter.set_resource(name, values.get(fighter.team, definitions.numbers[name]))
