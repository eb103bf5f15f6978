"""The decisions of FistFulla6."""

from enum import StrEnum
from typing import Any

from attrs import field, frozen

from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.goal import parse_goal
from fistful.sim.model.commands import Command, actor
from fistful.sim.util import limits
from fistful.sim.util.durations import parse_duration
from fistful.sim.util.keys import key, number


class Defence(StrEnum):
    DODGE = "dodge"
    BLOCK = "block"
    PARRY = "parry"
    RESIST = "resist"
    """A holder's roll against an escape."""
    NONE = "none"


class Wound(StrEnum):
    LETHAL = "lethal"
    NONLETHAL = "nonlethal"


def _bought() -> Any:
    return number(0, "MP spent on extra dice, 1 each.")


def _target(help: str) -> Any:
    return field(default="", metadata=key(help))


@frozen
class Defend(Command):
    """Answer an attack. With no `defence`, use the largest."""

    who: str = actor()
    defence: Defence | None = field(default=None, metadata=key("The defence. Left out: the largest."))
    mp: int = number(0, "MP that the defender spends on extra dice.", spelling="defence_mp")


@frozen
class Attack(Command):
    """Attack with a weapon."""

    answered_by = Defend
    who: str = actor()
    target: str = _target("Who is attacked.")
    using: str | None = field(
        default=None, metadata=key("The weapon. Left out: the first that reaches.", spelling="with")
    )
    nonlethal: bool = field(default=False, metadata=key("Whether the damage is non-lethal."))
    mp: int = _bought()


@frozen
class Cast(Command):
    """Cast a spell."""

    answered_by = Defend
    who: str = actor()
    target: str = _target("Whom it is cast on.")
    using: str | None = field(default=None, metadata=key("The spell. Left out: the first.", spelling="with"))
    nonlethal: bool = field(default=False, metadata=key("Whether the damage is non-lethal."))
    mp: int = _bought()


@frozen
class Grapple(Command):
    """Step into an enemy's cell and try to hold it."""

    answered_by = Defend
    who: str = actor()
    target: str = _target("Who is grappled.")
    mp: int = _bought()


@frozen
class Escape(Command):
    """Try to break a hold."""

    answered_by = Defend
    who: str = actor()
    target: str = _target("The holder. Left out: the first to take hold.")
    mp: int = _bought()


@frozen
class Release(Command):
    """Let go of a hold."""

    who: str = actor()
    target: str = _target("Who is let go. Left out: whoever is held.")


@frozen
class Sprint(Command):
    """Spend 1 AP on more movement."""

    who: str = actor()


@frozen
class SkillTest(Command):
    """Make a simple or an extended test."""

    kind = "test"
    who: str = actor()
    stat: Stat | None = field(default=None, metadata=key("The attribute rolled."))
    skill: str | None = field(default=None, metadata=key("The skill rolled."))
    tn: str = field(default="1", metadata=key("A TN such as 3, or TN/time: 20/5 minutes.", check=parse_goal))
    name: str = field(default="", metadata=key("What the story and `victory` call it."))
    mp: int = _bought()


@frozen
class FirstAid(Command):
    """Give first aid, between fights."""

    who: str = actor()
    target: str = _target("The patient. Left out: the healer.")
    heal: Wound | None = field(default=None, metadata=key("The damage treated. Left out: lethal, if any."))
    mp: int = _bought()


@frozen
class Medicine(Command):
    """Help a patient's next recovery roll, or restore an attribute, between fights."""

    who: str = actor()
    target: str = _target("The patient. Left out: the healer.")
    heal: Wound | None = field(default=None, metadata=key("The recovery helped. Left out: lethal, if any."))
    restore: Stat | None = field(default=None, metadata=key("The attribute restored, in place of `heal`."))
    mp: int = _bought()


@frozen
class Rest(Command):
    """Everyone rests, between fights."""

    time: str = field(default="1 hour", metadata=key("How long, such as 6 hours.", check=parse_duration))


@frozen
class Adjust(Command):
    """The GM sets a fighter's numbers. Those left out stay."""

    who: str = actor()
    lethal: int | None = number(None, "Its lethal damage.", high=4 * limits.NUMBER)
    nonlethal: int | None = number(None, "Its non-lethal damage.", high=4 * limits.NUMBER)
    ap: int | None = number(None, "The AP it has left.", high=100)
    mp: int | None = number(None, "The MP it has left.", high=3 * limits.NUMBER)


@frozen
class Impair(Command):
    """The GM gives ability damage, or takes it away with negative points."""

    who: str = actor()
    stat: Stat = field(default=Stat.STRENGTH, metadata=key("The attribute."))
    points: int = number(1, "The points lost.", low=-limits.NUMBER)
