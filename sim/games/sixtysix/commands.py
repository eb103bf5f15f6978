"""The decisions of 66."""

from typing import Any

from attrs import field, frozen

from fistful.sim.model.commands import Command, actor
from fistful.sim.util.keys import key, number, signed


def _charisma() -> Any:
    return field(default=False, metadata=key("Whether giving up hits takes a Charisma check."))


@frozen
class Check(Command):
    """The GM calls for a check. With no difficulty, the hits are the size of the effect."""

    who: str = actor()
    using: str = field(default="", metadata=key("A proficiency, or one of its moves.", spelling="with"))
    difficulty: int | None = number(None, "The hits needed. Above 6 is supernatural.")
    advantage: int = signed("Added to the hits after rolling.")
    give_up: int = number(0, "Hits given up on purpose.")
    charisma: bool = _charisma()


@frozen
class GiveUp(Command):
    """Give up hits from one's last check, after seeing it."""

    who: str = actor()
    hits: int = number(1, "Hits given up.", low=1)
    charisma: bool = _charisma()


@frozen
class Use(Command):
    """Use an attack move or an effect move."""

    who: str = actor()
    target: str = field(default="", metadata=key("Whom it is used on."))
    using: str | None = field(default=None, metadata=key("The move. Left out: the first.", spelling="with"))
    advantage: int = signed("Added to the hits after rolling.")
    give_up: int = number(0, "Hits given up on purpose.")
    charisma: bool = _charisma()


@frozen
class Adjust(Command):
    """The GM sets a character's HP."""

    who: str = actor()
    hp_left: int = number(0, "The HP it has left.")
