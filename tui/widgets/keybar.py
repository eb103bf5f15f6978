"""A line of key hints, each of which is also a button."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.widget import Widget

from fistful.tui.theme import palette_of
from fistful.tui.widgets.text import one_line


class Hint(NamedTuple):
    key: str
    words: str = ""
    action: str = ""
    """The screen's action that a click runs."""
    chosen: bool = False
    note: str = ""
    refused: bool = False


class KeyBar(Widget):
    """It takes another line when the hints do not fit on one. Plain strings are labels between them."""

    DEFAULT_CSS = "KeyBar { height: auto; }"
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._groups: list[list[Hint | str]] = []

    def show(self, *groups: Iterable[Hint | str]) -> None:
        """A line is broken only between groups."""
        if (new := [list(group) for group in groups]) != self._groups:
            self._groups = new
            self.refresh(
                layout=self.lines_at(self.size.width) != self.size.height or self.styles.is_auto_width
            )

    def _text(self, hint: Hint | str) -> Text:
        palette = palette_of(self.app)
        if isinstance(hint, str):
            return Text(one_line(hint), palette.faint)
        words = f"{one_line(hint.words)} " if hint.words else ""
        note = f"({one_line(hint.note)}) " if hint.note else ""
        text = Text.assemble(
            " ", (f"{hint.key} " if hint.key else "", f"bold {palette.gold}"), words, (note, palette.faint)
        )
        if hint.refused:
            text = Text(f" {hint.key} ✗ {words}{note}", palette.faint)
        if hint.chosen:
            text = Text(text.plain, f"bold reverse {palette.gold}")
        return text

    def _lines(self, width: int) -> list[list[tuple[Text, str]]]:
        lines: list[list[tuple[Text, str]]] = [[]]
        for group in self._groups:
            parts = [(self._text(hint), "" if isinstance(hint, str) else hint.action) for hint in group]
            if lines[-1] and sum(text.cell_len for text, _ in lines[-1] + parts) - 1 > width:
                lines.append([])
            lines[-1] += parts
        return lines

    def lines_at(self, width: int) -> int:
        return len(self._lines(width))

    def get_content_width(self, container: object, viewport: object) -> int:
        return sum(self._text(hint).cell_len for group in self._groups for hint in group)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return self.lines_at(width)

    def render(self) -> Text:
        lines = [Text().join(text for text, _ in line) for line in self._lines(self.size.width)]
        for line in lines:
            line.rstrip_end(self.size.width)
            line.truncate(self.size.width, overflow="ellipsis")
        return Text("\n").join(lines)

    def places(self) -> dict[tuple[int, int], str]:
        """The action under each terminal cell, measured from the widget's corner."""
        found: dict[tuple[int, int], str] = {}
        left, top = self.gutter.top_left
        for y, line in enumerate(self._lines(self.size.width)):
            actions = (action for text, action in line for _ in range(text.cell_len))
            found |= {(left + x, top + y): action for x, action in enumerate(actions) if action}
        return found

    async def on_click(self, event: events.Click) -> None:
        if action := self.places().get((event.x, event.y)):
            await self.screen.run_action(action)
