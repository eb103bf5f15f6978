"""Where one decision of a duel can lead, found by running the real rules as seldom as possible.

A *position* is a *stance*, which is a state with its wounds set aside, and each fighter's wounds. From a
stance the rules make a short tree: dice fall, damage lands, and another stance is reached. That tree is
learnt once, and serves all wounds. Only the odds at its rolls are asked for again, for each tier and penalty.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from attrs import define, field

from fistful.sim.bots import autoplay, simple
from fistful.sim.engine.loop import decide, settle
from fistful.sim.mechanics.definitions import Effect, Trait
from fistful.sim.mechanics.program import formulas_in
from fistful.sim.model.attack_events import Struck, TrackSet
from fistful.sim.model.commands import Command, EndTurn, Move
from fistful.sim.model.effect_events import Hurt
from fistful.sim.model.events import Event, FightEnded
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.outcomes import Branching
from fistful.sim.rules.roll_odds import NEGLIGIBLE
from fistful.sim.rules.step_odds import PATIENTLY, StepsOutcome
from fistful.sim.rules.tracks import Wounds, marked, track_set, wounds_of
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError

T = TypeVar("T")
Orders = Sequence[tuple[tuple[str, ...], float]]
Damage = tuple[int, bool, str | None]
"""Its amount, whether it is non-lethal, and its track."""
Pair = tuple[int, int]
"""The number of each fighter's wounds, in its `_Health`."""
TOO_MANY = "it can go too many ways, past the limit of {:,}"
_EXACT_WOUNDS = frozenset(("hp_left", "lost", "left"))
_WOUNDS = _EXACT_WOUNDS | {"tier", "penalty"}


class NotExact(FistfulError):
    def __init__(self, why: str) -> None:
        super().__init__(f"this cannot be solved exactly: {why}. Use `fistful batch` to measure it instead")
        self.why = why


class RulesRead(NamedTuple):
    """How much of a state the rules of one duel can tell apart. More than they do is only slower."""

    exact_wounds: bool = True
    """Whether any rule reads more of a fighter's wounds than their tier and their penalty."""
    wounds_everywhere: bool = True
    """Whether wounds bear on anything but the odds of rolls, stalemates, and who is standing."""
    rounds: int = limits.ROUNDS
    """The last round that is unlike those after it."""

    @classmethod
    def of(cls, opening: State, traits: Sequence[Trait], effects: Iterable[Effect]) -> "RulesRead":
        game, fighters = opening.game, opening.fighters.values()

        def names(*records: Any) -> set[str]:
            return {name.rpartition(".")[2] for formula in formulas_in(records) for name in formula.names}

        effects, gear = tuple(effects), (each for fighter in fighters for each in fighter.sheet.gear)
        outside = names(*traits, *effects, *gear, opening.rules.formulas, game.file.traits)
        outside |= names(game.file.values) if outside & game.names.values.keys() else set()
        steps_read = {name.rpartition(".")[2] for program in game.programs for name in program.all_reads}
        inside = names(game.file.values) | steps_read
        everywhere = bool(outside & _WOUNDS) or any(effect.verb == "heal" for effect in effects)
        heals = any(spell.heal is not None for fighter in fighters for spell in fighter.sheet.spells)
        rounds = limits.ROUNDS if "round" in outside | inside else any(f.sheet.surprised for f in fighters)
        return cls(everywhere or heals or bool(inside & _EXACT_WOUNDS), everywhere, int(rounds))


class _Health:
    """Numbers the wounds that one fighter can come to."""

    def __init__(self, state: State, fighter: Fighter, exact: bool) -> None:
        self._state, self._fighter, self._exact = state, fighter, exact
        self._numbers: dict[Wounds, int] = {}
        self._looks: dict[Hashable, int] = {}
        self.wounds: list[Wounds] = []
        self.events: list[TrackSet] = []
        self.looks: list[int] = []
        """Equal for wounds that no rule tells apart."""
        self.struck: dict[tuple[int, Damage | Wounds], int] = {}
        self.number(wounds_of(fighter))

    def number(self, wounds: Wounds) -> int:
        if wounds not in self._numbers:
            self._numbers[wounds], event = len(self.wounds), track_set(self._state, self._fighter, wounds)
            look = wounds if self._exact else (event.tier, event.penalty, event.status)
            self.wounds.append(wounds)
            self.events.append(event)
            self.looks.append(self._looks.setdefault(look, len(self._looks)))
        return self._numbers[wounds]

    def after(self, number: int, change: Damage | Wounds) -> int:
        before = self.wounds[number]
        wounds = change if isinstance(change, Wounds) else marked(self._state, self._fighter, before, *change)
        return self.struck.setdefault((number, change), self.number(wounds))


class _Odds(NamedTuple):
    ways: Sequence[tuple[Any, float]]
    chances: list[tuple[int, float]]
    """The same, with a number for each outcome that is the same in every roll."""
    outcomes: dict[int, Any]


@define(eq=False)
class _Roll:
    odds: dict[Pair, _Odds] = field(factory=dict)
    """By the looks of both fighters' wounds."""
    then: dict[Any, Any] = field(factory=dict)
    """By outcome."""


@define(eq=False)
class _Wound:
    side: int
    change: Damage | Wounds
    then: dict[Any, Any] = field(factory=dict)
    """By the status that it leaves, or in a stance that `minds_wounds`, by the look."""


@define(eq=False)
class Stance:
    state: State
    orders: Callable[[State], Orders]
    """Gives the turn orders of a round that is about to start."""
    command: Command | None = None
    minds_wounds: bool = True
    """All but an attack do, since a round that ends may be a stalemate."""
    then: dict[Any, Any] = field(factory=dict)
    """The tree. If it `minds_wounds`, there is one for each pair of looks."""


class Leaf(NamedTuple):
    to: Stance | FightEnded
    rounds: int
    """How many begin on the way."""


class _NothingNew(Exception):
    """The rest of this run is known already."""


class _Learner(Branching):
    """One run of the rules, which adds what it meets to a stance's tree."""

    def __init__(self, steps: "DuelSteps", stance: Stance, wounds: Pair, picks: Sequence[int]) -> None:
        super().__init__(stance.state.copy(), (), simple.THRIFTY, PATIENTLY)
        self._steps, self._stance, self._wounds, self._given = steps, stance, list(wounds), iter(picks)
        self._damage: Any = None
        self.branches = stance.then
        self.key: Any = steps.looks(wounds) if stance.minds_wounds else None
        for health, number in zip(steps.health, wounds, strict=True):
            health.events[number].apply(self.state)

    @property
    def orders(self) -> Orders:  # type: ignore[override]
        return self._stance.orders(self.state)

    def _meet(self, node: Any) -> Any:
        node = self.branches.setdefault(self.key, node)
        self.branches = node.then
        return node

    def ways_of(self, *steps: Any) -> Sequence[tuple[StepsOutcome, float]]:
        roll = self.branches.get(self.key)
        known = roll and roll.odds.get(self._steps.looks(self._wounds))
        ways = known.ways if known else super().ways_of(*steps)
        if not self.exact:
            raise NotExact("a roll can go too many ways")
        return ways

    def pick(self, ways: Sequence[tuple[T, float]]) -> T:
        roll = self._meet(_Roll())
        odds = roll.odds[self._steps.looks(self._wounds)] = self._steps.numbered(ways)
        self.key = next(chain(self._given, (each for each in odds.outcomes if each not in roll.then)), None)
        if self.key is None:
            raise _NothingNew
        return odds.outcomes[self.key]  # type: ignore[no-any-return]

    def emit(self, *events: Event) -> None:
        for event in events:
            event.apply(self.state)
            if type(event) is Struck or type(event) is Hurt:
                self._damage = event.damage, event.nonlethal, event.track
            elif type(event) is TrackSet:
                side, fighter = self._steps.sides[event.who], self.state.fighters[event.who]
                health, wounds = self._steps.health[side], wounds_of(fighter)
                self._meet(_Wound(side, wounds if self._steps.reads.wounds_everywhere else self._damage))
                number = self._wounds[side] = health.number(wounds)
                self.key = health.looks[number] if self._stance.minds_wounds else event.status
        self.events += events


class DuelSteps:
    def __init__(self, opening: State, reads: RulesRead) -> None:
        self.reads, self._runs = reads, 0
        self.sides = {name: side for side, name in enumerate(opening.fighters)}
        self.health = [_Health(opening, each, reads.exact_wounds) for each in opening.fighters.values()]
        self._stances: dict[Hashable, Stance] = {}
        self._outcomes: dict[Hashable, int] = {}
        self._numbered: dict[int, _Odds] = {}

    @property
    def anyone_moved(self) -> bool:
        return any(isinstance(stance.command, Move) for stance in self._stances.values())

    def looks(self, wounds: Sequence[int]) -> Pair:
        return self.health[0].looks[wounds[0]], self.health[1].looks[wounds[1]]

    def numbered(self, ways: Sequence[tuple[Any, float]]) -> _Odds:
        if id(ways) not in self._numbered:
            odds = self._numbered[id(ways)] = _Odds(ways, [], {})
            for way, chance in ways:
                is_roll = type(way) is StepsOutcome
                key = (way.hit, frozenset(way.values.items()), way.consequences) if is_roll else way
                odds.outcomes[number := self._outcomes.setdefault(key, len(self._outcomes))] = way
                odds.chances.append((number, chance))
        return self._numbered[id(ways)]

    def _stance(self, state: State, orders: Callable[[State], Orders]) -> Stance:
        state.round = min(state.round, self.reads.rounds + 1)
        for health, fighter in zip(self.health, state.fighters.values(), strict=True):
            fighter.last_check = None
            if not self.reads.wounds_everywhere:
                health.events[0].apply(state)
        key = state.round, orders, state.key()
        if key not in self._stances:
            command = autoplay.choose(state)
            minds_wounds = self.reads.wounds_everywhere or isinstance(command, EndTurn | Move)
            self._stances[key] = Stance(state, orders, command, minds_wounds)
        return self._stances[key]

    def _learn(self, stance: Stance, wounds: Pair, picks: Sequence[int]) -> None:
        play, self._runs = _Learner(self, stance, wounds, picks), self._runs + 1
        if self._runs > limits.DUEL_WAYS:
            raise NotExact(TOO_MANY.format(limits.DUEL_WAYS))
        try:
            if stance.command:
                decide(play, stance.command)
            settle(play)
        except _NothingNew:
            return
        if play.key not in play.branches:
            state, last, rounds = play.state, play.events[-1], play.state.round - stance.state.round
            to = last if isinstance(last, FightEnded) else self._stance(state, stance.orders)
            play.branches[play.key] = Leaf(to, rounds)

    def ways(self, stance: Stance, wounds: Pair) -> dict[tuple[Leaf, Pair], float]:
        """The chance of each position that the next decision can lead to."""
        found: dict[tuple[Leaf, Pair], float] = defaultdict(float)
        sides, minds_wounds = self.health, stance.minds_wounds
        waiting: list[Any] = [(stance.then, self.looks(wounds) if minds_wounds else None, wounds, (), 1.0)]
        while waiting:
            branches, key, now, picks, chance = waiting.pop()
            while True:
                if key not in branches:
                    self._learn(stance, wounds, picks)
                node = branches[key]
                if type(node) is not _Wound:
                    break
                side, health = node.side, sides[node.side]
                number = health.struck.get((now[side], node.change)) or health.after(now[side], node.change)
                now, branches = (now[0], number) if side else (number, now[1]), node.then
                key = health.looks[number] if minds_wounds else health.events[number].status
            if type(node) is Leaf:
                found[node, now] += chance
                continue
            if (looks := self.looks(now)) not in node.odds:
                self._learn(stance, wounds, picks)
            for outcome, share in node.odds[looks].chances:
                if chance * share > NEGLIGIBLE**1.2:
                    waiting.append((node.then, outcome, now, (*picks, outcome), chance * share))
        return found
