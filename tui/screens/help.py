"""The words on a screen, its keys, and what the map's marks mean."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Size, clamp
from textual.screen import Screen
from textual.widgets import Static

from fistful.sim.grid import Ground, Terrain
from fistful.sim.model.state import State
from fistful.sim.story import Ink, line
from fistful.sim.story.glossary import glossary, is_in
from fistful.tui.theme import Palette, palette_of
from fistful.tui.widgets.badges import Badge
from fistful.tui.widgets.cards import track_text
from fistful.tui.widgets.dialogs import Ask, Dialog
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.map.legend import format_ground
from fistful.tui.widgets.map.tiles import Highlight, Look, Piece, tile
from fistful.tui.widgets.story import line_text
from fistful.tui.widgets.text import plain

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
    (
        Look(pieces=(Piece(Badge(1, "As"), True, False, 1, hidden=True),)),
        "A fighter whom the players cannot see",
    ),
    (Look(highlight=Highlight.REACH), "The fighter whose turn it is can move here"),
    (Look(highlight=Highlight.DANGER), "It can move here, and an enemy can then strike it"),
    (Look(highlight=Highlight.PATH), "The path to the cursor"),
    (Look(highlight=Highlight.THREAT), "Within reach of its weapon"),
    (Look(highlight=Highlight.AREA), "In the area of the action that is being aimed"),
    (Look(goal=True), "An objective"),
    (Look(Terrain.WALL), "Wall: blocks movement and sight"),
    (Look(Terrain.ROUGH), "Rough: costs 2 to enter"),
    (Look(Terrain.COVER), "Cover: costs 2 to enter, and shelters from shots"),
    (Look(Terrain.CHASM), "Chasm: blocks movement, but not sight"),
)


def _legend(palette: Palette, own: Mapping[Ground, str]) -> Iterator[tuple[Text, str]]:
    for look, meaning in (*_MARKS, *((Look(each.like, own=each), about) for each, about in own.items())):
        segments = tile(look._replace(marked=True), Size(5, 1), palette).lines[0]
        yield Text.assemble(*((part.text, part.style or "") for part in segments)), meaning
    yield track_text(("X/", "..", ".."), palette), "Wound tiers: X lethal, / non-lethal, ▪ HP left"
    dice = line(("5", Ink.SUCCESS), " ", ("3", Ink.FAINT), " ", ("1", Ink.ONE))
    yield line_text(dice, palette), "Dice: a success, a failure, and a 1"


def _words_on(screen: Screen[Any]) -> str:
    widgets = (widget for widget in screen.query("*") if widget.is_on_screen and not widget.children)
    return "\n".join(strip.text for widget in widgets for strip in widget.render_lines(widget.size.region))


class HelpScreen(Dialog[None]):
    CSS_PATH = "help.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q", "dismiss", "Close"),
        Binding("slash", "find", "Find"),
    ]

    def __init__(self, keys: Keys, intro: str = "", state: State | None = None) -> None:
        """With the `state` of a fight, it has a glossary and the map's marks."""
        super().__init__()
        self._intro, self._page = intro, Static()
        self._sections: dict[str, Sequence[tuple[Text | str, str]]] = dict(keys)
        if state is not None:
            words, terms = _words_on(self.app.screen), glossary(state).items()
            rules = [term for term in terms if term[0].startswith("rules.")]
            own = {each: format_ground(state, each) for each in state.board.own_shown}
            self._sections = {
                "Words on the screen now": [term for term in terms if is_in(term[0], words)],
                "What the marks mean": list(_legend(palette_of(self.app), own)),
                **keys,
                "Other words": [term for term in terms if not (term in rules or is_in(term[0], words))],
                "House rules": rules,
            }
        self._sections["On every screen"] = _EVERYWHERE

    def _show(self, sought: str | None = "") -> None:
        sought, gold = (sought or "").casefold(), f"bold {palette_of(self.app).gold}"
        parts: list[RenderableType] = [plain(self._intro)] if self._intro and not sought else []
        for title, rows in self._sections.items():
            table = Table.grid(padding=(0, 2))
            longest = max((len(word) for key, _ in rows for word in str(key).split()), default=0)
            table.add_column(width=clamp(longest, 13, 28), overflow="fold")
            table.add_column()
            for key, meaning in rows:
                if sought in f"{key} {meaning}".casefold():
                    table.add_row(plain(key, gold) if isinstance(key, str) else key, plain(meaning))
            if table.rows:
                parts += [Text("\n" * bool(parts) + title, "bold underline"), table]
        self._page.update(Group(*parts) if parts else plain(f"Nothing here mentions '{sought}'."))

    def compose(self) -> ComposeResult:
        with VerticalScroll(self._page, classes="dialog") as page:
            page.border_title = "Help"
        yield KeyBar()

    def on_mount(self) -> None:
        self._show()
        self.query_one(KeyBar).show(
            [Hint("↑↓", "Scroll"), Hint("/", "Find", "find"), Hint("Esc", "Close", "dismiss")]
        )

    def action_find(self) -> None:
        self.app.push_screen(Ask("Find in the help", "Which word?", yes="Find", no="Show all"), self._show)
