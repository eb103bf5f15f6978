"""Small questions, asked over the screen."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static

from fistful.tui.theme import palette_of
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.text import one_line, plain

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer]):
    """The base of every modal. It answers once, however many keys or clicks were already on their way."""

    KEYS_IN_ORDER = True
    HINTS: ClassVar[tuple[Hint, ...]] = (Hint("Esc", "Close"),)
    """Its keys, which cover those of the screen behind. A dialog with a `KeyBar` of its own needs none."""

    def hints(self) -> tuple[Hint, ...]:
        return self.HINTS

    def on_mount(self) -> None:
        if not self.query(KeyBar):
            bar = KeyBar(id="dialog-keys")
            bar.show(*([hint] for hint in self.hints()))
            self.mount(bar)

    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        # Textual closes whichever screen is in front, which a second time would be the one beneath.
        return super().dismiss(result) if self is self.app.screen else AwaitComplete()


def _question(title: str, question: str, yes: str, no: str, *box: Input) -> Vertical:
    buttons = Button(plain(yes), "primary", id="yes", compact=True), Button(plain(no), id="no", compact=True)
    words = Static(plain(question), classes="question" * bool(box))
    dialog = Vertical(words, *box, Horizontal(*buttons, classes="buttons"), classes="dialog")
    dialog.border_title = plain(title)
    return dialog


class Confirm(Dialog[bool]):
    HINTS = (Hint("y", "Yes", "dismiss(True)"), Hint("n", "No", "dismiss(False)"), Hint("←→ Enter", "Choose"))
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("n,escape", "dismiss(False)", "No"),
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, question: str, yes: str = "Yes", no: str = "Cancel") -> None:
        super().__init__()
        self._words = title, question, yes, no

    def compose(self) -> ComposeResult:
        yield _question(*self._words)

    def on_button_pressed(self, message: Button.Pressed) -> None:
        self.dismiss(message.button.id == "yes")


class Ask(Dialog[str | None]):
    """Asks for a line of text. It gives back None if cancelled."""

    HINTS = (Hint("Enter", "Accept"), Hint("Esc", "Back", "dismiss(None)"))
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "Cancel")]

    def __init__(
        self, title: str, question: str, value: str = "", yes: str = "OK", no: str = "Cancel"
    ) -> None:
        super().__init__()
        self._words = title, question, yes, no
        self._box = Input(value, compact=True)

    def compose(self) -> ComposeResult:
        yield _question(*self._words, self._box)

    def on_input_submitted(self) -> None:
        if answer := self._box.value.strip():
            self.dismiss(answer)

    def on_button_pressed(self, message: Button.Pressed) -> None:
        if message.button.id == "yes":
            self.on_input_submitted()
        else:
            self.dismiss(None)


class Item(NamedTuple):
    key: str
    """The character that picks it, if any."""
    title: str


class Menu(Dialog[int | None]):
    """A list to pick from, by key or by mouse. It gives back the place of the item, or None."""

    HINTS = (Hint("↑↓ Enter", "Choose"), Hint("Esc", "Close", "dismiss(None)"))
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "Close")]

    def __init__(self, title: str, items: Sequence[Item]) -> None:
        super().__init__()
        self._title, self._items = title, items

    def compose(self) -> ComposeResult:
        gold, width = palette_of(self.app).gold, max(len(item.key) for item in self._items)
        options = OptionList(
            *(
                Text.assemble((key.ljust(width), f"bold {gold}"), "  ", one_line(title))
                for key, title in self._items
            ),
            classes="dialog",
        )
        options.border_title = plain(self._title)
        yield options

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self.dismiss(message.option_index)

    def on_key(self, event: events.Key) -> None:
        keys = [item.key for item in self._items]
        if event.character and event.character in keys:
            event.stop()
            self.dismiss(keys.index(event.character))

    def on_click(self, event: events.Click) -> None:
        if not self.query_one(OptionList).region.contains_point(event.screen_offset):
            self.dismiss(None)
