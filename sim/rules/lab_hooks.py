"""What a game tells the lab. A game that says nothing still has batches, sweeps and comparisons."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from fistful.sim.model.commands import Command
from fistful.sim.model.events import Event, HealthSet
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import F, R, State


class Branch(NamedTuple):
    """One way for an attack to go, apart from the wound that it gives."""

    events: Sequence[Event]
    damage: dict[int, float]
    """The chance of going this way and dealing each amount."""


class DuelModel(ABC, Generic[F, R]):
    """An attack between `simple` fighters, over every roll. Wounds may matter only through their tier."""

    @abstractmethod
    def stance(self, fighter: F, rules: R) -> Hashable:
        """Whatever changes in a duel and bears on its later play, besides wounds and position."""

    @abstractmethod
    def branches(self, state: State, command: Command) -> list[Branch]:
        """Every way that the attack can go. `state` is a copy, which this may move on."""

    @abstractmethod
    def wound(self, fighter: F, damage: int, rules: R) -> HealthSet: ...

    def left_out(self, fighter: F) -> Iterator[str]:
        """What is on its sheet that `simple` never uses, such as `spell bolt`."""
        return iter(())

    def initiative_odds(self, fighter: F, rules: R) -> Sequence[float] | None:
        """The chance of each score, from 0, where initiative is rolled each round."""
        return None


class Point(NamedTuple):
    """A number on a sheet that one could add 1 to."""

    label: str
    path: tuple[str, ...]
    """From the sheet to the number, by attribute, key, or the name of an item in a list."""
    unset: int = 0
    """What the number counts as where the sheet leaves it out."""


class Workshop(Generic[F, R]):
    """What batches count of a game's own, and the ways to alter a sheet that the lab tries."""

    weapon_word = "weapon"
    armour_word = "armour"
    choices: ClassVar[Mapping[type, Callable[[Any], str | None]]] = {}
    """Events that say their `who` used something, and how to name it. A `Strike` needs no entry."""
    defences: ClassVar[tuple[str, ...]] = ()
    """Those of the names above that are answers, and no deed of a fighter's own turn."""

    def mp(self, fighter: F) -> tuple[int, int]:
        """What it has left, and what it has when fresh."""
        return 0, 0

    def options(self, sheet: Any) -> dict[str, str | None]:
        """What it could pick in a fight, each with the defence that it may be carried for."""
        return {}

    def with_initiative(self, sheet: Any, rules: R, initiative: int) -> Any | None:
        """The sheet with its place in the order fixed by this number. None if the rules cannot do that."""
        return None

    def out_of_dice(self, state: State[F, R], fighter: F, hp_left: int) -> bool:
        """Whether its wounds, at this HP, cost it every die that it had to attack with."""
        return False

    def points(self, sheet: Any) -> Iterator[Point]:
        yield Point("speed", ("speed",))

    def armed(self, sheet: Any, scenario: Scenario, own_skills: bool) -> dict[str, Any]:
        """The sheet with each of the scenario's weapons as its first attack, able to strike the next cell.

        Without `own_skills` it is as good with each as it is with its best.
        """
        return {}

    def armoured(self, sheet: Any, scenario: Scenario) -> dict[str, Any]:
        """The sheet under each protection that is worth trying a weapon against."""
        return {}

    def closed_in(self, sheet: Any) -> Any:
        """The sheet with its own attacks able to strike the next cell."""
        return sheet
