"""The protocol between the engine and a rule set. docs/extending.md builds a game on it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic

from fistful.sim.grid import Cell
from fistful.sim.mechanics.dialect import Dialect
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Cause, Event
from fistful.sim.model.sheet import BaseRules, BaseSheet
from fistful.sim.model.state import BaseFighter, F, R, State, Status
from fistful.sim.model.views import AttackOdds, Card, Form, Preview, RollOdds, Section
from fistful.sim.rules.combat import Combat
from fistful.sim.rules.lab_hooks import DuelModel, Workshop
from fistful.sim.rules.play import InPlay
from fistful.sim.rules.playbook import Playbook
from fistful.sim.util.errors import FistfulError

Decider = Callable[[Any, Any, Dice], list[Event]]
"""Checks a command against a state, draws dice and returns events. It changes nothing."""

Fault = tuple[tuple[str, ...], str]
"""The keys that lead from a fighter to a fault in its sheet, and a message."""


class Game(ABC, Generic[F, R]):
    """The engine owns turns, movement, endings and the GM's powers. A game adds the rest.

    Only the abstract methods are required. The others default to a game without that feature.
    """

    name: ClassVar[str]
    """The value of `ruleset:`."""
    title: ClassVar[str]
    fight_notice: ClassVar[str] = ""
    """Shown wherever a user meets one of its fights."""
    round_seconds: ClassVar[int] = 0

    rules_type: ClassVar[type[BaseRules]] = BaseRules
    sheet_type: ClassVar[type[BaseSheet]] = BaseSheet
    fighter_type: ClassVar[type[BaseFighter]] = BaseFighter
    libraries: ClassVar[Mapping[str, type]] = {}
    """Top-level sections of named records, such as `weapons`."""
    builtin: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Records that a section has without defining them."""
    deciders: ClassVar[Mapping[type[Command], Decider | InPlay]]
    events: ClassVar[Sequence[type[Event]]]
    dialect: ClassVar[Dialect | None] = None
    """The names that it lends to a designer's own mechanics. None: it has no such mechanics."""
    outcome_fields: ClassVar[tuple[str, ...]] = ()
    """Attributes that a fighter's outcome has besides team, status, at, hp and hp_left."""

    # Setting up

    @abstractmethod
    def enlist(self, sheet: Any, rules: R) -> F:
        """A fighter at the start of a fight, standing at its sheet's cell, with every derived number."""

    def enlist_all(self, sheets: Sequence[Any], rules: R) -> list[F]:
        return [self.enlist(sheet, rules) for sheet in sheets]

    def carry_over(self, veteran: F, sheet: Any, rules: R) -> F:
        """The fighter that `sheet` gives, in the condition that `veteran` is in after the last fight."""
        return self.enlist(sheet, rules)

    def current_sheet(self, fighter: F) -> BaseSheet:
        """The sheet that would start a fighter in its present condition."""
        return fighter.sheet

    def fallen(self, fighter: F) -> Status:
        """The status of a fighter with no HP left."""
        return Status.DOWN

    def faults(self, sheet: Any, rules: R) -> Iterator[Fault]:
        """Why a sheet cannot be played, beyond what the bounds of its keys say."""
        return iter(())

    def usable(self, sheet: Any) -> list[str]:
        """What a script's `with` can name. If there is nothing, a bad name is found when it is played."""
        return []

    def doubts(self, state: State[F, R], fighter: F) -> Iterator[Fault]:
        """Likely mistakes on a sheet that can be played."""
        return iter(())

    # Turns and movement

    def precedence(self, fighter: F) -> tuple[int, ...]:
        """Higher goes first, and ties are rolled off. Rolled initiative replaces the first number."""
        return (fighter.initiative,)

    def roll_initiative(
        self, state: State[F, R], round: int, dice: Dice
    ) -> tuple[list[Event], dict[str, int]] | None:
        """The coming round's rolls and each fighter's score, or None to keep the order."""
        return None

    def refresh(self, state: State[F, R]) -> list[Event]:
        """What fighters get back as a round starts."""
        return []

    def pinned(self, fighter: F) -> str | None:
        """Why the fighter cannot move."""
        return None

    def provoked(self, state: State[F, R], mover: F, here: Cell, there: Cell | None) -> list[Event]:
        """The `Request` that a step from `here` draws before it is taken. `there` is None off the map."""
        return []

    def displaced(self, state: State[F, R], fighter: F) -> list[Event]:
        """What ends because the fighter leaves its cell."""
        return []

    @abstractmethod
    def threatens(self, state: State[F, R], fighter: F) -> frozenset[Cell]:
        """The cells within its melee reach, its own included."""

    @abstractmethod
    def harmless(self, state: State[F, R], fighter: F, enemy: F) -> Cause | None:
        """Why the fighter could never damage this enemy, or None if it could."""

    @property
    def combat(self) -> Combat[F, R] | None:
        """How it hurts, heals and rolls for a designer's mechanics. A game with a `dialect` has one."""
        return None

    # Bots

    @property
    @abstractmethod
    def playbook(self) -> Playbook[F, R]: ...

    # Screens

    @abstractmethod
    def forms(self, state: State[F, R], fighter: F) -> list[Form]:
        """Its actions on its turn, besides moving, fleeing and ending the turn."""

    def replies(self, state: State[F, R]) -> list[Form]:
        """The answers to `state.pending`, a form for each."""
        return []

    def downtime_forms(self, state: State[F, R], fighter: F) -> list[Form]:
        """Its actions at camp or in a scene."""
        return []

    def downtime_notes(self, state: State[F, R], fighter: F) -> list[str]:
        """What matters about it at camp or in a scene, such as whether it may be treated today."""
        return []

    def gm_forms(self, state: State[F, R], fighter: F) -> list[Form]:
        """The GM's ways to change its numbers."""
        return []

    def preview(self, state: State[F, R], command: Command) -> Preview | None:
        """The odds of a legal command that rolls dice."""
        return None

    def card(self, fighter: F) -> Card:
        lost = fighter.hp - fighter.hp_left
        return Card(("X" * lost + "." * fighter.hp_left,), (("HP", f"{fighter.hp_left}/{fighter.hp}"),))

    def card_in(self, state: State[F, R], fighter: F) -> Card:
        """Its card, with the numbers that a designer's mechanics put in force."""
        return self.card(fighter)

    def sections(self, state: State[F, R], fighter: F) -> list[Section]:
        """Its full sheet, for people."""
        return []

    def sheet_fields(self, state: State[F, R], fighter: F) -> dict[str, Any]:
        """Its derived numbers, for `show --json`."""
        return {"hp": fighter.hp, "initiative": fighter.initiative}

    # Dice and odds

    def roll(
        self, rules: R, pool: int, tn: str | None, advantage: int, dice: Dice
    ) -> tuple[list[Event], dict[str, Any]]:
        """One test outside any fight: its events, and the fields of `roll --json`."""
        raise FistfulError(f"{self.title} has no stand-alone roll")

    def roll_odds(self, rules: R, pool: int, tn: str | None, advantage: int) -> RollOdds:
        raise FistfulError(f"{self.title} has no exact odds for a roll")

    def attack_names(self, fighter: F) -> list[str]:
        """What it can attack with, in the order listed."""
        return []

    def attack_odds(
        self,
        state: State[F, R],
        attacker: F,
        target: F,
        using: str | None = None,
        defence: str | None = None,
        nonlethal: bool = False,
    ) -> AttackOdds:
        """One attack as if in reach and in the open. Defaults: the first listed, and the best defence."""
        raise FistfulError(f"{self.title} has no exact odds for an attack")

    # The lab. Its modules are imported on demand, to keep them out of the start-up of `run`.

    def duel_model(self) -> DuelModel[F, R] | None:
        """What `odds duel` and `matrix` need to solve a duel exactly."""
        return None

    def workshop(self) -> Workshop[F, R]:
        """What `worth` and `matrix` may alter on a sheet."""
        return Workshop()


AnyGame = Game[Any, Any]
