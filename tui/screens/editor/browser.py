"""Searching lists of creatures, gear and mechanics, or of plain names."""

from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

from fistful.sim.scenario.catalogue import Listing, remoteness, search
from fistful.sim.util.words import fold
from fistful.tui.theme import colours
from fistful.tui.widgets.keybar import CLOSE, Hint, KeyBar, bindings
from fistful.tui.widgets.palette import SearchDialog
from fistful.tui.widgets.text import bold, faint, one_line, stack

_NAME_COLUMN = 22


class Browser(SearchDialog[Listing]):
    """Typing narrows the list. It turns to whichever shelf has the closest name."""

    BINDINGS = bindings(
        {"↑ ↓": "move({})", "PgUp PgDn": "move({}, 8)", "Shift+Tab Tab": "turn({})"}, priority=True
    )

    def __init__(
        self,
        title: str,
        shelves: Mapping[str, Sequence[Listing]],
        does: Mapping[str, str],
        *,
        ticked: Container[str] | None = None,
        takes_new: bool = False,
    ) -> None:
        """`does` is what Enter does on each shelf. With `takes_new`, what is typed can be the answer."""
        self._detail, self._tabs = Static(), KeyBar()
        super().__init__(title, VerticalScroll(self._detail, can_focus=False))
        self._does, self._ticked, self._takes_new = does, ticked, takes_new
        self._shelves = {name: shelf for name, shelf in shelves.items() if shelf} or dict(shelves)
        self._chosen = self._shelf = next(iter(self._shelves))
        self._stocked = [self._shelf]
        if takes_new:
            self.add_class("-names")
            self._query.placeholder = "Choose one, or type a new name"

    def on_mount(self) -> None:
        if len(self._shelves) > 1:
            self.box.mount(self._tabs, after=self._query)

    def find(self, typed: str, wander: bool = True) -> None:
        typed = typed.strip()
        matches = {name: search(shelf, typed) for name, shelf in self._shelves.items()}
        self._shelf = self._chosen
        if wander and (included := [name for name in (self._chosen, *matches) if matches[name]]):
            self._shelf = min(included, key=lambda name: remoteness(matches[name][0], typed))
        found = matches[self._shelf]
        if self._takes_new and typed and fold(typed) not in (fold(each.name) for each in found):
            found.append(Listing("", typed, {"description": "new"}))
        self._stocked = [name for name in matches if matches[name] or name == self._shelf]
        self._tabs.show(*(Hint("", name, f"shelf({name!r})", name == self._shelf) for name in self._stocked))
        room = min(_NAME_COLUMN, max((Text(each.name).cell_len for each in found), default=0))
        rated = any(each.rating is not None for each in found)
        self.show(found, lambda listing: self._row(listing, room, rated))

    def _row(self, listing: Listing, room: int, rated: bool) -> Text:
        name = bold(listing.name)
        name.truncate(room, overflow="ellipsis", pad=True)
        tick = "" if self._ticked is None else "[x] " if fold(listing.name) in self._ticked else "[ ] "
        rating = f"{'' if listing.rating is None else listing.rating:>4}" * rated
        return Text.assemble(tick, name, (rating, colours().gold), "  ", one_line(listing.summary))

    def describe(self, item: Listing | None) -> None:
        shelves = [Hint("Tab", "Kind", "turn(1)")] * (len(self._shelves) > 1)
        does = Hint("Enter", self._does.get(self._shelf, "Choose"), "choose")
        self.keys.show(Hint("↑↓", "Move"), *shelves, does, CLOSE)
        self._detail.update(_details(item) if item else faint("Nothing matches."))

    def action_move(self, way: int, rows: int = 1) -> None:
        if self._list.highlighted is not None:
            self._list.highlighted += way * rows  # it stops at the ends

    def action_shelf(self, name: str) -> None:
        self._chosen = name
        self.find(self._query.value, wander=False)

    def action_turn(self, by: int) -> None:
        self.action_shelf(self._stocked[(self._stocked.index(self._shelf) + by) % len(self._stocked)])


def _details(listing: Listing) -> Text:
    rating = "" if listing.rating is None else f"rating {listing.rating}"
    origin = f"using it includes {listing.include}" if listing.include else Path(listing.file).name
    about = one_line(", ".join(filter(None, (listing.section, rating, origin))))
    title = Text.assemble(bold(listing.name), faint(f"  {about}"))
    facts = (
        Text.assemble((f"{one_line(key)} ", colours().gold), one_line(value)) for key, value in listing.facts
    )
    return stack(title, Text(one_line(listing.description)), Text("  ").join(facts))


def name_browser(title: str, names: Sequence[str]) -> Browser:
    """Asks for one of these names, or a new one."""
    return Browser(title, {"": [Listing("", name) for name in names]}, {}, takes_new=True)
