"""The scenario's text."""

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from fistful.sim.util.words import printable
from fistful.tui.theme import DARK, LIGHT, Palette, blend, colours

WRAP_FROM = 60
"""In a narrower pane, wrapping would break up nearly every line and hide the indentation."""


def _theme(palette: Palette) -> TextAreaTheme:
    colours = {
        "yaml.field": palette.teams[0],
        "comment": palette.faint,
        "number": palette.warning,
        "boolean": palette.gm,
        "constant.builtin": palette.gm,
        "type": palette.gm,
        "punctuation.special": palette.gm,
        "punctuation.bracket": palette.faint,
        "punctuation.delimiter": palette.faint,
    }
    return TextAreaTheme(
        name=palette.paper,
        gutter_style=Style(color=blend(palette.faint, palette.paper, 0.3)),
        cursor_style=Style(color=palette.gold, bgcolor=palette.paper, reverse=True),
        cursor_line_gutter_style=Style(color=palette.gold, bold=True),
        selection_style=Style(bgcolor=blend(palette.paper, palette.reach, 0.4)),
        syntax_styles={name: Style(color=colour) for name, colour in colours.items()},
    )


def _in_common(one: str, other: str) -> int:
    """How many characters two texts start with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


class SourceEditor(TextArea):
    """Its undo history is the editor's only one, since every change is a change to the text."""

    def __init__(self, text: str) -> None:
        super().__init__(text, language="yaml", soft_wrap=False, show_line_numbers=True, max_checkpoints=1000)
        self.indent_width, self.cursor_blink = 2, False
        self._faulty: frozenset[int] = frozenset()
        for palette in (DARK, LIGHT):
            self.register_theme(_theme(palette))

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._match_theme)
        self._match_theme()

    def on_resize(self) -> None:
        self.soft_wrap = self.outer_size.width >= WRAP_FROM

    def _match_theme(self, _: object = None) -> None:
        self.theme = colours().paper

    def become(self, text: str, *, amend: bool = False) -> None:
        """Make the smallest edit that gives `text`, as one step to undo. `amend` joins it to the last."""
        if amend:
            self.undo()
        old = self.text
        head = _in_common(old, text)
        tail = _in_common(old[head:][::-1], text[head:][::-1])
        start, end = (self._location(old, index) for index in (head, len(old) - tail))
        self.history.checkpoint()
        self.replace(text[head : len(text) - tail], start, end)
        self.history.checkpoint()
        self.go_to(start[0] + 1)

    def paste(self, text: str) -> None:
        """As one step to undo."""
        self.history.checkpoint()
        self.replace(text, *self.selection, maintain_selection_offset=False)
        self.history.checkpoint()

    def _location(self, text: str, index: int) -> tuple[int, int]:
        return text.count("\n", 0, index), index - text.rfind("\n", 0, index) - 1

    def go_to(self, line: int) -> None:
        """Put the cursor on the first word of a line, counted from 1."""
        row = min(line, self.document.line_count) - 1
        words = self.document[row]
        self.scroll_to(x=0, animate=False, immediate=True)
        self.move_cursor((row, len(words) - len(words.lstrip())))
        y = self.wrapped_document.location_to_offset((row, 0)).y
        self.scroll_to_region(Region(0, max(0, y - 3), 1, 7), animate=False, x_axis=False)

    def mark(self, lines: frozenset[int]) -> None:
        """Underline the lines that have problems."""
        if lines != self._faulty:
            self._faulty = lines
            self.notify_style_update()
            self.refresh()

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.plain = printable(line.plain)  # a paste can hold control codes
        if line_index + 1 in self._faulty:
            harm = blend(colours().paper, colours().harm, 0.25)
            line.stylize(Style(bgcolor=harm, underline=True), len(line) - len(line.plain.lstrip()))
        return line

    def on_key(self, event: events.Key) -> None:
        """A new line starts with the indent that YAML will want there."""
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            row, column = min(self.selection)
            before = self.document[row][:column]
            opens = before.partition(" #")[0].rstrip().endswith((":", ": |"))
            indent = len(before) - len(before.lstrip(" ")) + 2 * opens
            self.replace("\n" + " " * indent, *self.selection, maintain_selection_offset=False)
