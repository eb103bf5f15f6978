"""A list that typing narrows: of all that can be done now, of a field's choices, or of definitions."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events, on
from textual.containers import VerticalScroll
from textual.widgets import Input, OptionList, Static

from fistful.sim.scenario.catalogue import Listing, remoteness, search
from fistful.sim.util.words import fold
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import CLOSE, Hint, KeyBar, bindings
from fistful.tui.widgets.text import bold, faint, heading, one_line, refused_text, stack

_NAME_COLUMN = 22


class Choice(NamedTuple):
    listing: Listing
    mark: str = ""
    """Its key, or a box to tick."""
    action: str = ""
    """The screen's action that does it."""
    refusal: str | None = None
    about: str = ""
    shelf: str = ""
    does: str = "Choose"
    """What Enter does with it."""


def named(name: str, description: str = "") -> Listing:
    """A listing of something that is not a definition."""
    return Listing("", name, {"description": description})


class SearchDialog(Dialog[Choice]):
    """With several shelves, it turns to whichever has the closest name."""

    AUTO_FOCUS = "Input"
    BINDINGS = bindings({"↑ ↓": "move({})", "PgUp PgDn": "move({}, 8)"}, priority=True)
    BINDINGS += bindings({"Shift+Tab Tab": "turn({})"}, priority=True)

    def __init__(self, title: str, choices: Iterable[Choice], takes_new: bool = False) -> None:
        """With `takes_new`, what is typed can be the answer."""
        placeholder = "Choose one, or type a new name" if takes_new else "Type to search"
        self._query, self._list = Input(placeholder=placeholder, compact=True), OptionList(compact=True)
        self._tabs, self._details = KeyBar(), Static()
        details = VerticalScroll(self._details, can_focus=False)
        super().__init__(title, self._query, self._tabs, self._list, details)
        self._choices = {id(choice.listing): choice for choice in choices}
        self._shelves = list(dict.fromkeys(choice.shelf for choice in self._choices.values())) or [""]
        self._wanted = self._shelf = self._shelves[0]
        self._stocked = self._shelves
        self._found: list[Choice] = []
        self._takes_new, self._list.can_focus, self._tabs.display = takes_new, False, len(self._shelves) > 1

    @on(events.Mount)
    @on(Input.Changed)
    def _search(self) -> None:
        self._show(wander=True)

    def _show(self, wander: bool) -> None:
        typed = self._query.value.strip()
        listings = search((choice.listing for choice in self._choices.values()), typed)
        found = [self._choices[id(listing)] for listing in listings]
        self._shelf = self._wanted
        if wander and found:
            closest = min(found, key=lambda c: (remoteness(c.listing, typed), c.shelf != self._wanted))
            self._shelf = closest.shelf
        shelves = {self._shelf, *(choice.shelf for choice in found)}
        self._stocked = [name for name in self._shelves if name in shelves]
        self._tabs.show(*(Hint("", name, f"shelf({name!r})", name == self._shelf) for name in self._stocked))
        self._found = [choice for choice in found if choice.shelf == self._shelf]
        if self._takes_new and typed and fold(typed) not in (fold(each.name) for each in listings):
            self._found.append(Choice(named(typed, "new")))
        self._list.set_options(_rows(self._found))
        self._list.highlighted = 0 if self._found else None
        self._describe()

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        choice = self._found[self._list.highlighted or 0] if self._found else None
        does = [Hint("Enter", choice.does, "choose")] if choice else []
        turn = [Hint("Tab", "Kind", "turn(1)")] * self._tabs.display
        self.keys.show(Hint("↑↓", "Move"), *turn, *does, CLOSE)
        self._details.update(_details(choice) if choice else faint("Nothing matches."))

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def action_choose(self) -> None:
        if self._found:
            self.dismiss(self._found[self._list.highlighted or 0])

    def action_move(self, way: int, rows: int = 1) -> None:
        if self._list.highlighted is not None:
            self._list.highlighted += way * rows  # it stops at the ends

    def action_shelf(self, name: str) -> None:
        self._wanted = name
        self._show(wander=False)

    def action_turn(self, by: int) -> None:
        self.action_shelf(self._stocked[(self._stocked.index(self._shelf) + by) % len(self._stocked)])


def _rows(choices: Sequence[Choice]) -> Iterable[Text]:
    column = min(_NAME_COLUMN, max((cell_len(each.listing.name) for each in choices), default=0))
    marked = any(each.mark for each in choices)
    rated = any(each.listing.rating is not None for each in choices)
    for listing, mark, _, refusal, *_ in choices:
        name = faint(listing.name) if refusal else bold(listing.name)
        name.pad_right(max(0, column - name.cell_len))
        rating = f"{'' if listing.rating is None else listing.rating:>4}" * rated
        row = Text.assemble(heading(mark.ljust(4 * marked)), name, (rating, colours().gold))
        yield Text("  ").join(filter(None, [row, faint(listing.summary), refused_text(refusal)]))


def _details(choice: Choice) -> Text:
    listing = choice.listing
    rating = "" if listing.rating is None else f"rating {listing.rating}"
    origin = f"using it includes {listing.include}" if listing.include else Path(listing.file).name
    aside = ", ".join(filter(None, (listing.section, rating, origin)))
    facts = (Text.assemble(heading(key), " ", one_line(value)) for key, value in listing.facts)
    return stack(
        Text.assemble(bold(listing.name), faint(f"  {aside}")) if aside else Text(),
        refused_text(choice.refusal),
        Text(one_line(choice.about or listing.description)),
        Text("  ").join(facts),
    )


def ask_for_name(title: str, names: Iterable[str], then: Callable[[str], object]) -> None:
    """Ask for one of these names, or a new one."""
    dialog = SearchDialog(title, (Choice(named(name)) for name in names), takes_new=True)
    dialog.open(lambda choice: then(choice.listing.name))
