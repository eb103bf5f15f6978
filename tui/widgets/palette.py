"""Lists to choose from, narrowed by typing: all that can be done now, or the choices of a field."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from rich.text import Text
from textual import events, on
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from fistful.sim.model.views import Input as FormInput
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import CLOSE, Hint, bindings
from fistful.tui.widgets.stepper import ChoiceStepper
from fistful.tui.widgets.text import faint, heading, one_line, refused_text, stack

Item = TypeVar("Item")


class SearchDialog(Dialog[Item]):
    """A box to type in, over a list. A subclass finds the items, and describes the highlighted one."""

    AUTO_FOCUS = "Input"

    def __init__(self, title: str, details: Widget) -> None:
        self._query, self._list = Input(placeholder="Type to search", compact=True), OptionList(compact=True)
        super().__init__(title, Vertical(self._query, self._list, details))
        self._list.can_focus = False
        self._found: list[Item] = []

    def find(self, typed: str) -> None:
        """Call `show` with what matches."""
        raise NotImplementedError

    def describe(self, item: Item | None) -> None:
        raise NotImplementedError

    def show(self, found: list[Item], row: Callable[[Item], Text]) -> None:
        self._found = found
        self._list.set_options(map(row, found))
        self._list.highlighted = 0 if found else None
        self.on_option_list_option_highlighted()

    @property
    def highlighted(self) -> Item | None:
        return None if self._list.highlighted is None else self._found[self._list.highlighted]

    @on(events.Mount)
    @on(Input.Changed)
    def _search(self) -> None:
        self.find(self._query.value)

    def on_option_list_option_highlighted(self) -> None:
        self.describe(self.highlighted)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def action_choose(self) -> None:
        if self._found:
            self.dismiss(self.highlighted)


class PaletteEntry(NamedTuple):
    key: str
    title: str
    action: str
    """The screen's action that does it."""
    note: str = ""
    """Its cost and its uses left."""
    refusal: str | None = None
    about: str = ""


class CommandPalette(SearchDialog[PaletteEntry]):
    HINTS = (Hint("a-z", "Search"), Hint("↑↓ Enter", "Choose"), CLOSE)
    BINDINGS = bindings({"↑ ↓": "move({})", "Tab": "move(1)"})

    def __init__(self, offers: Sequence[PaletteEntry], title: str = "What can be done") -> None:
        self._about = Static(id="about")
        super().__init__(title, self._about)
        self._offers, self._keyed = offers, any(offer.key for offer in offers)
        self._column = 0 if self._keyed else min(20, max(len(offer.title) for offer in offers))

    def find(self, typed: str) -> None:
        """Titles that begin with what is typed come first, then those that hold it, then the notes."""
        typed = typed.casefold()

        def holds(text: str) -> bool:
            return all(word in text.casefold() for word in typed.split())

        found = [each for each in self._offers if holds(f"{each.title} {each.note}")]
        found.sort(key=lambda each: (not each.title.casefold().startswith(typed), not holds(each.title)))
        self.show(found, self._row)

    def _row(self, offer: PaletteEntry) -> Text:
        return Text.assemble(
            heading(offer.key.ljust(4 * self._keyed)),
            (one_line(offer.title).ljust(self._column), colours().faint if offer.refusal else ""),
            faint(f"  {offer.note}" if offer.note else ""),
            "  ",
            refused_text(offer.refusal) if offer.refusal else "",
        )

    def describe(self, item: PaletteEntry | None) -> None:
        refused = [refused_text(item.refusal)] if item and item.refusal else []
        about = item.about if item else "Nothing has that in its name."
        self._about.update(stack(*refused, Text(one_line(about))))

    def action_move(self, by: int) -> None:
        if self._list.highlighted is not None:
            self._list.highlighted = (self._list.highlighted + by) % len(self._found)


class Searchable(ChoiceStepper):
    """A field with many choices. Space lists them all, each with what it is."""

    BINDINGS = bindings({"Space": "search"})

    def __init__(self, field: FormInput, value: str) -> None:
        super().__init__(field.choices, value, name=field.field)
        self._field = field

    @property
    def about(self) -> str:
        return self._field.about[self.choices.index(self.value)]

    def action_search(self) -> None:
        def chosen(offer: PaletteEntry) -> None:
            self.value = offer.title

        pairs = zip(self.choices, self._field.about, strict=True)
        offers = [PaletteEntry("", choice, "", about, about=about) for choice, about in pairs]
        CommandPalette(offers, self._field.label).open(chosen)
