"""The decisions that every game shares. A command's keys are also its keys in a script."""

from typing import Any, ClassVar

from attrs import field

from fistful.sim.grid import Cell
from fistful.sim.model.sheet import Control
from fistful.sim.util import limits
from fistful.sim.util.classes import Record
from fistful.sim.util.keys import key, number, optional, signed


class Command(Record):
    asks: ClassVar[bool] = False
    """Whether it can lead to choices. A script's step then takes `defence`, `defence_mp` and `choose`."""


def words() -> Any:
    return optional("What is said.", "")


def actor() -> Any:
    return optional("The fighter who acts. Left out: whoever has the turn.", "")


class Move(Command):
    """Move along the cheapest path."""

    who: str = actor()
    to: Cell = field(kw_only=True, metadata=key("The cell to end in."))


class Flee(Command):
    """Leave the fight from a cell on the map's edge."""

    who: str = actor()


class EndTurn(Command):
    """End the turn. `passed` marks a turn that a script skipped."""

    who: str = actor()
    passed: bool = False


def bought_dice() -> Any:
    return number(0, "MP spent on extra dice, 1 each.")


def target(help: str) -> Any:
    return optional(help, "")


class Attack(Command):
    """Attack with a weapon."""

    asks = True
    who: str = actor()
    target: str = target("Who is attacked.")
    using: str | None = optional("The weapon. Left out: the first that reaches.", spelling="with")
    nonlethal: bool = optional("Whether the damage is non-lethal.", False)
    mp: int = bought_dice()


class Sprint(Command):
    """Spend 1 AP on more movement."""

    who: str = actor()


class Defend(Command):
    """Answer an attack. With no `defence`, take the game's default."""

    who: str = actor()
    defence: str | None = optional("The defence. Left out: the game's default, such as the largest.")
    mp: int = number(0, "MP that the defender spends on extra dice.", spelling="defence_mp")


class Choose(Command):
    """Make the choice that an attack waits for."""

    who: str = actor()
    option: str | None = optional("An option, a number, or yes or no. Left out: the game's default.")


class NextFight(Command):
    """Take the party on to the next fight of a run."""


class DropScript(Command):
    """Set aside what is left of the scenario's script."""


class Describe(Command):
    """The GM sets the scene."""

    text: str = words()


class Declare(Command):
    """A player says what their character tries."""

    who: str = actor()
    text: str = words()


class Narrate(Command):
    """The GM tells what comes of it."""

    text: str = words()
    consequence: str = optional("What a failure costs.", "")
    who: str = optional("The fighter who tells it. Left out: the GM.", "")


class Note(Command):
    """The GM writes a note."""

    text: str = words()


class HandOver(Command):
    """Give a fighter to a bot or to a person."""

    who: str = actor()
    control: Control = optional("Who plays it from now on.", Control.BOT)


class RealDice(Command):
    """Say whose dice are rolled at the table from now on. Only the app asks for them."""

    rollers: tuple[str, ...] = optional("The fighters whose dice are typed in.", ())
    everyone: bool = optional("Whether all are, and those of whoever joins later.", False)


class AddFighter(Command, kw_only=True):
    """The GM brings in a fresh fighter."""

    like: str = field(metadata=key("The template or fighter whose sheet it has."))
    name: str = optional("Its name. Left out: a numbered one.", "")
    team: str = optional("Its side. Left out: the one on the sheet.", "")
    at: Cell = field(metadata=key("Its cell."))
    hidden: bool | None = optional("Whether it comes hidden. Left out: as on the sheet.")


class RemoveFighter(Command):
    """The GM takes a fighter out of play."""

    who: str = actor()


class Place(Command):
    """The GM puts a fighter in any free cell."""

    who: str = actor()
    to: Cell = field(kw_only=True, metadata=key("Its new cell."))


class Reorder(Command):
    """The GM moves a fighter in the turn order."""

    who: str = actor()
    position: int = number(1, "Its new place, from 1.", low=1, high=limits.FIGHTERS)


class Grant(Command):
    """The GM gives a named bonus or penalty."""

    who: str = actor()
    name: str = optional("What the story calls it.", "bonus")
    value: int = signed("What it adds to a roll.")
    rounds: int = number(0, "Rounds it lasts, this one included. 0: the next roll.", high=limits.ROUNDS)


class Act(Command):
    """Take an action of the designer's own."""

    kind = "action"
    asks = True
    who: str = actor()
    using: str = optional("The action.", "", spelling="with")
    target: str = optional("Whom it is aimed at, or a cell such as D4.", "", names="aim")
    weapon: str | None = optional("The weapon. Left out: the first that reaches.")
    nonlethal: bool = optional("Whether a weapon's damage is non-lethal.", False)
    mp: int = bought_dice()


def _several() -> Any:
    return optional("One fighter, or a list. Left out: whoever has the turn.", ())


class Hurt(Command):
    """The GM deals damage, which no armour or modifier changes."""

    who: tuple[str, ...] = _several()
    amount: int = number(1, "The damage to each.", low=1, high=4 * limits.NUMBER)
    nonlethal: bool = optional("Whether it is non-lethal.", False)
    track: str | None = optional("The track. Left out: the first.", names="tracks")


class Heal(Command):
    """The GM takes damage away, lethal first."""

    who: tuple[str, ...] = _several()
    amount: int = number(1, "The HP that each regains.", low=1, high=4 * limits.NUMBER)
    track: str | None = optional("The track. Left out: the first.", names="tracks")


class Adjust(Command):
    """The GM sets a fighter's numbers. Those left out stay."""

    who: str = actor()
    lethal: int | None = number(None, "Its lethal damage.", high=4 * limits.NUMBER)
    nonlethal: int | None = number(None, "Its non-lethal damage.", high=4 * limits.NUMBER)
    ap: int | None = number(None, "The AP it has left.", high=100)
    mp: int | None = number(None, "The MP it has left.", high=3 * limits.NUMBER)
    hp_left: int | None = number(None, "The HP it has left, in place of its damage.", high=4 * limits.NUMBER)


class Impair(Command):
    """The GM gives ability damage, or takes it away with negative points."""

    who: str = actor()
    stat: str = optional("The attribute.", "strength")
    points: int = number(1, "The points lost.", low=-limits.NUMBER)


class Apply(Command):
    """The GM applies a condition."""

    who: tuple[str, ...] = _several()
    using: str = optional("The condition.", "", spelling="with", names="conditions")
    stacks: int = number(1, "The stacks added.", low=1)
    lasts: str | None = optional("How long, such as 2 turns. Left out: its own time.")


class Remove(Command):
    """The GM removes a condition."""

    who: tuple[str, ...] = _several()
    using: str = optional("The condition.", "", spelling="with", names="conditions")


class Amend(Command):
    """The GM changes a sheet. Wounds stay."""

    who: str = actor()
    changes: str = optional(
        "Paths and their values: {skills.swords: 5}.", "", spelling="set", names="changes"
    )
    """A YAML mapping on one line."""


class Paint(Command, kw_only=True):
    """The GM changes the ground."""

    at: tuple[Cell, ...] = field(metadata=key("A cell, a list of them, or an area such as B2:D4."))
    terrain: str = field(metadata=key("What it becomes.", names="terrain"))


class Include(Command):
    """The GM brings in a library. Whatever the scenario defines itself stays as it is."""

    library: str = optional("What the story calls it.", "a library")
    definitions: str = optional("Its sections, as the text of a JSON object.", "{}")


class Hide(Command):
    """The GM takes fighters out of the players' views."""

    who: tuple[str, ...] = _several()


class Reveal(Command):
    """The GM lets the players see fighters that were hidden."""

    who: tuple[str, ...] = _several()
