"""Every way that a piece of play can go, with its exact chance.

`step_odds` gives the few ways that some steps can come out. The real rules then run on each of those, for
whatever the steps set off: traits, pushes, further tests and free attacks.
"""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from math import inf
from typing import Any, NamedTuple, TypeVar

from fistful.sim.mechanics.definition_set import MISHAPS
from fistful.sim.mechanics.program import Program
from fistful.sim.model.attack_events import Consequence, ConsequenceKind
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Rules
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.play import Play, happen_at_once
from fistful.sim.rules.roll_odds import NEGLIGIBLE, TooManyWays
from fistful.sim.rules.step_odds import DEFAULTS, PATIENTLY, QUICKLY, Policy, StepsOutcome, step_odds
from fistful.sim.util import limits
from fistful.sim.util.keys import value_at

T = TypeVar("T")


class Branch(NamedTuple):
    chance: float
    state: State
    events: list[Event]
    """They hold no rolls, and no terms of an attack's damage."""


class Branches(list[Branch]):
    exact = True
    """False if some roll could go too many ways, so that its chances come from sampled dice."""


_NOT_MISHAPS = frozenset(ConsequenceKind) - {ConsequenceKind.MISHAP}


def _of_house_rules(formula: Formula, rules: Rules) -> bool:
    """Whether it reads only house rules, and the words that they are compared with."""
    own = [use for use in formula.uses if use.owner == "rules"]
    words = {use.beside for use in own if isinstance(value_at(rules, use.name), str)}
    return all(use in own or use.name in words for use in formula.uses)


def _kinds_that_matter(program: Program, context: AttackContext) -> frozenset[ConsequenceKind]:
    """Every kind of consequence, but mishaps only if something comes of one. They make many more ways."""
    state = context.state
    sides = [context.traits_of(each) for each in (context.attacker, context.target) if each]
    if any(each.on for each in sides) or context.reads:
        sides.append(state.mechanics.latecomers)
    minded = any(moment in each.on for each in sides for moment in MISHAPS)
    costs = (step.keys.loses_ap for step in program.steps if step.keys.loses_ap)
    costly = any(not _of_house_rules(f, state.rules) or state.game.house_rule(state.rules, f) for f in costs)
    return frozenset(ConsequenceKind) if minded or costly else _NOT_MISHAPS


class _Pick(NamedTuple):
    place: int
    """Among the ways that it was picked from."""
    value: Any
    share: float


class Branching(Play):
    """Follows a list of picks. Past its end it takes the first way each time, and notes the others."""

    def __init__(self, state: State, picks: tuple[_Pick, ...], policy: Policy, work: int) -> None:
        super().__init__(state, Dice(0))
        self.policy, self._picks, self._work = policy, picks, work
        self.chance, self.exact, self._made = 1.0, True, 0
        self.others: list[tuple[float, tuple[_Pick, ...]]] = []

    def pick(self, ways: Sequence[tuple[T, float]]) -> T:
        if self._made == len(self._picks):
            first, *rest = (_Pick(place, *way) for place, way in enumerate(ways) if way[1])
            self.others += [(-self.chance * other.share, (*self._picks, other)) for other in rest]
            self._picks += (first,)
        _, value, share = self._picks[self._made]
        self._made += 1
        self.chance *= share
        return value  # type: ignore[no-any-return]

    def ways_of(
        self, program: Program, context: AttackContext, start: int
    ) -> Sequence[tuple[StepsOutcome, float]]:
        policy = self.policy if context.declared else DEFAULTS
        kinds = _kinds_that_matter(program, context)
        odds = step_odds(program, context, policy, kinds, start, self._work)
        self.exact &= odds.exact
        return odds.ways

    def policy_of(self, fighter: Fighter) -> Policy:
        return self.policy

    def take_steps(
        self, program: Program, context: AttackContext, start: int = 0, earlier: tuple[Consequence, ...] = ()
    ) -> StepsOutcome:
        is_picked = self._made < len(self._picks)  # by an earlier run, which worked out the ways
        outcome = self.pick(() if is_picked else self.ways_of(program, context, start))
        context.values.update(outcome.values)
        happen_at_once(self, context, outcome.consequences)
        return StepsOutcome(outcome.hit, context.values, earlier + outcome.consequences)


def outcomes(
    state: State,
    run: Callable[[Play], None],
    most: int = limits.OUTCOMES,
    tail: float = 0.0,
    events: float = inf,
    policy: Policy = DEFAULTS,
) -> Branches:
    """Every way that `run` can go from a state, likeliest first. The state is not changed.

    Nothing pauses: choices go by the `policy`. It stops once the ways that are left have at most a chance
    of `tail` between them. It gives up after `most` ways, or once they have held so many `events`.
    """
    branches, left, work = Branches(), 1.0, QUICKLY if most < limits.OUTCOMES else PATIENTLY
    waiting: list[tuple[float, tuple[_Pick, ...]]] = [(-1.0, ())]
    while waiting and -waiting[0][0] >= NEGLIGIBLE**1.2 and (not tail or left > tail):
        if len(branches) >= most or events <= 0:
            raise TooManyWays(most, branches)
        play = Branching(state.copy(), heappop(waiting)[1], policy, work)
        run(play)
        branches.append(Branch(play.chance, play.state, play.events))
        branches.exact &= play.exact
        left, events = left - play.chance, events - len(play.events)
        for other in play.others:
            heappush(waiting, other)
    return branches
