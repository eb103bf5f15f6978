"""What a game tells the screens, so that no screen knows which game it is showing."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from typing import Any

from attrs import field

from fistful.sim.model.commands import Command
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.util.classes import frozen


class Entry(Enum):
    FIGHTER = auto()
    """One of `choices`, which are fighters' names. A screen may let the map pick it."""
    CHOICE = auto()
    FLAG = auto()
    NUMBER = auto()
    TEXT = auto()
    CELL = auto()
    AIM = auto()
    """One of `choices`, which are cells' labels. A screen may let the map pick it."""
    NEW_KEY = auto()
    """A name to add to one of a sheet's mappings, such as `skills`."""


@frozen
class Input:
    """One field of a command that a person fills in."""

    field: str
    label: str
    entry: Entry
    choices: tuple[Any, ...] = ()
    """For FIGHTER and CHOICE. Each reads well as `str(choice)`, except None, which means "neither"."""
    low: int = 0
    high: int = 0
    about: tuple[str, ...] = ()
    """What each of `choices` is, for a list that is long enough to be searched."""


@frozen
class Form:
    """An action on offer. It may be illegal as it stands: `engine.refusal` says why."""

    title: str
    command: Command
    """Holds each input's starting value."""
    inputs: tuple[Input, ...] = ()
    key: str | None = None
    """A letter that suits it."""
    note: str = ""
    """Its cost and its uses left, where the game's rules do not fix them."""
    starts: Mapping[str, Any] = {}
    make: Callable[[Mapping[str, Any]], Command] | None = None
    """For inputs that are not fields of the command: their starting values, and what makes one of them."""
    suit: Callable[[str, Any], Mapping[str, Any]] | None = None
    """Given an input that has changed and its value, the values that others should take."""

    def start(self, field: str) -> Any:
        return self.starts[field] if field in self.starts else getattr(self.command, field)

    def fill(self, values: Mapping[str, Any]) -> Command:
        return self.make(values) if self.make else self.command.but(**values)


@frozen
class Preview:
    """The exact odds of a command that has not been made yet."""

    summary: str
    """One short line, such as `62% to hit, 3.1 damage expected`."""
    details: tuple[str, ...] = ()
    """The pools and sums behind it."""


@frozen
class Card:
    """A fighter at a glance. It shows stored numbers only, so a replay draws it without the rules."""

    track: tuple[str, ...]
    """The damage track, a string for each tier: `X` lethal, `/` non-lethal, `.` an empty box."""
    facts: tuple[tuple[str, str], ...]
    """Labels and values, most important first."""
    notes: tuple[str, ...] = ()
    """Passing conditions, such as `held by bor`."""


@frozen
class Section:
    """Part of a full sheet."""

    title: str
    rows: tuple[tuple[str, str], ...]


@frozen
class AttackOdds:
    hit: float
    damage: Mapping[int, float]
    """Misses count as 0, and nothing is cut to the target's remaining HP."""
    mean_damage: float
    down: float
    actions: int = 1
    """What the attack costs of a turn's actions."""
    conditions: Mapping[str, float] = field(factory=dict)
    """The chance that the target has each condition afterwards."""
    exact: bool = True
    """False if there were too many ways to follow, so that the figures come from sampled dice."""


@frozen
class RollOdds:
    success: float
    mishap: Mapping[str, float]
    successes: Mapping[int, float]
    exact: bool = True


def targets(state: State, actor: Fighter) -> tuple[str, ...]:
    """Everyone else on the map, likeliest first: standing enemies by distance, then the rest."""
    if actor.at is None:
        return ()
    others = [fighter for fighter in state.fighters.values() if fighter.at and fighter is not actor]
    distance = state.board.distance
    others.sort(key=lambda f: (f.team == actor.team, f.status is not UP, distance(actor.cell, f.cell)))
    return tuple(fighter.name for fighter in others)


def neediest_first(healer: Fighter, patients: Iterable[Fighter]) -> tuple[str, ...]:
    """Its own side first, and the most hurt first."""
    return tuple(f.name for f in sorted(patients, key=lambda f: (f.team != healer.team, f.hp_left - f.hp)))
