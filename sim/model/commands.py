"""The decisions that every game shares. A command's keys are also its keys in a script."""

from typing import Any, ClassVar

from attrs import field, frozen

from fistful.sim.grid import Cell
from fistful.sim.model.sheet import Control
from fistful.sim.util import limits
from fistful.sim.util.keys import key, number, signed
from fistful.sim.util.record import Record


class Command(Record):
    __slots__ = ()

    answered_by: ClassVar[type["Command"] | None] = None
    """The command that may have to answer this one. A script step takes its keys too, except `who`."""


def actor() -> Any:
    return field(default="", metadata=key("The fighter who acts. Left out: whoever has the turn."))


def words() -> Any:
    return field(default="", metadata=key("What is said."))


@frozen
class Move(Command):
    """Move along the cheapest path."""

    who: str = actor()
    to: Cell = field(kw_only=True, metadata=key("The cell to end in."))


@frozen
class Flee(Command):
    """Leave the fight from a cell on the map's edge."""

    who: str = actor()


@frozen
class EndTurn(Command):
    """End the turn. `passed` marks a turn that a script skipped."""

    who: str = actor()
    passed: bool = False


@frozen
class NextFight(Command):
    """Take the party on to the next fight of a run."""


@frozen
class DropScript(Command):
    """Set aside what is left of the scenario's script."""


@frozen
class Describe(Command):
    """The GM sets the scene."""

    text: str = words()


@frozen
class Declare(Command):
    """A player says what their character tries."""

    who: str = actor()
    text: str = words()


@frozen
class Narrate(Command):
    """The GM tells what comes of it."""

    text: str = words()
    consequence: str = field(default="", metadata=key("What a failure costs."))
    who: str = field(default="", metadata=key("The fighter who tells it. Left out: the GM."))


@frozen
class Note(Command):
    """The GM writes a note."""

    text: str = words()


@frozen
class HandOver(Command):
    """Give a fighter to a bot or to a person."""

    who: str = actor()
    control: Control = field(default=Control.BOT, metadata=key("Who plays it from now on."))


@frozen
class RealDice(Command):
    """Say whose dice are rolled at the table from now on. Only the app asks for them."""

    rollers: tuple[str, ...] = field(default=(), metadata=key("The fighters whose dice are typed in."))
    everyone: bool = field(default=False, metadata=key("Whether all are, and those of whoever joins later."))


@frozen(kw_only=True)
class AddFighter(Command):
    """The GM brings in a fresh fighter."""

    like: str = field(metadata=key("The template or fighter whose sheet it has."))
    name: str = field(default="", metadata=key("Its name. Left out: a numbered one."))
    team: str = field(default="", metadata=key("Its side. Left out: the one on the sheet."))
    at: Cell = field(metadata=key("Its cell."))


@frozen
class RemoveFighter(Command):
    """The GM takes a fighter out of play."""

    who: str = actor()


@frozen
class Place(Command):
    """The GM puts a fighter in any free cell."""

    who: str = actor()
    to: Cell = field(kw_only=True, metadata=key("Its new cell."))


@frozen
class Reorder(Command):
    """The GM moves a fighter in the turn order."""

    who: str = actor()
    position: int = number(1, "Its new place, from 1.", low=1, high=limits.FIGHTERS)


@frozen
class Grant(Command):
    """The GM gives a named bonus or penalty."""

    who: str = actor()
    name: str = field(default="bonus", metadata=key("What the story calls it."))
    value: int = signed("What it adds to a roll.")
    rounds: int = number(0, "Rounds it lasts, this one included. 0: the next roll.", high=limits.ROUNDS)
