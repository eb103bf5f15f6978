"""A line of story: pieces of text, each marked with its meaning so that a screen can colour it."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import singledispatch
from typing import TypeVar

from fistful.sim.model.dice import total
from fistful.sim.model.events import Event, Term
from fistful.sim.rules.game import Game
from fistful.sim.util.classes import frozen


class Ink(StrEnum):
    PLAIN = "plain"
    NAME = "name"
    """A fighter's name, exactly."""
    HEADING = "heading"
    SUCCESS = "success"
    """A die that is a success."""
    ONE = "one"
    """A die that shows 1."""
    FAINT = "faint"
    HARM = "harm"
    HEAL = "heal"
    WARNING = "warning"
    SPEECH = "speech"
    GM = "gm"


Span = tuple[str, Ink]
E = TypeVar("E", bound=Event)


@frozen
class Line:
    parts: tuple[Span, ...]
    depth: int
    """0 for a round, 1 for an action, 2 for its rolls and results."""
    moment: bool
    """Whether it is one that mattered: a wound tier, a fall, a fumble, the end."""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)

    @property
    def names(self) -> list[str]:
        return [text for text, ink in self.parts if ink is Ink.NAME]


def line(*parts: str | Span, depth: int = 1, moment: bool = False) -> Line:
    return Line(tuple((part, Ink.PLAIN) if isinstance(part, str) else part for part in parts), depth, moment)


def detail(*parts: str | Span, moment: bool = False) -> Line:
    """A line under an action: one of its rolls or results."""
    return line(*parts, depth=2, moment=moment)


def name(who: str) -> Span:
    return who, Ink.NAME


def gm_line(*parts: str | Span) -> Line:
    return line(("GM: ", Ink.GM), *parts)


def format_sum(terms: Iterable[Term], *, value_first: bool = False, signed: bool = False) -> str:
    """`swords 4 + dexterity 3 - wounds 2`, or with the value first, `3 + 2 net - 3 edge AV`.

    If `signed`, a first term below 0 is `sum -1`, and not `-sum 1`.
    """
    text = ""
    for term in terms:
        if signed and not text:
            text = f"{term.name} {term.value}".lstrip()
            continue
        words = (str(abs(term.value)), term.name) if value_first else (term.name, str(abs(term.value)))
        sign = (" - " if term.value < 0 else " + ") if text else "-" * (term.value < 0)
        text += sign + " ".join(filter(None, words))
    return text or "nothing"


def working(terms: Sequence[Term], least: int = 0, **how: bool) -> Span:
    """How a number came about, as ` = 3 + 2 net`. `how` is passed to `format_sum`."""
    floor = f" (never below {least})" * (total(terms) < least)
    return f" = {format_sum(terms, **how)}{floor}" if terms else "", Ink.FAINT


@singledispatch
def tell(event: Event) -> Iterable[Line]:
    """The lines that tell an event. Register a function for each event that has something to say."""
    return ()


def tells(kind: type[E], teller: Callable[[E], Line]) -> None:
    """Register an event that is always told in one line."""
    tell.register(kind, lambda event: (teller(event),))


@singledispatch
def tell_worded(event: Event, game: Game) -> Iterable[Line]:
    """The same, for the events whose words depend on the game's file."""
    return tell(event)


def tell_event(event: Event, game: Game, before: Event | None = None) -> list[Line]:
    """Any event's lines. A part of the game may have its own, which can depend on the event `before`."""
    own = game.retold.get(type(event))
    return list(own(event, before) if own else tell_worded(event, game))
