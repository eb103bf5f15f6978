"""What a game tells the bots. The tactics choose cells and targets; the playbook knows the actions."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol

from sim.commands import Command, EndTurn
from sim.errors import IllegalAction
from sim.grid import Cell
from sim.memo import reused
from sim.state import F, R, State

PLACES = 9
"""Scores are rounded to this, so that the last bits of a float sum never decide between equals."""

end_turn = reused(EndTurn)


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
    """What an attack can be expected to do, for each action that it takes."""

    finish: float
    """The share of the target's remaining HP that it takes, plus the chance of bringing it down."""
    sap: float
    """The share of the target's fresh strength that it takes."""
    arm: Arm


class Errand(NamedTuple):
    """Something better to do than attack, from within `far` cells of `at`."""

    command: Command
    at: Cell
    far: int
    pursue: bool = False
    """Whether it is worth walking to for more than one turn, and staying by between attempts."""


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
    def damage_odds(self, state: State[F, R], me: F, arm: Any, target: F) -> Mapping[int, float]:
        """The exact chance of each amount of damage, as if in reach."""

    def vigour(self, state: State[F, R], fighter: F, hp_left: int) -> float:
        """How much of its fresh strength a fighter would have at this HP, from 0 to 1."""
        return (1 + hp_left / fighter.hp) / 2 if hp_left > 0 else 0.0

    def sap(self, state: State[F, R], target: F, amounts: Mapping[int, float]) -> float:
        """The vigour that the target can expect to lose."""
        after = sum(self.vigour(state, target, target.hp_left - n) * chance for n, chance in amounts.items())
        return self.vigour(state, target, target.hp_left) - after

    def prospects(self, state: State[F, R], me: F, target: F) -> Sequence[Prospect]:
        """Each of its attacks that could harm the target, the best finisher first."""
        found, left = [], target.hp_left
        for arm in self.arms(state, me, False):
            amounts = self.damage_odds(state, me, arm, target)
            finish = sum((2 if n >= left else n / left) * chance for n, chance in amounts.items())
            if finish and arm.ap <= self.full_actions(me):
                scores = (
                    round(score / arm.ap, PLACES) for score in (finish, self.sap(state, target, amounts))
                )
                found.append(Prospect(next(scores), next(scores), arm))
        return sorted(found, key=lambda prospect: -prospect.finish)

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
