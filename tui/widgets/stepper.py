"""A one-line control that steps through choices or numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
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


class Stepper(Widget, can_focus=True):
    """Choices go round in a ring. A `range` of numbers stops at its ends, and can be typed.

    A number typed with a sign is a change, unless the range has negative numbers of its own.
    """

    BINDINGS = bindings({"← →": "step({})", "Space": "step(1)"})
    ALLOW_SELECT = False

    @dataclass
    class Changed(Message):
        name: str | None

    def __init__(
        self, choices: Sequence[Any], value: Any, *, name: str | None = None, id: str | None = None
    ) -> None:
        super().__init__(name=name, id=id)
        self.choices = choices
        self._index = choices.index(value) if value in choices else 0
        self._typed = ""
        self._base = 0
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
        ring, self._typed = self.ring, ""
        index = ring.index(self.value) + by if self.value in ring else 0
        if not isinstance(ring, range) or 0 <= index < len(ring):
            self.value = ring[index % len(ring)]

    @property
    def _is_change(self) -> bool:
        return self._typed[:1] in ("+", "-") and self.choices[0] >= 0

    def on_key(self, event: events.Key) -> None:
        char, choices = event.character or "", self.choices
        if not isinstance(choices, range) or not (event.key == "backspace" or char in tuple("+-0123456789")):
            return
        event.stop()
        if char in ("+", "-"):
            self._base, self._typed = self._base if self._is_change else self.value, char
        elif event.key == "backspace" and self._is_change:
            self._typed, self.value = self._typed[:-1], self._base
            if not self._typed:
                self.refresh()
                return
        elif event.key == "backspace":
            self._typed = str(self.value)[:-1]
        elif self._is_change or int(self._typed + char) in choices:
            self._typed = (self._typed + char)[:8]
        else:
            self._typed = char
        number = int(self._typed) if self._typed.strip("+-") else 0
        self.value = clamp(self._base + number, choices[0], choices[-1]) if self._is_change else number
        self.refresh()

    def on_blur(self) -> None:
        self._typed = ""

    def on_click(self, event: events.Click) -> None:
        self.action_step(-1 if event.x < 2 else 1)

    def render(self) -> Text:
        choices = self.choices
        if self._is_change:
            note = f"{self._base} {self._typed[0]} {self._typed[1:]}"
        elif isinstance(choices, range):
            note = f"{choices[0]} to {choices[-1]}"
        elif isinstance(self.value, bool) or self.value not in self.ring:
            note = ""
        else:
            note = f"#{self.ring.index(self.value) + 1} of {len(self.ring)}"  # 5/12 would pass for HP
        value = Text(format_value(self.value), "bold")
        value.truncate(max(1, self.size.width - 4), overflow="ellipsis")
        room = self.size.width - 5 - value.cell_len - cell_len(note)
        return Text.assemble(
            "‹ ", value, " ›", (" " * (room + 1) + note if room >= 0 else "", "dim"), no_wrap=True
        )


class ChoiceStepper(Stepper):
    """Typing the start of a choice goes to it, or failing that, the start of one of its words."""

    def on_key(self, event: events.Key) -> None:
        char = (event.character or "").casefold()
        for typed in (self._typed + char, char) if char.isalnum() else ():
            texts = {choice: format_value(choice).casefold() for choice in (*self.ring, *self.choices)}
            found = [choice for choice, text in texts.items() if text.startswith(typed)]
            found += [choice for choice, text in texts.items() if re.search(rf"[\W_]{typed}", text)]
            if found:
                event.stop()
                self._typed, self.value = typed, found[0]
                return
