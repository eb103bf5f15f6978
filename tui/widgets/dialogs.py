"""Small questions, asked over the screen."""

import os
from asyncio import iscoroutine
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from fistful.sim.util.errors import FistfulError
from fistful.tui.widgets.keybar import CLOSE, Hint, HintedScreen, KeyBar, bindings
from fistful.tui.widgets.text import heading, one_line, plain

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None], HintedScreen[Answer | None]):
    """A titled box over the screen, with its keys below.

    It answers once, however many keys or clicks were already on their way. Cancelling answers None.
    """

    KEYS_IN_ORDER = True
    CLICK_AWAY = False
    """Whether a click outside the box cancels it."""
    HINTS: ClassVar[tuple[Hint, ...]] = (CLOSE,)
    BINDINGS = bindings(HINTS)

    def __init__(self, title: str, *parts: Widget) -> None:
        """Several parts stand in a column. One alone is the box."""
        super().__init__()
        self.box, self.keys = Vertical(*parts) if parts[1:] else parts[0], KeyBar(*self.HINTS)
        self.box.add_class("dialog").border_title = plain(title)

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

    def on_click(self, event: events.Click) -> None:
        if self.CLICK_AWAY and not self.box.region.contains_point(event.screen_offset):
            self.dismiss()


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

    HINTS = (Hint("Enter", "Yes", "dismiss(True)"), Hint("Esc", "No", "dismiss"))
    BINDINGS = bindings(HINTS)

    def __init__(self, title: str, words: str, yes: str = "Yes", no: str = "Cancel") -> None:
        answers = Hint("y", yes, "dismiss(True)", chosen=True), Hint("n", no, "dismiss")
        super().__init__(title, Static(plain(words)), KeyBar(*answers))


class Ask(Dialog[str]):
    """Asks for a line of text."""

    def __init__(self, title: str, words: str, value: str = "", yes: str = "OK", no: str = "Cancel") -> None:
        self._input = Input(value, compact=True)
        super().__init__(title, question(words), self._input)
        self.keys.show(Hint("Enter", yes, "accept"), Hint("Esc", no, "dismiss"))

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
        rows = ((heading(key.ljust(width)), "  ", one_line(words)) for key, words, _ in self._items)
        super().__init__(title, OptionList(*(Text.assemble(*row) for row in rows)))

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


async def ask_for_path(
    title: str,
    suggested: str | Path,
    write: Callable[[Path], object],
    *,
    keep: Path | None = None,
    new: tuple[str, ...] = (),
    why: str = "",
) -> Path | None:
    """Ask until `write` succeeds or the user gives up. Call this from a worker.

    A file that exists is replaced only with the user's consent, and `keep` never is. With the suffixes of a
    `new` file, no file is replaced, and a bare name gets the first suffix.
    """
    answer: str | None = str(suggested)
    while answer := await Ask(title, f"{why}\n\nTo which file?".strip(), answer or "", "Write").answer():
        suffix = new[0] if new and not answer.lower().endswith(new) else ""
        # These never raise, as their twins in pathlib do for a name that is too long or an unknown ~user.
        path = Path(os.path.expanduser(answer + suffix))  # noqa: PTH111
        exists, why = os.path.exists(path), ""  # noqa: PTH110
        if exists and new:
            why = f"{path} exists already."
        elif exists and keep is not None and os.path.realpath(path) == os.path.realpath(keep):
            why = f"{path} is the file that this comes from."
        elif not exists or await Confirm(title, f"{path} exists.", "Overwrite it").answer():
            try:
                write(path)
                return path
            except FistfulError as error:
                why = str(error)
    return None
