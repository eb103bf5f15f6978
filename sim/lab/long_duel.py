"""An exact duel with a designer's mechanics: every state that the real engine can reach, round by round."""

from collections import defaultdict
from collections.abc import Hashable

from fistful.sim.bots.tactics import choose
from fistful.sim.engine.loop import decide, settle
from fistful.sim.lab.phases import NEGLIGIBLE, NotExact, Orders, Result
from fistful.sim.mechanics.reach import Reach, effects_of, mentions
from fistful.sim.model.events import Cause, FightEnded
from fistful.sim.model.state import State
from fistful.sim.rules.outcomes import TooManyWays, outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.registry import game_of
from fistful.sim.util import limits

_UNCOUNTED = ("push", "place", "summon", "terrain")
_TOO_MANY = f"with its mechanics it can go too many ways, past the limit of {limits.DUEL_WAYS:,}"
Edge = tuple[int | FightEnded, int, float]
"""Where a step leads, the rounds that begin on the way, and its chance."""


def uncounted(found: Reach) -> str | None:
    """What takes a duel beyond its two fighters as they stand."""
    for trait in found.traits:
        for effect in effects_of(trait):
            if effect.verb in _UNCOUNTED:
                return f"{trait.name} has a {effect.verb} effect, which an exact duel cannot count"
    return None


class LongWalk:
    def __init__(self, opening: State, found: Reach, orders: Orders) -> None:
        self._game, self._orders = game_of(opening), [*orders.items()]
        gear = (each for fighter in opening.fighters.values() for each in fighter.sheet.gear)
        read = {name for each in (*found.traits, *gear, opening.rules.formulas) for name in mentions(each)}
        self._last_special_round = limits.ROUNDS if ("names", "round") in read else 1
        self._states, self._numbers = [opening], dict[Hashable, int]()
        self._edges: dict[int, list[Edge]] = {}
        self._ways = 0

    def _step(self, play: Play) -> None:
        """The next decision, and the answer to it."""
        state, play.orders = play.state, self._orders
        while state.round and (command := choose(state)):
            decide(self._game, play, command)
            if state.pending is None:
                settle(self._game, play)
            if state.pending is None:
                return
        settle(self._game, play)

    def _node(self, state: State) -> int:
        state.round = min(state.round, self._last_special_round + 1)
        number = self._numbers.setdefault((state.round, state.key()), len(self._states))
        if number == len(self._states):
            self._states.append(state)
        return number

    def _link(self, number: int) -> list[Edge]:
        state, found = self._states[number], defaultdict[tuple[int | FightEnded, int], float](float)
        try:
            branches = outcomes(state, self._step, max(1, limits.DUEL_WAYS - self._ways))
        except TooManyWays:
            raise NotExact(_TOO_MANY) from None
        self._ways += len(branches)
        for chance, after, events in branches:
            last, rounds = events[-1], after.round - state.round
            found[last if isinstance(last, FightEnded) else self._node(after), rounds] += chance
        self._edges[number] = [(*way, chance) for way, chance in found.items()]
        return self._edges[number]

    def play(self, weight: float, rounds: int) -> Result:
        teams = self._states[0].teams
        wins, draws, length = [0.0, 0.0], defaultdict[str, float](float), 0.0
        coming: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float), {0: {0: weight}})
        while coming:
            now = min(coming)
            for number, chance in coming.pop(now).items():
                for then, later, share in (
                    (self._edges.get(number) or self._link(number)) if chance > NEGLIGIBLE else ()
                ):
                    if now + later > rounds:
                        draws[Cause.ROUND_LIMIT.value] += chance * share
                    elif isinstance(then, int):
                        coming[now + later][then] += chance * share
                        continue
                    elif then.winner is None:
                        draws[then.cause.value] += chance * share
                    else:
                        wins[teams.index(then.winner)] += chance * share
                    length += chance * share * min(rounds, now + later)
        return wins, draws, length
