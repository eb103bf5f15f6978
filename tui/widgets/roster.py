"""The turn order, as a card for each fighter."""

from collections.abc import Container
from dataclasses import dataclass

from rich.style import Style
from rich.text import Text
from textual import events, on
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from fistful.sim.model.state import State
from fistful.tui.theme import blend, colours
from fistful.tui.widgets.cards import card_lines
from fistful.tui.widgets.text import strip_of

_POINTER = 1
_CRAMPED = 26
"""At this width or less, cards take the scrollbar's column too if they will not scroll."""


class Roster(ScrollView, can_focus=False):
    """Cards show as much as there is room for. Those of the active and the selected always show all."""

    ALLOW_SELECT = False

    @dataclass
    class Picked(Message):
        name: str

    def __init__(self) -> None:
        super().__init__()
        self.state: State | None = None
        self.selected: str | None = None
        self._hidden: Container[str] = ()
        self._cards: dict[tuple[str, int, bool], list[Text]] = {}
        self._strips: dict[tuple[str, str, bool], Strip] = {}
        self._rows: list[tuple[str, Text]] = []

    def show(self, state: State, selected: str | None = None, hidden: Container[str] = ()) -> None:
        """Draw a state. Call it again whenever the state changes."""
        self.state, self.selected, self._hidden = state, selected, hidden
        self._redraw()

    def select(self, name: str | None) -> None:
        if name != self.selected:
            self.selected = name
            self._lay_out(self.virtual_size.height)

    def lines_wanted(self, width: int) -> int:
        """The height at which every card would show in full, counted only as far as a window could hold."""
        if self.state is None:
            return 0
        fighters = list(self.state.fighters.values())[: self.app.size.height]
        return sum(len(card_lines(self.state, each, width - 3)) for each in fighters)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._redraw()

    @on(events.Resize)
    def _redraw(self) -> None:
        self._cards.clear()
        self._strips.clear()
        self._lay_out()

    def _card(self, state: State, name: str, detail: int, scrolls: bool) -> list[Text]:
        key = (name, detail, scrolls)
        if key not in self._cards:
            width = self.content_region.width - _POINTER
            width -= width > _CRAMPED or scrolls
            self._cards[key] = card_lines(state, state.fighters[name], width, detail, name in self._hidden)
        return self._cards[key]

    def _lay_out(self, least_height: int = 0) -> None:
        """A change of height lays out the whole screen, which a passing cursor must not do each time."""
        state = self.state
        if state is None or not self.is_attached or self.content_region.width <= _POINTER + 1:
            return
        names = list(dict.fromkeys([*state.order, *state.fighters]))
        room, opened = self.content_region.height, (self.selected, state.active)
        # A card takes a line more than its detail at least, which spares drawing those that cannot fit.
        scrolls = max(len(names), least_height) > room
        layouts = (2, 1, scrolls), (2, 0, scrolls), (1, 0, scrolls), (0, 0, scrolls), (0, 0, True)
        for detail, gap, bar in layouts:
            if detail and len(state.standing()) * (detail + 1) > room:
                continue
            cards = {name: self._card(state, name, 2 if name in opened else detail, bar) for name in names}
            if sum(len(card) + gap for card in cards.values()) - gap <= room or (bar and not detail):
                break
        self._rows = []
        for name, card in cards.items():
            self._rows += [(name, line) for line in card] + [("", Text())] * gap
        del self._rows[len(self._rows) - gap :]
        self.virtual_size = Size(0, max(len(self._rows), least_height))
        self.refresh()
        if shown := next((name for name in opened if name in cards), None):
            top = next(row for row, (name, _) in enumerate(self._rows) if name == shown)
            self.scroll_to_region(Region(0, top, 1, len(cards[shown])), animate=False, x_axis=False)

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        row = place.y + self.scroll_offset.y if place is not None else len(self._rows)
        if row < len(self._rows) and self._rows[row][0]:
            self.post_message(self.Picked(self._rows[row][0]))

    def _strip(self, name: str, line: Text, first: bool) -> Strip:
        base = self.rich_style
        active = self.state is not None and name == self.state.active
        if name == self.selected:
            base += Style(bgcolor=blend(self.background_colors[1].hex, colours().text, 0.08))
        text = Text.assemble((("▶" if first else "│") if active else " ", colours().gold), line)
        return strip_of(text, self.app.console).adjust_cell_length(self.size.width).apply_style(base)

    def render_line(self, y: int) -> Strip:
        row = y + self.scroll_offset.y
        if row >= len(self._rows) or not self._rows[row][0]:
            return Strip.blank(self.size.width, self.rich_style)
        name, line = self._rows[row]
        key = (name, line.plain, name == self.selected)
        if key not in self._strips:
            self._strips[key] = self._strip(name, line, row == 0 or self._rows[row - 1][0] != name)
        return self._strips[key]
