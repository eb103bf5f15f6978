"""A list to choose from, narrowed by typing: all that can be done now, or the choices of a field."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, OptionList, Static

from fistful.sim.model.views import Input as FormInput
from fistful.tui.theme import palette_of
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.stepper import Choice
from fistful.tui.widgets.text import one_line, plain, refused_text


class Offer(NamedTuple):
    key: str
    title: str
    action: str
    """What the palette gives back: the screen's action that does it."""
    note: str = ""
    """Its cost and its uses left."""
    refusal: str | None = None
    about: str = ""


class Palette(Dialog[str | None]):
    """Gives back the action that was chosen, or None."""

    HINTS = (Hint("a-z", "Search"), Hint("↑↓ Enter", "Choose"), Hint("Esc", "Close", "dismiss(None)"))
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(None)"),
        Binding("up", "move(-1)"),
        Binding("down,tab", "move(1)"),
    ]

    def __init__(self, offers: Sequence[Offer], title: str = "What can be done") -> None:
        super().__init__()
        self._title, self._keyed = title, any(offer.key for offer in offers)
        self._column = 0 if self._keyed else min(20, max(len(offer.title) for offer in offers))
        self._offers, self._found = offers, list(offers)
        self._list, self._about = OptionList(compact=True), Static(id="about")
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = plain(self._title)
            yield Input(placeholder="Type to search", compact=True)
            yield self._list
            yield self._about

    def on_mount(self) -> None:
        self._search("")

    def on_input_changed(self, message: Input.Changed) -> None:
        self._search(message.value.casefold())

    def _search(self, typed: str) -> None:
        """Titles that begin with what is typed come first, then those that hold it, then the notes."""

        def holds(text: str) -> bool:
            return all(word in text.casefold() for word in typed.split())

        found = (each for each in self._offers if holds(f"{each.title} {each.note}"))
        self._found = sorted(
            found, key=lambda each: (not each.title.casefold().startswith(typed), not holds(each.title))
        )
        self._list.set_options(map(self._row, self._found))
        self._list.highlighted = 0 if self._found else None
        self._about.update("" if self._found else "Nothing has that in its name.")

    def _row(self, offer: Offer) -> Text:
        palette = palette_of(self.app)
        return Text.assemble(
            (offer.key.ljust(4 * self._keyed), f"bold {palette.gold}"),
            (one_line(offer.title).ljust(self._column), palette.faint if offer.refusal else ""),
            (one_line(f"  {offer.note}" if offer.note else ""), palette.faint),
            "  ",
            refused_text(offer.refusal, palette) if offer.refusal else "",
        )

    def on_option_list_option_highlighted(self) -> None:
        if self._list.highlighted is not None:
            offer = self._found[self._list.highlighted]
            refused = [refused_text(offer.refusal, palette_of(self.app))] if offer.refusal else []
            self._about.update(Text("\n").join([*refused, Text(one_line(offer.about))]))

    def action_move(self, by: int) -> None:
        if self._found:
            self._list.highlighted = ((self._list.highlighted or 0) + by) % len(self._found)

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self.dismiss(self._found[message.option_index].action)


class Searchable(Choice):
    """A field with many choices. Space lists them all, each with what it is."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "search", show=False)]

    def __init__(self, field: FormInput, value: str) -> None:
        super().__init__(field.choices, value, name=field.field)
        self._field = field

    @property
    def about(self) -> str:
        return self._field.about[self.choices.index(self.value)]

    def action_search(self) -> None:
        def chosen(choice: str | None) -> None:
            self.value = choice

        pairs = zip(self.choices, self._field.about, strict=True)
        offers = [Offer("", choice, choice, about, about=about) for choice, about in pairs]
        self.app.push_screen(Palette(offers, self._field.label), chosen)
