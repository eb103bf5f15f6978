"""The moments of a duel at which something is left to chance, with HP set aside.

A phase is a state of the real engine that stands for every state with the same turn, stances and wound
tiers. There are few enough that the engine and the `simple` tactic can be asked what happens in each.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from fistful.sim.bots.tactics import choose
from fistful.sim.engine.loop import decide
from fistful.sim.model.commands import Command, EndTurn, Move
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event, FightEnded, HealthSet
from fistful.sim.model.state import State
from fistful.sim.rules.endings import at_round_end
from fistful.sim.rules.lab_hooks import DuelModel
from fistful.sim.rules.play import Play
from fistful.sim.rules.registry import game_of
from fistful.sim.rules.turns import next_in_round, start_round
from fistful.sim.util.errors import FistfulError

Orders = Mapping[tuple[str, ...], float]
"""The chance of each turn order, in any one round."""
Result = tuple[list[float], dict[str, float], float]
"""Each fighter's chance to win, the chance of each cause of a draw, and the mean rounds."""
NEGLIGIBLE = 1e-16
"""A line of play less likely than this is lost in a float's rounding, and is not followed further."""


class NotExact(FistfulError):
    def __init__(self, why: str) -> None:
        super().__init__(f"this cannot be solved exactly: {why}. Use `fistful batch` to measure it instead")
        self.why = why


def _after(state: State, events: Iterable[Event]) -> State:
    state = state.copy()
    for event in events:
        event.apply(state)
    return state


class Phase:
    """Either someone is about to attack, or, with nobody active, a round is over."""

    def __init__(self, phases: "Phases", state: State, command: Command | None) -> None:
        self._phases, self.state, self._command = phases, state, command
        self.between_rounds = state.active is None
        self._next: dict[tuple[int, int], Phase] = {}

    @cached_property
    def attack(self) -> tuple[int, list[tuple[State, list[tuple[int, float]]]]]:
        """Which fighter is attacked, and for each branch the state after it and the odds of each damage."""
        state, command = self.state.copy(), self._command
        assert command is not None
        target = int(next(iter(state.fighters)) == state.active)
        branches = self._phases.model.branches(state, command)
        return target, [
            (_after(state, events) if events else state, [pair for pair in damage.items() if pair[1]])
            for events, damage in branches
        ]

    def following(self, branch: int, wound: HealthSet) -> "Phase":
        """The phase after an attack that leaves its target standing, with this wound."""
        found = self._next.get((branch, wound.tier))
        if found is None:
            state = _after(self.attack[1][branch][0], (wound,))
            found = self._next[branch, wound.tier] = self._phases.phase(state)
        return found

    @cached_property
    def ending(self) -> FightEnded | None:
        """Between rounds: the stalemate, if there is one."""
        return at_round_end(self._phases.game, self.state) if self.state.round else None

    @cached_property
    def openings(self) -> dict["Phase", float]:
        """Between rounds: the chance of each way for the next to begin."""
        found: dict[Phase, float] = defaultdict(float)
        for order, chance in self._phases.orders.items():
            state = self.state.copy()
            start_round(self._phases.game, play := Play(state, Dice(0)), order)
            next_in_round(self._phases.game, play)
            found[self._phases.phase(state)] += chance
        return found


class Phases:
    def __init__(self, opening: State, model: DuelModel[Any, Any], orders: Orders) -> None:
        self.game, self.model, self.orders = game_of(opening), model, orders
        self._known: dict[Hashable, Phase] = {}
        self._last_special_round = int(any(f.sheet.surprised for f in opening.fighters.values()))
        self.first = self.phase(opening.copy())

    def __len__(self) -> int:
        return len(self._known)

    def _key(self, state: State) -> Hashable:
        stance, rules = self.model.stance, state.rules
        sides = [
            (f.tier, f.at, f.movement, f.movement and f.odd_diagonal, stance(f, rules))
            for f in state.fighters.values()
        ]
        return state.round, state.active, state.queue, frozenset(state.bonuses), *sides

    def phase(self, state: State) -> Phase:
        """The next phase from a state, which this moves on through all that needs no dice."""
        state.round = min(state.round, self._last_special_round + 1)
        command = None
        while state.active is not None and isinstance(command := choose(state), (EndTurn, Move)):
            decide(self.game, play := Play(state, Dice(0)), command)
            if state.pending is not None:
                raise NotExact(f"{state.active} would move and draw a free attack")
            if state.active is None and state.queue:
                next_in_round(self.game, play)
        key = self._key(state)
        found = self._known.get(key)
        if found is None:
            found = self._known[key] = Phase(self, state, command)
        return found
