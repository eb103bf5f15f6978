"""A one-line control that steps through choices or numbers."""

from collections.abc import Sequence
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from fistful.tui.widgets.text import one_line


def _spell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else one_line(value)


class Stepper(Widget, can_focus=True):
    """Choices go round in a ring. A `range` of numbers stops at its ends, and can be typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Previous", show=False),
        Binding("right,space", "step(1)", "Next", show=False),
    ]
    ALLOW_SELECT = False

    class Changed(Message):
        def __init__(self, stepper: "Stepper") -> None:
            super().__init__()
            self.stepper = stepper

        @property
        def control(self) -> "Stepper":
            return self.stepper

    def __init__(
        self, choices: Sequence[Any], value: Any, *, name: str | None = None, id: str | None = None
    ) -> None:
        super().__init__(name=name, id=id)
        self.choices = choices
        self._index = choices.index(value) if value in choices else 0
        self._typed = ""

    @property
    def value(self) -> Any:
        return self.choices[self._index]

    @value.setter
    def value(self, value: Any) -> None:
        if value in self.choices and value != self.value:
            self._index = self.choices.index(value)
            self.refresh()
            self.post_message(self.Changed(self))

    def action_step(self, by: int) -> None:
        index, self._typed = self._index + by, ""
        if not isinstance(self.choices, range) or 0 <= index < len(self.choices):
            self.value = self.choices[index % len(self.choices)]

    def on_key(self, event: events.Key) -> None:
        char = event.character or ""
        if not isinstance(self.choices, range) or not (
            event.key == "backspace" or char in tuple("-0123456789")
        ):
            return
        event.stop()
        if event.key == "backspace":
            self._typed = str(self.value)[:-1]
        elif char == "-" or int(self._typed + char) not in self.choices:
            self._typed = char
        else:
            self._typed += char
        self.value = int(self._typed) if self._typed.strip("-") else 0

    def on_blur(self) -> None:
        self._typed = ""

    def on_click(self, event: events.Click) -> None:
        self.action_step(-1 if event.x < 2 else 1)

    def render(self) -> Text:
        choices = self.choices
        if isinstance(choices, range):
            note = f"{choices[0]} to {choices[-1]}"
        else:
            note = "" if isinstance(self.value, bool) else f"{self._index + 1}/{len(choices)}"
        value = Text(_spell(self.value), "bold")
        value.truncate(max(1, self.size.width - 4), overflow="ellipsis")
        room = self.size.width - 5 - value.cell_len - cell_len(note)
        return Text.assemble(
            "‹ ", value, " ›", (" " * (room + 1) + note if room >= 0 else "", "dim"), no_wrap=True
        )
