"""The parts of a game that screens, odds and `validate` use. Nearly all of each is optional."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, NoReturn, Protocol

from attrs import frozen

from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event
from fistful.sim.model.state import F, Fighter, R, State
from fistful.sim.model.views import AttackOdds, Card, Form, Preview, RollOdds, Section
from fistful.sim.rules.lab_hooks import DuelModel
from fistful.sim.util.errors import FistfulError

Fault = tuple[tuple[str, ...], str]
"""The keys that lead from a fighter to a fault in its sheet, and a message."""


class _Carder(Protocol):
    def __call__(self, fighter: Any, state: Any = None) -> Card: ...


class _AttackOdds(Protocol):
    def __call__(
        self,
        state: Any,
        attacker: Any,
        target: Any,
        /,
        using: str | None = None,
        defence: str | None = None,
        nonlethal: bool = False,
    ) -> AttackOdds: ...


def _none(*_: Any) -> list[Any]:
    return []


def _plain_card(fighter: Fighter, state: Any = None) -> Card:
    lost = fighter.hp - fighter.hp_left
    return Card(("X" * lost + "." * fighter.hp_left,), (("HP", f"{fighter.hp_left}/{fighter.hp}"),))


def _lacking(what: str) -> Callable[..., Any]:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise FistfulError(f"this game has no {what}")

    return refuse


@frozen(kw_only=True)
class Display(Generic[F, R]):
    """What a game tells the screens, so that no screen knows which game it is showing."""

    forms: Callable[[State, F], list[Form]]
    """A fighter's actions on its turn, besides moving, fleeing, ending the turn, and a designer's own."""
    replies: Callable[[State], list[Form]] = _none
    """The answers to `state.pending`, a form for each."""
    downtime_forms: Callable[[State, F], list[Form]] = _none
    """Its actions at camp or in a scene."""
    downtime_notes: Callable[[State, F], list[str]] = _none
    """What matters about it there, such as whether it may be treated today."""
    gm_forms: Callable[[State, F], list[Form]] = _none
    """The GM's ways to change its numbers."""
    preview: Callable[[State, Command], Preview | None] = lambda state, command: None
    """The odds of a legal command that rolls dice."""
    card: _Carder = _plain_card
    """It at a glance. Given the state too, that has the numbers that a designer's mechanics put in force."""
    sections: Callable[[State, F], list[Section]] = _none
    """Its full sheet, for people."""
    sheet_fields: Callable[[State, F], dict[str, Any]] = lambda _, f: {
        "hp": f.hp,
        "initiative": f.initiative,
    }
    """Its derived numbers, for `show --json`."""


@frozen(kw_only=True)
class Odds(Generic[F, R]):
    """Rolls outside a fight, and exact odds."""

    roll: Callable[[R, int, str | None, int, Dice], tuple[list[Event], dict[str, Any]]] = _lacking(
        "stand-alone roll"
    )
    """From a pool, a TN and an advantage: one test's events, and the fields of `roll --json`."""
    roll_odds: Callable[[R, int, str | None, int], RollOdds] = _lacking("exact odds for a roll")
    attack_names: Callable[[F], list[str]] = _none
    """What a fighter can attack with, in the order listed."""
    attack_spans: Callable[[State, F], dict[str, tuple[int, int]]] = lambda state, fighter: {}
    """The nearest and the farthest that each of those reaches."""
    attack_odds: _AttackOdds = _lacking("exact odds for an attack")
    """One attack as if in reach and in the open. By default: the first listed, and the largest defence."""
    duel_model: Callable[[], DuelModel[F, R] | None] = lambda: None
    """Imports what `odds duel` and `matrix` need, which keeps that out of the start-up of `run`."""


@frozen(kw_only=True)
class Proofing(Generic[F, R]):
    """What is wrong with a sheet."""

    faults: Callable[[Any, R], Iterable[Fault]] = _none
    """Why it cannot be played, beyond what the bounds of its keys say."""
    doubts: Callable[[State, F], Iterable[Fault]] = _none
    """Likely mistakes on one that can be played."""
    usable: Callable[[Any], list[str]] = _none
    """What a script's `with` can name. If there is nothing, a bad name is found when it is played."""
