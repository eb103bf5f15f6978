"""What a game supplies so that a designer's mechanics, and the GM's hands, work in it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple

from attrs import define

from fistful.sim.grid import Cell
from fistful.sim.mechanics.definitions import Action
from fistful.sim.model.commands import Act
from fistful.sim.model.events import Event, Term
from fistful.sim.model.state import F, PendingAction, R, State
from fistful.sim.rules.play import Play

AttackContext = dict[str, Any]
"""What is in hand, by the names that formulas read: `attacker`, `target`, `melee`, `net` and so on.

A name that has no value is left out. Keys that begin with `_` are the engine's own.
"""


@define  # never changed, but a frozen record is slower to build
class Verdict:
    """How a roll went."""

    success: bool
    case: AttackContext
    """With the roll's `successes` and `net`, and the `damage` that a weapon or a spell dealt."""
    mishaps: Sequence[tuple[str, str]] = ()
    """Who had one, and its moment."""


class Arm(NamedTuple):
    """A weapon, as an action with `attack: weapon` needs it."""

    gear: Any
    """Has a `name` and `traits`, and perhaps a `cost` and a `when`."""
    near: int
    far: int
    ap: int
    ranged: bool


class Combat(ABC, Generic[F, R]):
    def value(self, fighter: F, name: str) -> int:
        """An attribute, skill or other number of the game's, before any modifier. `name` is folded."""
        return fighter.sheet.rating(name)

    def gear_value(self, gear: Any, name: str) -> int:
        """What a formula reads as `weapon.NAME`."""
        return int(getattr(gear, name, None) or 0)

    def most(self, fighter: F, resource: str) -> int | None:
        """The most that it can gain of a resource, if there is a limit."""
        return None

    def armour(self, target: F, types: tuple[str, ...]) -> Term | None:
        """The AV that damage of these types meets. None if no armour can stop it."""
        return None

    def damage_terms(self, fighter: F) -> Sequence[Term]:
        """What its sheet adds to the damage of an action."""
        return ()

    @abstractmethod
    def wound(self, state: State, fighter: F, amount: int, nonlethal: bool) -> list[Event]: ...

    @abstractmethod
    def mend(self, state: State, fighter: F, amount: int) -> list[Event]: ...

    @abstractmethod
    def slay(self, state: State, fighter: F) -> list[Event]: ...

    def impair(self, fighter: F, attribute: str, points: int) -> list[Event]:
        return []

    @abstractmethod
    def refit(self, fighter: F, sheet: Any, rules: R) -> F:
        """The fighter with another sheet, and all else as it is."""

    @abstractmethod
    def arms(self, state: State, fighter: F) -> Sequence[Arm]:
        """Its weapons, in the order listed."""

    @abstractmethod
    def check_extras(self, state: State, actor: F, action: Action, command: Act, cost: int) -> None:
        """Refuse the command's `mp` or `nonlethal`, if need be. `cost` is the MP that the action takes."""

    def most_bought(self, state: State, fighter: F) -> int:
        """The most dice that it can buy for a roll."""
        return 0

    def ask(self, play: Play, deed: PendingAction, action: Action, target: F) -> bool:
        """Emit the `Request` for a target's answer to an action, if it has one to give."""
        return False

    def answer(self, play: Play, defence: str | None) -> None:
        """For exact odds: answer the pending request with this defence, or the largest."""

    @abstractmethod
    def exchange(
        self, play: Play, deed: PendingAction, action: Action, index: int, case: AttackContext
    ) -> Verdict:
        """Roll an action against one of its targets, and deal a weapon's damage."""

    @abstractmethod
    def test(self, play: Play, fighter: F, dice: Term, tn: int, cause: str) -> Verdict: ...

    @abstractmethod
    def free_attack(self, play: Play, attacker: F, arm: Arm, target: F, cause: str) -> None: ...

    def revived(self, state: State, healer: F) -> Sequence[F]:
        """Copies of those of its side whom it could heal, each as well as it could make them."""
        return ()


def reaches(state: State, arm: Arm, here: Cell | None, there: Cell | None) -> bool:
    return bool(here and there and state.board.reaches(here, there, arm.near, arm.far))
