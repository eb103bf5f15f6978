"""One step of a fight while it is worked out. Each event is applied as it is emitted."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from fistful.sim.mechanics.program import Program
from fistful.sim.model.attack_events import Consequence
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.play_steps import play_steps
from fistful.sim.rules.step_odds import Policy, StepsOutcome

T = TypeVar("T")


class Play:
    applied: dict[tuple[str, str], object] | None = None
    """For a fighter and a condition that it gained in this step: the attack or action that was in hand."""
    firing: frozenset[tuple[str, str, str]] = frozenset()
    """The fighters, traits and moments that are being resolved."""
    in_hand: object = None
    """Stands for the innermost attack or action that is being resolved."""
    effects_run = 0
    policies: Mapping[str, Policy] = {}
    """How fighters of each tactic make an attack's choices. For any other, the attack pauses and asks."""
    in_the_open = False
    """Whether the chosen attack is made as if in reach, and with no cover or bonus."""

    orders: Sequence[tuple[tuple[str, ...], float]] = ()
    """For exact odds: the orders that initiative could give, with their chances, in place of its dice."""

    def __init__(self, state: State, dice: Dice) -> None:
        self.state, self.dice = state, dice
        self.events: list[Event] = []

    def emit(self, *events: Event) -> None:
        state = self.state
        for event in events:
            event.apply(state)
        self.events += events

    def policy_of(self, fighter: Fighter) -> Policy | None:
        return self.policies.get(fighter.sheet.tactic)

    def pick(self, ways: Sequence[tuple[T, float]]) -> T:
        """One of several ways. `outcomes` follows each in turn."""
        return ways[0][0]

    def take_steps(
        self, program: Program, context: AttackContext, start: int = 0, earlier: tuple[Consequence, ...] = ()
    ) -> StepsOutcome | None:
        """Play a game's steps with dice. `outcomes` puts the odds runner in its place."""
        return play_steps(self, program, context, start, earlier)
