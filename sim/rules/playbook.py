"""What a game tells the bots. The tactics choose cells and targets; the playbook knows the actions."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol

from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command, EndTurn
from fistful.sim.model.state import F, R, State
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.memo import reused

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


class SupportAction(NamedTuple):
    """Something better to do than attack, from within `far` cells of `at`."""

    command: Command
    at: Cell
    far: int
    pursue: bool = False
    """Whether it is worth walking to for more than one turn, and staying by between attempts."""


class Effort(NamedTuple):
    """One way to make an attack or to answer it."""

    command: Command
    odds: Mapping[int, float]
    """The exact chance of each amount of damage."""
    points: int = 0
    """The points that it spends on dice."""
    actions: int = 0
    """The actions that an answer takes."""


class Playbook(ABC, Generic[F, R]):
    """Where `plain` is set the caller is the `simple` tactic: lethal weapon attacks, and nothing spent."""

    @abstractmethod
    def actions(self, me: F) -> int:
        """How many it has left this turn."""

    def particulars(self, rules: R, me: F, other: F) -> Hashable:
        """What a `smart` turn in a duel depends on besides sheets, cells and HP. None if it cannot say."""
        return None

    def full_actions(self, me: F) -> int:
        """How many it has in a whole turn."""
        return 1

    @abstractmethod
    def arms(self, state: State, me: F, plain: bool) -> Sequence[Arm]:
        """Its ways to attack, in the order listed."""

    @abstractmethod
    def strike(self, state: State, me: F, arm: Any, target: F, plain: bool) -> Command: ...

    @abstractmethod
    def damage_odds(self, state: State, me: F, arm: Any, target: F) -> Mapping[int, float]:
        """The exact chance of each amount of damage, as if in reach."""

    def vigour(self, state: State, fighter: F) -> Sequence[float]:
        """How much of its fresh strength a fighter would have with each amount of HP left, from 0 to 1."""
        return [0.0, *((1 + left / fighter.hp) / 2 for left in range(1, fighter.hp + 1))]

    def prospects(self, state: State, me: F, target: F) -> Sequence[Prospect]:
        """Each of its attacks that could harm the target, the best finisher first."""
        found, left, vigour = [], target.hp_left, self.vigour(state, target)
        for arm in self.arms(state, me, False):
            finish = sap = 0.0
            for amount, chance in self.damage_odds(state, me, arm, target).items():
                finish += chance * (2 if amount >= left else amount / left)
                sap += chance * (vigour[left] - (0 if amount >= left else vigour[left - amount]))
            if finish and arm.ap <= self.full_actions(me):
                cost = max(1, arm.ap)
                found.append(Prospect(round(finish / cost, PLACES), round(sap / cost, PLACES), arm))
        return sorted(found, key=lambda prospect: -prospect.finish)

    def points(self, me: F) -> int:
        """What it has, and is willing to use, of whatever buys dice and pays for special attacks."""
        return 0

    def price(self, arm: Any) -> int:
        """The points that an attack costs."""
        return 0

    def efforts(self, state: State, me: F, arm: Any, target: F) -> Sequence[Effort]:
        """The attack with each number of dice that it could buy, fewest first."""
        return [Effort(self.strike(state, me, arm, target, False), self.damage_odds(state, me, arm, target))]

    def answers(self, state: State, me: F) -> Sequence[Effort]:
        """The answers to `state.pending` that are worth weighing. With none, `reply` is taken."""
        return ()

    def largest_reply(self, state: State) -> Command:
        """The default answer to `state.pending`."""
        raise IllegalAction("there is nothing to answer")

    def reply(self, state: State, me: F, plain: bool) -> Command:
        return self.largest_reply(state)

    def sprint(self, state: State, me: F) -> tuple[Command, int] | None:
        """The command that trades one action for movement, and how much, if the bot can spare an action."""
        return None

    def pace(self, state: State) -> int:
        """The movement that one action buys."""
        return 0

    def crowding_hurts(self, state: State, arm: Any) -> bool:
        """Whether this attack is worse from within an enemy's reach."""
        return False

    def leaving_hurts(self, state: State) -> bool:
        """Whether leaving an enemy's reach has a price."""
        return False

    def support_actions(self, state: State, me: F, must_move: bool) -> Sequence[SupportAction]:
        """Most pressing first. `must_move` says that the bot wants to be somewhere else."""
        return ()

    def cures(self, state: State, me: F) -> Sequence[SupportAction]:
        """Every way that it has to heal one of its side now."""
        return ()

    def camp(self, state: State) -> Command | None:
        """The party's next piece of healing or rest before it goes on."""
        return None
