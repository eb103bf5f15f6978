"""Pages that open over a screen, to be read: the help, a full sheet, and the whole story."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text
from textual.containers import VerticalScroll
from textual.geometry import clamp
from textual.widgets import Static

from fistful.sim.engine.fight import Fight
from fistful.sim.grid import Terrain
from fistful.sim.model.state import State
from fistful.sim.story import Ink, line, tell_step
from fistful.sim.story.glossary import glossary, is_in
from fistful.tui.widgets.cards import Badge, sheet_of, track_text
from fistful.tui.widgets.dialogs import Ask, Dialog
from fistful.tui.widgets.keybar import CLOSE, Hint, bindings
from fistful.tui.widgets.map.tiles import Highlight, Look, MapToken, format_ground, sample
from fistful.tui.widgets.story import StoryLog, line_text
from fistful.tui.widgets.text import heading, plain

Keys = Mapping[str, Sequence[Hint]]
"""Under each heading, some keys and what they do."""

_EVERYWHERE = (("F2", "Light or dark theme"), ("F3", "Solid or outlined cells"), ("Ctrl+Q", "Quit"))
_ACTIVE = MapToken(Badge(0, "Kn"), active=True)
_MARKS = {
    Look(pieces=(_ACTIVE,)): "A fighter. Each team has its own colour and shape",
    Look(pieces=(MapToken(Badge(0, "Kn"), afflicted=True),)): "A fighter with a condition",
    Look(pieces=(MapToken(Badge(1, "Ra"), up=False),)): "A fighter who is down or dead",
    Look(pieces=(MapToken(Badge(1, "As"), hidden=True),)): "A fighter whom the players cannot see",
    Look(highlight=Highlight.REACH): "The fighter whose turn it is can move here",
    Look(highlight=Highlight.DANGER): "It can move here, and an enemy can then strike it",
    Look(highlight=Highlight.PATH): "The path to the cursor",
    Look(highlight=Highlight.THREAT): "Within reach of its weapon",
    Look(highlight=Highlight.AREA): "In the area of the action that is being aimed",
    Look(goal=True): "An objective",
    Look(Terrain.WALL): "Wall: blocks movement and sight",
    Look(Terrain.ROUGH): "Rough: costs 2 to enter",
    Look(Terrain.COVER): "Cover: costs 2 to enter, and shelters from shots",
    Look(Terrain.CHASM): "Chasm: blocks movement, but not sight",
}


def _legend(state: State) -> Iterator[tuple[Text, str]]:
    own = {Look(each.like, own=each): format_ground(state, each) for each in state.board.own_shown}
    for look, meaning in (_MARKS | own).items():
        yield sample(look._replace(marked=True), 5), meaning
    yield track_text(("X/", "..", "..")), "Wound tiers: X lethal, / non-lethal, ▪ HP left"
    dice = line(("5", Ink.SUCCESS), " ", ("3", Ink.FAINT), " ", ("1", Ink.ONE))
    yield line_text(dice), "Dice: a success, a failure, and a 1"


class HelpScreen(Dialog[None]):
    HINTS = (Hint("↑↓", "Scroll"), Hint("/", "Find", "find"), CLOSE)
    BINDINGS = bindings(HINTS, {"? q": "dismiss"})

    def __init__(self, keys: Keys, intro: str = "", state: State | None = None) -> None:
        """With the `state` of a fight, it has a glossary and the map's marks."""
        self._intro, self._page = intro, Static()
        super().__init__("Help", VerticalScroll(self._page))
        self._sections: dict[str, Sequence[tuple[Text | str, str]]] = {
            title: [(hint.key, hint.words) for hint in hints] for title, hints in keys.items()
        }
        if state is not None:
            shown = (each for each in self.app.screen.query("*") if each.is_on_screen and not each.children)
            words = "\n".join(strip.text for each in shown for strip in each.render_lines(each.size.region))
            terms = glossary(state).items()
            rules = [term for term in terms if term[0].startswith("rules.")]
            self._sections = {
                "Words on the screen now": [term for term in terms if is_in(term[0], words)],
                "What the marks mean": list(_legend(state)),
                **self._sections,
                "Other words": [term for term in terms if not (term in rules or is_in(term[0], words))],
                "House rules": rules,
            }
        self._sections["On every screen"] = _EVERYWHERE
        self._show()

    def _show(self, sought: str | None = "") -> None:
        sought = (sought or "").casefold()
        parts: list[RenderableType] = [plain(self._intro)] if self._intro and not sought else []
        for title, rows in self._sections.items():
            longest = max((len(word) for key, _ in rows for word in str(key).split()), default=0)
            table = Table.grid(Column(width=clamp(longest, 13, 28), overflow="fold"), "", padding=(0, 2))
            for key, meaning in rows:
                if sought in f"{key} {meaning}".casefold():
                    table.add_row(heading(key) if isinstance(key, str) else key, plain(meaning))
            if table.rows:
                parts += [Text("\n" * bool(parts) + title, "bold underline"), table]
        self._page.update(Group(*parts) if parts else plain(f"Nothing here mentions '{sought}'."))

    def action_find(self) -> None:
        self.app.push_screen(Ask("Find in the help", "Which word?", yes="Find", no="Show all"), self._show)


class SheetPage(Dialog[None]):
    HINTS = (
        Hint("←", "Previous", "turn(-1)"),
        Hint("→", "Next", "turn(1)"),
        Hint("?", "What the words mean", "help"),
        CLOSE,
    )
    BINDINGS = bindings(HINTS, {"Enter i q": "dismiss", "Tab": "turn(1)"}, priority=True)

    def __init__(self, state: State, name: str) -> None:
        self._sheet = Static(sheet_of(state, state.fighters[name]))
        super().__init__("", VerticalScroll(self._sheet))
        self._state, self._index = state, list(state.fighters).index(name)

    def action_help(self) -> None:
        HelpScreen({}, state=self._state).open()

    def action_turn(self, by: int) -> None:
        fighters = list(self._state.fighters.values())
        self._index = (self._index + by) % len(fighters)
        self._sheet.update(sheet_of(self._state, fighters[self._index]))


class StoryPage(Dialog[None]):
    HINTS = (Hint("↑↓ PgUp PgDn", "Scroll"), CLOSE)
    BINDINGS = bindings({"Enter o q": "dismiss"})

    def __init__(self, fight: Fight) -> None:
        story = StoryLog()
        super().__init__("", story)
        story.remove_class("dialog")  # it fills the window
        story.show_lines((line for step in fight.steps for line in tell_step(step, fight.game)), fight.state)
