"""A part: rules that would turn a game's file into a program, and so are Python that the file switches on."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

from fistful.sim.grid import Cell
from fistful.sim.model.attack_events import Summed
from fistful.sim.model.commands import Command
from fistful.sim.model.events import Event
from fistful.sim.model.sheet import AttackOption, Mode, Sheet, Weapon
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Preview

Namer = Callable[[Any], str | None]
"""Gives the name of what an event's `who` used, if it used anything."""
Decider = Callable[[Any, Any], None]
"""Takes a `Play` and a command, and emits events. It must refuse, if at all, before the first."""
Fault = tuple[tuple[str, ...], str]
"""The keys that lead from a fighter to a fault in its sheet, and a message."""
OfFighter = Callable[[State, Fighter], Iterable[Any]]


class Point(NamedTuple):
    """A number on a sheet that one could add 1 to."""

    label: str
    path: tuple[str, ...]
    """From the sheet to the number, by key, or by the name of an item in a list."""
    unset: int = 0
    """What the number counts as where the sheet leaves it out."""


class LabHooks(NamedTuple):
    """What a part tells the lab of the things that the game's file does not show."""

    uses: Mapping[Any, Namer] = {}
    """Its events that a batch counts as the use of something."""
    points: Callable[[Any], Iterable[Point]] = lambda sheet: ()
    options: Callable[[Any], Iterable[str]] = lambda sheet: ()
    """What a sheet could use in a fight, besides weapons and spells."""
    left_out: Callable[[Any], Iterable[str]] = lambda sheet: ()
    """What a sheet has that `simple` never uses, such as `grapple skill`."""
    armed: Callable[[Any, Weapon, int], Sheet] | None = None
    """If it makes a sheet's weapons: the sheet with only this one, at this level of skill."""
    weapon_word: str = "weapon"


class SupportAction(NamedTuple):
    """Something for a bot to do besides attacking, from within `far` cells of `at`."""

    command: Command
    at: Cell
    far: int
    pursue: bool = False
    """Whether it is worth walking to for more than one turn, and staying by between attempts."""


def _nothing(*_: Any) -> tuple[()]:
    return ()


@frozen(kw_only=True, eq=False)
class GamePart:
    """Every field may be left out."""

    commands: Mapping[type[Command], Decider] = field(factory=dict)
    events: Sequence[type[Event]] = ()
    sheet: type[Sheet] | None = None
    """Keys that it adds to a sheet."""
    weapon: type[Weapon] | None = None
    """If it makes a sheet's weapons itself, their class. It then brings its own attack command."""
    attack_command: Callable[[str, str, str], Command] | None = None
    """That command, from who attacks, whom, and with what."""
    spell_command: Callable[..., Command] | None = None
    """The same for a harmful spell."""
    values: tuple[str, ...] = ()
    """The values that its commands give to the game's steps."""
    options: tuple[AttackOption, ...] = ()
    """Ways to attack that everyone has, such as a grapple."""
    results: Mapping[Mode, Callable[[Fighter, Fighter, bool], Iterable[Event]]] = field(factory=dict)
    """What those do, given the attacker, the target and whether the roll succeeded."""
    shown: Mapping[str, Callable[[Summed, Mapping[str, Any]], Event | None]] = field(factory=dict)
    """Its own events for values that steps show, given those and the other values."""
    displaced: Callable[[Fighter], Iterable[Event]] = _nothing
    """The holds that end because a fighter leaves its cell."""
    fell: Callable[[Fighter], Iterable[Event]] = _nothing
    """The hold that ends because a fighter stops standing."""
    revived: OfFighter = _nothing
    """Copies of those whom a fighter could heal, each as well as it could make them."""
    faults: Callable[[Any], Iterable[Fault]] = _nothing
    usable: Callable[[Any], Iterable[str]] = _nothing
    """What else a script's `with` can name on a sheet."""
    lone_test: type[Any] | None = None
    """Its own kind of `LoneTest`, for `fistful roll` and `fistful odds roll`."""

    forms: OfFighter = _nothing
    """The `Form`s of a fighter's turn."""
    downtime_forms: OfFighter = _nothing
    downtime_notes: OfFighter = _nothing
    card_notes: Callable[[Fighter], Iterable[str]] = _nothing
    sections: OfFighter = _nothing
    sheet_fields: Callable[[Any], Mapping[str, Any]] = lambda sheet: {}
    previews: Mapping[type[Command], Callable[[State, Any], Preview]] = field(factory=dict)
    retold: Mapping[type[Event], Callable[[Any, Event | None], Iterable[Any]]] = field(factory=dict)
    """Its own story lines for events that every game has, given the event and the one before."""

    lab: LabHooks = field(factory=LabHooks)
    support: OfFighter = _nothing
    """The `SupportAction`s that a bot could weigh."""
    camp: Callable[[State], Command | None] = lambda state: None
    """The party's next piece of healing or rest before it goes on."""
    camp_order: int = 0
    """Parts with a lower one come first at camp."""


def hurt_friends(state: State, healer: Fighter) -> list[Fighter]:
    """Those of its side who could be healed, in turn order. A summons is gone when its fight ends."""
    side = (each for each in state.in_turn_order() if each.team == healer.team)
    hurt = (each for each in side if each.status in (UP, Status.DOWN) and each.hp_left < each.hp)
    return [each for each in hurt if not (state.ended and each.summoner)]


def camp_cure(state: State, cures: Callable[[State, Fighter], Iterable[SupportAction]]) -> Command | None:
    """The party's next cure for someone who has lost a tier."""
    healers = (each for each in state.members(state.scenario.party) if each.status is UP and state.ended)
    found: Iterator[Any] = (each.command for healer in healers for each in cures(state, healer))
    return next((command for command in found if state.fighters[command.target].tier), None)
