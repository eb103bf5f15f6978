"""The scenario's text: editing it, and saving it so that neither it nor the file is lost."""

from pathlib import Path

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from fistful.sim.scenario.bundled import FOLDER, bundled_file
from fistful.sim.scenario.yaml_edit.draft import Draft, Spare
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import printable
from fistful.tui.theme import DARK, LIGHT, Palette, blend, colours
from fistful.tui.widgets.dialogs import ask_for_path, lettered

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
        before = old[:head].split("\n"), old[: len(old) - tail].split("\n")
        start, end = ((len(lines) - 1, len(lines[-1])) for lines in before)
        self.history.checkpoint()
        self.replace(text[head : len(text) - tail], start, end)
        self.history.checkpoint()
        self.go_to(start[0] + 1)

    def paste(self, text: str) -> None:
        """As one step to undo."""
        self.history.checkpoint()
        self.replace(text, *self.selection, maintain_selection_offset=False)
        self.history.checkpoint()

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


class Document:
    """A draft and the widget that edits it. Call the methods that ask questions from a worker."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.draft = Draft(path, encoding)
        if self.draft.is_new and not path.suffix and (bundled := bundled_file(str(path))):
            self.draft = Draft(bundled)
        self.source = SourceEditor(self.draft.veiled(self.draft.saved))
        self._kept = self.draft.saved
        """The text that a crash would not lose."""

    @property
    def path(self) -> Path:
        return self.draft.path

    @property
    def text(self) -> str:
        return self.draft.unveiled(self.source.text)

    @property
    def is_edited(self) -> bool:
        return self.text != self.draft.saved

    @property
    def is_bundled(self) -> bool:
        """Such a file belongs to the installed package, so only a copy of it is saved."""
        return self.path.absolute().parent == FOLDER and not self.draft.is_new

    @property
    def status(self) -> str:
        if self.is_edited or self.draft.is_new or self.draft.code_page:
            return "not saved"
        return "bundled" if self.is_bundled else "saved"

    def reload(self) -> None:
        self.draft, row = Draft(self.path, self.draft.code_page), self.source.cursor_location[0]
        self.source.become(self.draft.veiled(self.draft.saved))
        self.source.go_to(row + 1)

    def keep_spare(self) -> None:
        """Bring the spare copy up to date. It may raise a `FistfulError`."""
        if self.text != self._kept:
            self._kept = self.text
            if self.is_edited:
                Spare(self.path).keep(self.text)
            else:
                Spare(self.path).drop()

    def offer_spare(self) -> None:
        """Ask about the edits that were left unsaved last time. They are only dropped when that is chosen."""
        spare = Spare(self.path)
        if (found := spare.read()) is None or found[0] == self.text:
            return

        def answered(choice: str | None) -> None:
            self.source.become(self.draft.veiled(found[0]))
            if choice != "r":
                self.source.undo()
                self.source.app.notify("Ctrl+Y brings the draft back, until you change something.")
            if choice == "o":
                spare.drop()

        title = f"There are unsaved edits from {found[1]:%d %b %H:%M}"
        menu = lettered(title, r="Restore the draft", o="Open the file as it was saved")
        self.source.app.push_screen(menu, answered)

    def _write(self, path: Path | None = None) -> None:
        recoded, spare = " as UTF-8" if self.draft.code_page else "", Spare(self.path)
        self.draft.save(self.text, path)
        spare.drop()
        self._kept = self.text
        self.source.app.notify(printable(f"Saved {self.path}{recoded}"), markup=False, timeout=2)

    async def save_as(self) -> bool:
        path = Path(self.path.name) if self.is_bundled else self.path
        return await ask_for_path("Save as", path, self._write) is not None

    async def save(self) -> bool:
        """Whether the text is now in a file."""
        if self.is_bundled:
            return await self.save_as()
        try:
            if self.draft.changed_on_disk():
                return await self._settle()
            self._write()
        except FistfulError as error:
            self.source.app.notify(printable(str(error)), severity="error", markup=False, timeout=8)
            return await self.save_as()
        return True

    async def _settle(self) -> bool:
        menu = lettered(
            f"{self.path.name} has changed on disk",
            c="Cancel",
            s="Save my text under another name",
            o="Overwrite the file with my text",
            l="Load the file, and drop my text",
        )
        key = await menu.answer()
        if key == "o":
            self._write()
        elif key == "l":
            self.reload()
        return key == "o" or (key == "s" and await self.save_as())

    async def may_close(self) -> bool:
        if not self.is_edited:
            return True
        items = {"s": "Save it", "d": "Don't save; keep only a draft", "c": "Cancel, and go on editing"}
        key = await lettered(f"{self.path.name} is not saved", **items).answer()
        return key == "d" or (key == "s" and await self.save())
