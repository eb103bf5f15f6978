"""The protocol between the engine and a rule set. docs/extending.md builds a game on it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic

from fistful.sim.grid import Cell
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Cause, Event
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.model.state import F, Fighter, R, State, Status
from fistful.sim.rules.combat import Combat
from fistful.sim.rules.lab_hooks import Workshop
from fistful.sim.rules.parts import Display, Odds, Proofing
from fistful.sim.rules.play import InPlay
from fistful.sim.rules.playbook import Playbook

Decider = Callable[[Any, Any, Dice], list[Event]]
"""Checks a command against a state, draws dice and returns events. It changes nothing."""


class Game(ABC, Generic[F, R]):
    """The engine owns turns, movement, endings and the GM's powers. A game adds the rest.

    Only `playbook`, `display` and the abstract methods are required. The rest may be left out.
    """

    name: ClassVar[str]
    """The value of `ruleset:`."""
    title: ClassVar[str]
    fight_notice: ClassVar[str] = ""
    """Shown wherever a user meets one of its fights."""
    round_seconds: ClassVar[int] = 0

    rules_type: ClassVar[type[Rules]] = Rules
    sheet_type: ClassVar[type[Sheet]] = Sheet
    fighter_type: ClassVar[type[Fighter]] = Fighter
    libraries: ClassVar[Mapping[str, type]] = {}
    """Top-level sections of named records, such as `weapons`."""
    builtin: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Records that a section has without defining them."""
    deciders: ClassVar[Mapping[type[Command], Decider | InPlay]]
    events: ClassVar[Sequence[type[Event]]]
    outcome_fields: ClassVar[tuple[str, ...]] = ()
    """Attributes that a fighter's outcome has besides team, status, at, hp and hp_left."""

    # Its parts

    playbook: Playbook
    """What bots may do, and what that is worth."""
    display: Display[F, R]
    odds: Odds[F, R] = Odds()
    proofing: Proofing[F, R] = Proofing()
    dialect: ClassVar[GameNames | None] = None
    combat: Combat[F, R] | None = None
    """These two give it a designer's mechanics: the names that it lends them, and how it hurts and rolls."""

    def workshop(self) -> Workshop:
        """What the lab counts, and may alter on a sheet. Import it here, to keep it out of start-up."""
        return Workshop()

    # Setting up

    @abstractmethod
    def enlist(self, sheet: Any, rules: R) -> F:
        """A fighter at the start of a fight, standing at its sheet's cell, with every derived number."""

    def enlist_all(self, sheets: Sequence[Any], rules: R) -> list[F]:
        return [self.enlist(sheet, rules) for sheet in sheets]

    def carry_over(self, veteran: F, sheet: Any, rules: R) -> F:
        """The fighter that `sheet` gives, in the condition that `veteran` is in after the last fight."""
        return self.enlist(sheet, rules)

    def current_sheet(self, fighter: F) -> Sheet:
        """The sheet that would start a fighter in its present condition."""
        return fighter.sheet

    def fallen(self, fighter: F) -> Status:
        """The status of a fighter with no HP left."""
        return Status.DOWN

    # Turns and movement

    def precedence(self, fighter: F) -> tuple[int, ...]:
        """Higher goes first, and ties are rolled off. Rolled initiative replaces the first number."""
        return (fighter.initiative,)

    def roll_initiative(
        self, state: State, round: int, dice: Dice
    ) -> tuple[list[Event], dict[str, int]] | None:
        """The coming round's rolls and each fighter's score, or None to keep the order."""
        return None

    def refresh(self, state: State) -> list[Event]:
        """What fighters get back as a round starts."""
        return []

    def pinned(self, fighter: F) -> str | None:
        """Why the fighter cannot move."""
        return None

    def provoked(self, state: State, mover: F, here: Cell, there: Cell | None) -> list[Event]:
        """The `Request` that a step from `here` draws before it is taken. `there` is None off the map."""
        return []

    def displaced(self, state: State, fighter: F) -> list[Event]:
        """What ends because the fighter leaves its cell."""
        return []

    @abstractmethod
    def threatens(self, state: State, fighter: F) -> frozenset[Cell]:
        """The cells within its melee reach, its own included."""

    @abstractmethod
    def harmless(self, state: State, fighter: F, enemy: F) -> Cause | None:
        """Why the fighter could never damage this enemy, or None if it could."""


Game = Game
