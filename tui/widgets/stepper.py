"""A one-line control that steps through choices or numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from string import digits
from typing import Any

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import clamp
from textual.message import Message
from textual.widget import Widget

from fistful.sim.scenario.catalogue import format_data
from fistful.tui.widgets.keybar import bindings
from fistful.tui.widgets.text import one_line


def format_value(value: Any) -> str:
    return one_line(format_data(value))


@dataclass
class Typed:
    """What has been typed at a field so far: a number, or the start of a name."""

    text: str = ""
    was: int | None = None
    """What a number was, while a change to it is being typed."""

    def number(self, key: events.Key, now: int, numbers: range) -> int | None:
        """The number after this key, if it is a key for numbers.

        A sign makes it a change, unless the range has negative numbers of its own.
        """
        char, is_change = key.character or "", self.was is not None
        if key.key == "backspace" and not self.text.isalpha():
            self.text = (self.text if is_change else str(now))[:-1]
        elif char in ("+", "-"):
            self.text, self.was = char, self.was if is_change or numbers[0] < 0 else now
        elif char in tuple(digits):
            goes_on = not self.text.isalpha() and (is_change or int(self.text + char) in numbers)
            self.text = (self.text + char)[:8] if goes_on else char
        else:
            return None
        number = int(self.text) if self.text.strip("+-") else 0
        was, self.was = self.was, self.was if self.text else None
        return number if was is None else clamp(was + number, numbers[0], numbers[-1])

    def name(self, letter: str, names: Sequence[str]) -> int | None:
        """The place of the first name that starts as typed, or else has a word that does."""
        for text, start in product((self.text + letter, letter), ("^", r"[\W_]")):
            for index, name in enumerate(names):
                if re.search(start + re.escape(text), name, re.IGNORECASE):
                    self.text, self.was = text, None
                    return index
        return None


class Stepper(Widget, can_focus=True):
    """Choices go round in a ring. A `range` of numbers stops at its ends, and can be typed."""

    BINDINGS = bindings({"← →": "step({})", "Space": "step(1)"})
    ALLOW_SELECT = False

    @dataclass
    class Changed(Message):
        name: str | None

    def __init__(self, choices: Sequence[Any], value: Any, *, name: str | None = None) -> None:
        super().__init__(name=name)
        self.choices = choices
        self._index = choices.index(value) if value in choices else 0
        self._typed = Typed()
        self.ring: Sequence[Any] = choices
        """The choices that the arrows go through. Any other can still be set."""

    @property
    def value(self) -> Any:
        return self.choices[self._index]

    @value.setter
    def value(self, value: Any) -> None:
        if value in self.choices and value != self.value:
            self._index = self.choices.index(value)
            self.refresh()
            self.post_message(self.Changed(self.name))

    def action_step(self, by: int) -> None:
        ring, self._typed = self.ring, Typed()
        index = ring.index(self.value) + by if self.value in ring else 0
        if not isinstance(ring, range) or 0 <= index < len(ring):
            self.value = ring[index % len(ring)]

    def on_key(self, event: events.Key) -> None:
        numbers = self.choices
        number = self._typed.number(event, self.value, numbers) if isinstance(numbers, range) else None
        if number is not None:
            event.stop()
            self.value = number
            self.refresh()

    def on_blur(self) -> None:
        self._typed = Typed()

    def on_click(self, event: events.Click) -> None:
        self.action_step(-1 if event.x < 2 else 1)

    def render(self) -> Text:
        choices, typed = self.choices, self._typed
        if typed.was is not None:
            note = f"{typed.was} {typed.text[0]} {typed.text[1:]}"
        elif isinstance(choices, range):
            note = f"{choices[0]} to {choices[-1]}"
        elif isinstance(self.value, bool) or self.value not in self.ring:
            note = ""
        else:
            note = f"#{self.ring.index(self.value) + 1} of {len(self.ring)}"  # 5/12 would pass for HP
        value = Text(format_value(self.value), "bold")
        value.truncate(max(1, self.size.width - 4), overflow="ellipsis")
        room = self.size.width - 5 - value.cell_len - cell_len(note)
        aside = " " * (room + 1) + note if room >= 0 else ""
        return Text.assemble("‹ ", value, " ›", (aside, "dim"), no_wrap=True)


class ChoiceStepper(Stepper):
    """Typing the start of a choice goes to it, or failing that, the start of one of its words."""

    def on_key(self, event: events.Key) -> None:
        char, choices = event.character or "", (*self.ring, *self.choices)
        if char.isalnum() and (index := self._typed.name(char, [*map(format_value, choices)])) is not None:
            event.stop()
            self.value = choices[index]
