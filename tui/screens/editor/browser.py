"""Searching lists of creatures, gear and mechanics, or of plain names."""

from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Input, OptionList, Static

from fistful.sim.scenario.catalogue import Listing, remoteness, search
from fistful.sim.util.words import fold
from fistful.tui.theme import palette_of
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.text import one_line, plain

_NAME_COLUMN = 22


class Browser(Dialog[Listing | None]):
    """Typing narrows the list. It turns to whichever shelf has the closest name."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(key, f"move({by})", priority=True)
            for key, by in (("up", -1), ("down", 1), ("pageup", -8), ("pagedown", 8))
        ),
        Binding("tab", "turn(1)", priority=True),
        Binding("shift+tab", "turn(-1)", priority=True),
        Binding("escape", "dismiss(None)"),
    ]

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
        super().__init__(classes="-names" if takes_new else "")
        self._title, self._does, self._ticked, self._takes_new = title, does, ticked, takes_new
        self._shelves = {name: shelf for name, shelf in shelves.items() if shelf} or dict(shelves)
        self._chosen = self._shelf = next(iter(self._shelves))
        self._found: list[Listing] = []
        self._stocked = [self._shelf]
        self._query = Input(
            placeholder="Choose one, or type a new name" if takes_new else "Type to search", compact=True
        )
        self._list, self._detail = OptionList(compact=True), Static()
        self._tabs, self._keys = KeyBar(id="shelves"), KeyBar(id="dialog-keys")
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = plain(self._title)
            yield self._query
            if len(self._shelves) > 1:
                yield self._tabs
            yield self._list
            yield VerticalScroll(self._detail, can_focus=False)
        yield self._keys

    def on_mount(self) -> None:
        self._show()

    def on_input_changed(self) -> None:
        self._show(wander=True)

    def _show(self, wander: bool = False) -> None:
        query = self._query.value.strip()
        found = {name: search(shelf, query) for name, shelf in self._shelves.items()}
        self._shelf = self._chosen
        if wander and (included := [name for name in (self._chosen, *found) if found[name]]):
            self._shelf = min(included, key=lambda name: remoteness(found[name][0], query))
        self._found = found[self._shelf]
        self._stocked = [name for name in found if found[name] or name == self._shelf]
        if self._takes_new and query and fold(query) not in (fold(each.name) for each in self._found):
            self._found.append(Listing("", query, {"description": "new"}))
        self._tabs.show(
            *(
                [Hint("", name, f"shelf({index})", name == self._shelf)]
                for index, name in enumerate(found)
                if name in self._stocked
            )
        )
        room = min(_NAME_COLUMN, max((Text(each.name).cell_len for each in self._found), default=0))
        rated = any(each.rating is not None for each in self._found)
        self._list.set_options([self._row(each, room, rated) for each in self._found])
        self._list.highlighted = 0 if self._found else None
        self._describe()

    def _row(self, listing: Listing, room: int, rated: bool) -> Text:
        palette, name = palette_of(self.app), Text(one_line(listing.name), "bold")
        name.truncate(room, overflow="ellipsis", pad=True)
        tick = "" if self._ticked is None else "[x] " if fold(listing.name) in self._ticked else "[ ] "
        rating = f"{'' if listing.rating is None else listing.rating:>4}" * rated
        return Text.assemble(tick, name, (rating, palette.gold), "  ", one_line(listing.summary))

    @property
    def _highlighted(self) -> Listing | None:
        index = self._list.highlighted
        return self._found[index] if index is not None and index < len(self._found) else None

    def on_option_list_option_highlighted(self) -> None:
        self._describe()

    def _describe(self) -> None:
        palette, listing = palette_of(self.app), self._highlighted
        shelves = [Hint("Tab", "Kind", "turn(1)")] * (len(self._shelves) > 1)
        does = Hint("Enter", self._does.get(self._shelf, "Choose"), "choose")
        self._keys.show([Hint("↑↓", "Move"), *shelves, does, Hint("Esc", "Close", "dismiss(None)")])
        if listing is None:
            self._detail.update(Text("Nothing matches.", palette.faint))
            return
        about = [
            listing.section,
            "" if listing.rating is None else f"rating {listing.rating}",
            f"using it includes {listing.include}" if listing.include else Path(listing.file).name,
        ]
        facts = (
            Text.assemble((f"{one_line(key)} ", palette.gold), one_line(value))
            for key, value in listing.facts
        )
        lines = [
            Text.assemble(
                (one_line(listing.name), "bold"),
                (one_line(f"  {', '.join(filter(None, about))}"), palette.faint),
            ),
            Text(one_line(listing.description)),
            Text("  ").join(facts),
        ]
        self._detail.update(Text("\n").join(filter(None, lines)))

    def action_move(self, by: int) -> None:
        if self._found:
            self._list.highlighted = max(0, min(len(self._found) - 1, (self._list.highlighted or 0) + by))

    def action_shelf(self, index: int) -> None:
        self._chosen = list(self._shelves)[index]
        self._show()

    def action_turn(self, by: int) -> None:
        shelf = self._stocked[(self._stocked.index(self._shelf) + by) % len(self._stocked)]
        self.action_shelf(list(self._shelves).index(shelf))

    def action_choose(self) -> None:
        if listing := self._highlighted:
            self.dismiss(listing)

    def on_input_submitted(self) -> None:
        self.action_choose()

    def on_option_list_option_selected(self) -> None:
        self.action_choose()


def name_browser(title: str, names: Sequence[str]) -> Browser:
    """Asks for one of these names, or a new one."""
    return Browser(title, {"": [Listing("", name) for name in names]}, {}, takes_new=True)
