"""What a game tells the bots. The tactics choose cells and targets; the playbook knows the actions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Protocol

from sim.commands import Command
from sim.errors import IllegalAction
from sim.grid import Cell
from sim.state import F, R, State


class Arm(Protocol):
    """One way to attack."""

    @property
    def near(self) -> int: ...
    @property
    def far(self) -> int: ...
    @property
    def ap(self) -> int:
        """The actions it takes."""


class Prospect(NamedTuple):
    """What one attack can be expected to do."""

    damage: float
    """Cut to the target's remaining HP."""
    down: float
    amounts: dict[int, float]
    """The chance of each amount of damage."""


def prospect_of(amounts: dict[int, float], hp_left: int) -> Prospect:
    damage = sum(min(amount, hp_left) * chance for amount, chance in amounts.items())
    return Prospect(damage, sum(chance for amount, chance in amounts.items() if amount >= hp_left), amounts)


class Errand(NamedTuple):
    """Something better to do than attack, from within `far` cells of `at`."""

    command: Command
    at: Cell
    far: int
    pursue: bool = False
    """Whether it is worth walking for more than one turn."""


class Playbook(ABC, Generic[F, R]):
    """Where `plain` is set the caller is the `simple` tactic: lethal weapon attacks, and nothing spent."""

    @abstractmethod
    def actions(self, me: F) -> int:
        """How many it has left this turn."""

    def full_actions(self, me: F) -> int:
        """How many it has in a whole turn."""
        return 1

    @abstractmethod
    def arms(self, state: State[F, R], me: F, plain: bool) -> Sequence[Arm]:
        """Its ways to attack, in the order listed."""

    @abstractmethod
    def strike(self, state: State[F, R], me: F, arm: Any, target: F, plain: bool) -> Command: ...

    @abstractmethod
    def prospect(self, state: State[F, R], me: F, arm: Any, target: F) -> Prospect:
        """The exact odds of the attack, as if in reach."""

    def vigour(self, state: State[F, R], fighter: F, hp_left: int) -> float:
        """How much of its fresh strength a fighter would have at this HP, from 0 to 1."""
        return float(hp_left > 0)

    def largest_reply(self, state: State[F, R]) -> Command:
        """The default answer to `state.pending`."""
        raise IllegalAction("there is nothing to answer")

    def reply(self, state: State[F, R], me: F, plain: bool) -> Command:
        return self.largest_reply(state)

    def sprint(self, state: State[F, R], me: F) -> tuple[Command, int] | None:
        """The command that trades one action for movement, and how much, if the bot can spare an action."""
        return None

    def crowding_hurts(self, state: State[F, R], arm: Any) -> bool:
        """Whether this attack is worse from within an enemy's reach."""
        return False

    def leaving_hurts(self, state: State[F, R]) -> bool:
        """Whether leaving an enemy's reach has a price."""
        return False

    def errands(self, state: State[F, R], me: F, must_move: bool) -> Sequence[Errand]:
        """Most pressing first. `must_move` says that the bot wants to be somewhere else."""
        return ()

    def camp(self, state: State[F, R]) -> Command | None:
        """The party's next piece of healing or rest before it goes on."""
        return None
