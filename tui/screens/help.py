"""The keys of a screen, and what the map's marks mean."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.widgets import Static

from fistful.sim.grid import Ground, Terrain
from fistful.sim.model.state import State
from fistful.sim.story import Ink, line
from fistful.tui.theme import Palette, palette_of
from fistful.tui.widgets.badges import Badge
from fistful.tui.widgets.cards import track_text
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.map.legend import format_ground
from fistful.tui.widgets.map.tiles import Look, Piece, tile
from fistful.tui.widgets.story import line_text

Keys = Mapping[str, Sequence[tuple[str, str]]]
"""Under each heading, some keys and what they do."""

_EVERYWHERE = (("F2", "Light or dark theme"), ("F3", "Solid or outlined cells"), ("Ctrl+Q", "Quit"))
_MARKS = (
    (
        Look(pieces=(Piece(Badge(0, "Kn"), True, True, 1),)),
        "A fighter. Each team has its own colour and shape",
    ),
    (Look(pieces=(Piece(Badge(0, "Kn"), True, False, 1, True),)), "A fighter with a condition"),
    (Look(pieces=(Piece(Badge(1, "Ra"), False, False, 0),)), "A fighter who is down or dead"),
    (Look(reach=True), "In reach of a move"),
    (Look(path=True), "The path to the cursor"),
    (Look(threat=True), "Threatened by the fighter whose turn it is"),
    (Look(danger=True), "Threatened by its enemies"),
    (Look(goal=True), "An objective"),
    (Look(area=True), "In the area of the action that is being aimed"),
    (Look(Terrain.WALL), "Wall: blocks movement and sight"),
    (Look(Terrain.ROUGH), "Rough: costs 2 to enter"),
    (Look(Terrain.COVER), "Cover: costs 2 to enter, and shelters from shots"),
    (Look(Terrain.CHASM), "Chasm: blocks movement, but not sight"),
)


def _legend(palette: Palette, own: Mapping[Ground, str]) -> Iterator[tuple[Text, str]]:
    for look, meaning in (*_MARKS, *((Look(each.like, own=each), about) for each, about in own.items())):
        segments = tile(look, Size(5, 1), palette).lines[0]
        yield Text.assemble(*((part.text, part.style or "") for part in segments)), meaning
    yield track_text(("X/", "..", ".."), palette), "Wound tiers: X lethal, / non-lethal, ▪ HP left"
    dice = line(("5", Ink.SUCCESS), " ", ("3", Ink.FAINT), " ", ("1", Ink.ONE))
    yield line_text(dice, palette), "Dice: a success, a failure, and a 1"


class HelpScreen(Dialog[None]):
    CSS_PATH = "help.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q", "dismiss", "Close")]

    def __init__(
        self, keys: Keys, intro: str = "", *, legend: bool = False, state: State | None = None
    ) -> None:
        """The legend includes the own terrain on the map of `state`."""
        super().__init__()
        self._own = {each: format_ground(state, each) for each in state.board.own_shown} if state else {}
        self._keys, self._intro, self._with_legend = keys, intro, legend

    def _section(self, title: str, rows: Sequence[tuple[RenderableType, str]]) -> Iterator[Static]:
        table = Table.grid(padding=(0, 2))
        table.add_column(width=13)
        table.add_column()
        for key, meaning in rows:
            table.add_row(
                Text(key, f"bold {palette_of(self.app).gold}") if isinstance(key, str) else key, Text(meaning)
            )
        yield Static(Text(title), classes="heading")
        yield Static(table)

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as page:
            page.border_title = "Help"
            if self._intro:
                yield Static(Text(self._intro))
            for title, rows in self._keys.items():
                yield from self._section(title, rows)
            if self._with_legend:
                yield from self._section(
                    "What the marks mean", list(_legend(palette_of(self.app), self._own))
                )
            yield from self._section("On every screen", _EVERYWHERE)
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(KeyBar).show([Hint("↑↓", "Scroll"), Hint("Esc", "Close", "dismiss")])
