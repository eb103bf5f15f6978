"""Keys as a person reads them. One `Hint` serves for the binding, the help and the line of keys."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from rich.text import Text
from textual import events, on
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget

from fistful.tui.theme import colours
from fistful.tui.widgets.text import faint, heading, one_line

if TYPE_CHECKING:
    from fistful.tui.app import FistfulApp

Result = TypeVar("Result")
_KEY_NAMES = {"←": "left", "→": "right", "↑": "up", "↓": "down", "^": "ctrl+"}
_KEY_NAMES |= {"Esc": "escape", "Del": "delete", "PgUp": "pageup", "PgDn": "pagedown"}


class Hint(NamedTuple):
    key: str
    words: str = ""
    action: str = ""
    """The screen's action that the key, or a click on the hint, runs."""
    chosen: bool = False
    note: str = ""
    refused: bool = False


def _bound(keys: str, action: str, priority: bool) -> Iterator[Binding]:
    for shown, way in zip(re.split(",? ", keys), cycle((-1, 1)), strict=False):
        name = re.sub(r"[←→↑↓^]|\w+", lambda part: _KEY_NAMES.get(part[0], part[0]), shown)
        yield Binding(name.lower() if name[1:] else name, action.format(way), priority=priority)


def bindings(*tables: Iterable[Hint] | Mapping[str, str], priority: bool = False) -> list[BindingType]:
    """Textual's bindings for some hints, or for a mapping from keys to actions.

    Keys are spelt as they are shown. An action with `{}` takes them in pairs, and is given -1 for the first
    and 1 for the second: `{"Esc q": "dismiss", "↑ ↓": "move({})"}`.
    """
    actions: dict[str, str] = {}
    for table in tables:
        actions |= table if isinstance(table, Mapping) else {hint.key: hint.action for hint in table}
    return [each for keys, action in actions.items() if action for each in _bound(keys, action, priority)]


Hints = Hint | list[Hint | str]
"""One hint, or several that stay on one line. Plain strings are labels between them."""
CLOSE, HELP = Hint("Esc", "Close", "dismiss"), Hint("?", "Help", "help")


def _hint_text(hint: Hint | str) -> Text:
    if isinstance(hint, str):
        return faint(hint)
    key = f"{hint.key} " if hint.key else ""
    words = f"{one_line(hint.words)} " if hint.words else ""
    note = f"({one_line(hint.note)}) " if hint.note else ""
    text = Text.assemble(" ", heading(key), words, faint(note))
    if hint.refused:
        text = faint(f" {hint.key} ✗ {words}{note}")
    if hint.chosen:
        text = Text(text.plain, f"reverse {colours().heading}")
    return Text.assemble(text, meta={"action": hint.action})


class KeyBar(Widget):
    """A line of hints, each of which is also a button. It takes another line when they do not fit on one."""

    DEFAULT_CSS = "KeyBar { height: auto; }"
    ALLOW_SELECT = False

    def __init__(self, *hints: Hints, id: str | None = None) -> None:
        super().__init__(id=id)
        self._hints = hints

    def show(self, *hints: Hints) -> None:
        if hints != self._hints:
            self._hints = hints
            rewrapped = self.lines_at(self.size.width) != self.size.height
            self.refresh(layout=rewrapped or self.styles.is_auto_width)

    @property
    def hints(self) -> list[Hint]:
        return [hint for group in self._groups for hint in group if isinstance(hint, Hint)]

    @property
    def _groups(self) -> list[list[Hint | str]]:
        return [each if isinstance(each, list) else [each] for each in self._hints]

    def _lines(self, width: int) -> list[Text]:
        lines = [Text()]
        for group in self._groups:
            text = Text().join(map(_hint_text, group))
            if lines[-1] and lines[-1].cell_len + text.cell_len - 1 > width:
                lines.append(Text())
            lines[-1].append(text)
        return lines

    def lines_at(self, width: int) -> int:
        return len(self._lines(width))

    def get_content_width(self, container: object, viewport: object) -> int:
        return sum(line.cell_len for line in self._lines(0))

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return self.lines_at(width)

    def render(self) -> Text:
        lines = self._lines(self.size.width)
        for line in lines:
            line.rstrip_end(self.size.width)
            line.truncate(self.size.width, overflow="ellipsis")
        return Text("\n").join(lines)

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.screen.run_action(action)


class HintedScreen(Screen[Result]):
    """A character presses the hint that shows it. Such a key needs no binding, and works while it shows."""

    app: "FistfulApp"

    @on(events.Key)
    async def _press_hint(self, key: events.Key) -> None:
        bars = self.query(KeyBar) if key.is_printable else ()
        for hint in (hint for bar in bars if bar.display for hint in bar.hints):
            if hint.action and hint.key == key.character:
                key.stop()
                await self.run_action(hint.action)
                return
