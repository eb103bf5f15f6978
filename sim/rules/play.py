"""One step while it is worked out. Each event is applied as it is emitted, so the rules see their results."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple

from fistful.sim.model.dice import Dice
from fistful.sim.model.events import BonusEnded, BonusGiven, Event, Rolled
from fistful.sim.model.state import F, R, State

INITIATIVE = "initiative"


class Play(Generic[F, R]):
    applied: dict[tuple[str, str], object] | None = None
    """For a fighter and a condition that it gained in this step: the attack or action that was in hand."""
    firing: frozenset[tuple[str, str, str]] = frozenset()
    """The fighters, traits and moments that are being resolved."""
    in_hand: object = None
    """Stands for the innermost attack or action that is being resolved."""
    effects_run = 0
    in_the_open = False
    """For exact odds: whether the chosen attack is made as if in reach and with no cover."""
    orders: Sequence[tuple[tuple[str, ...], float]] = ()
    """For exact odds: the chance of each turn order, in place of initiative."""
    _spent_to = 0

    def __init__(self, state: State, dice: Dice) -> None:
        self.state, self.dice = state, dice
        self.events: list[Event] = []

    def emit(self, *events: Event) -> None:
        state = self.state
        for event in events:
            event.apply(state)
        self.events += events

    def spend_bonuses(self) -> None:
        """End the bonuses to the next roll of whoever has rolled since this was last done."""
        if not self.state.bonuses:
            self._spent_to = len(self.events)
            return
        bonuses, since = self.state.bonuses, self.events[self._spent_to :]
        rollers = {event.who for event in since if isinstance(event, Rolled) and event.purpose != INITIATIVE}
        earlier = bonuses[: len(bonuses) - sum(isinstance(event, BonusGiven) for event in since)]
        self.emit(*(BonusEnded(bonus) for bonus in earlier if bonus.until is None and bonus.who in rollers))
        self._spent_to = len(self.events)


Play = Play


class InPlay(NamedTuple):
    """A decider that emits its events one by one. It must refuse, if at all, before the first."""

    decide: Callable[[Any, Any], None]
