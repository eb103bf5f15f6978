"""Small questions, asked over the screen."""

from asyncio import iscoroutine
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static

from fistful.tui.widgets.keybar import CLOSE, Hint, KeyBar, bindings, run_hint
from fistful.tui.widgets.text import heading, one_line, plain

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """A titled box over the screen, with its keys below.

    It answers once, however many keys or clicks were already on their way. Cancelling answers None.
    """

    KEYS_IN_ORDER = True
    CLICK_AWAY = False
    """Whether a click outside the box cancels it."""
    HINTS: ClassVar[tuple[Hint, ...]] = (CLOSE,)
    BINDINGS = bindings(HINTS)

    def __init__(self, title: str, box: Widget) -> None:
        super().__init__()
        self.box, self.keys = box.add_class("dialog"), KeyBar(*self.HINTS)
        box.border_title = plain(title)

    def compose(self) -> ComposeResult:
        yield self.box
        yield self.keys

    def open(self, then: Callable[[Answer], object] = lambda _: None) -> None:
        """Show it, and call `then` with the answer unless it is cancelled."""

        async def answered(answer: Answer | None) -> None:
            if answer is not None and iscoroutine(rest := then(answer)):
                await rest

        self.app.push_screen(self, answered)

    async def answer(self) -> Answer | None:
        """Show it, and wait. Call this from a worker."""
        return await self.app.push_screen_wait(self)

    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        # Textual closes whichever screen is in front, which a second time would be the one beneath.
        return super().dismiss(result) if self is self.app.screen else AwaitComplete()

    @on(events.Key)
    async def _press_hint(self, event: events.Key) -> None:
        await run_hint(self, event)

    def on_click(self, event: events.Click) -> None:
        if self.CLICK_AWAY and not self.box.region.contains_point(event.screen_offset):
            self.dismiss()


def buttons(actions: Mapping[str, str]) -> Horizontal:
    """A button for each label, which runs that action of the screen. The first stands out."""
    row = [Button(plain(label), action=f"screen.{action}", compact=True) for label, action in actions.items()]
    row[0].variant = "primary"
    return Horizontal(*row, classes="buttons")


def question(words: str | Text) -> Static:
    """The words above a dialog's fields."""
    return Static(words if isinstance(words, Text) else plain(words), classes="question")


class PickList(OptionList):
    """The first click on a line highlights it, so that its details show. The second selects it."""

    def on_click(self, event: events.Click) -> None:
        index = event.style.meta.get("option")
        if index is not None and index != self.highlighted and not self.options[index].disabled:
            event.prevent_default()
            self.highlighted = index


class Confirm(Dialog[bool]):
    """No is the same as cancelling."""

    HINTS = (Hint("y", "Yes", "dismiss(True)"), Hint("n", "No", "dismiss"), Hint("←→ Enter", "Choose"))
    BINDINGS = bindings(HINTS, {"←": "app.focus_previous", "→": "app.focus_next"})

    def __init__(self, title: str, words: str, yes: str = "Yes", no: str = "Cancel") -> None:
        choices = buttons({yes: "dismiss(True)", no: "dismiss"})
        super().__init__(title, Vertical(Static(plain(words)), choices))


class Ask(Dialog[str]):
    """Asks for a line of text."""

    HINTS = (Hint("Enter", "Accept"), Hint("Esc", "Back", "dismiss"))

    def __init__(self, title: str, words: str, value: str = "", yes: str = "OK", no: str = "Cancel") -> None:
        self._input = Input(value, compact=True)
        choices = buttons({yes: "accept", no: "dismiss"})
        super().__init__(title, Vertical(question(words), self._input, choices))

    @on(Input.Submitted)
    def action_accept(self) -> None:
        if answer := self._input.value.strip():
            self.dismiss(answer)


class Menu(Dialog[Answer]):
    """A list to pick from. Each item has the character that picks it, if any, a title and its answer."""

    CLICK_AWAY = True
    HINTS = (Hint("↑↓ Enter", "Choose"), CLOSE)

    def __init__(self, title: str, items: Iterable[tuple[str, str, Answer]]) -> None:
        self._items = list(items)
        width = max(len(key) for key, _, _ in self._items)
        rows = (
            Text.assemble(heading(key.ljust(width)), "  ", one_line(words)) for key, words, _ in self._items
        )
        super().__init__(title, OptionList(*rows))

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self.dismiss(self._items[message.option_index][2])

    def on_key(self, event: events.Key) -> None:
        for key, _, answer in self._items:
            if key == event.character:
                event.stop()
                self.dismiss(answer)


def lettered(title: str, **items: str) -> Menu[str]:
    """A menu that answers with the item's letter."""
    return Menu(title, ((key, words, key) for key, words in items.items()))


def numbered(title: str, answers: Mapping[str, Answer], start: int = 1) -> Menu[Answer]:
    """A menu of some answers, by their titles. The digits pick the first few."""
    return Menu(title, ((str(n) if n < 10 else "", *item) for n, item in enumerate(answers.items(), start)))
