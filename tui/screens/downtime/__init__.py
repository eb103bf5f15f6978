"""What the camp and the scene share: people, the story, and actions that wait for no turn."""

from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.events import Key
from textual.widgets import OptionList, Static

from fistful.sim.engine.aiming import on_best_target
from fistful.sim.engine.choices import downtime_forms
from fistful.sim.model.commands import NextFight
from fistful.sim.model.state import Fighter
from fistful.sim.model.timeline import Step
from fistful.sim.model.views import Form
from fistful.sim.util.durations import format_clock
from fistful.tui.screens.base import SessionScreen
from fistful.tui.screens.downtime.party import Party
from fistful.tui.screens.downtime.side import SideForm
from fistful.tui.screens.help import HelpScreen
from fistful.tui.screens.play.reading import SheetPage
from fistful.tui.screens.play.words import opening_lines
from fistful.tui.session import Session
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import sheet_of, spread
from fistful.tui.widgets.dialogs import Item, Menu
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.story import StoryLog
from fistful.tui.widgets.text import one_line

_STORY_STEPS = 2000
"""A long log is told from this many steps back, so that the screen opens at once."""
_SHARED_KEYS = (
    ("↑ ↓", "Choose who acts"),
    ("Enter", "List what they can do"),
    ("i", "Their whole sheet"),
    ("PgUp PgDn", "Scroll the story"),
    ("u, U", "Undo, redo"),
    ("G", "The GM's changes, real dice, and saving the position"),
    ("R", "House rules"),
)


class DowntimeScreen(SessionScreen):
    """A subclass says who is here and what they can do. Every rule comes from the game."""

    CSS_PATH = Path(__file__).with_name("downtime.tcss")
    AUTO_FOCUS = "Party"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("G", "gm", "GM"),
        Binding("R", "rules", "House rules"),
        Binding("i", "sheet", "Sheet"),
        Binding("question_mark", "help", "Help"),
        Binding("pageup", "page(-1)", "Scroll up", priority=True),
        Binding("pagedown", "page(1)", "Scroll down", priority=True),
    ]
    PLACE: ClassVar[str]
    ABOUT: ClassVar[str]
    OWN_KEYS: ClassVar[tuple[tuple[str, str], ...]]
    WAY_OUT: ClassVar[Hint]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._stage = session.state.stage
        self.party = Party()
        self.story = StoryLog()
        self.story.can_focus = False
        self._first_told = max(0, len(session.fight.steps) - _STORY_STEPS)
        self._title, self._sheet = Static(classes="titlebar"), Static()
        self._actions, self._keys = KeyBar(id="actions"), KeyBar(id="keys")

    def compose(self) -> ComposeResult:
        yield self._title
        with Horizontal(id="table"):
            with Vertical(id="people"):
                yield self.party
                with VerticalScroll(id="sheet", can_focus=False) as sheet:
                    sheet.border_title = "Sheet"
                    yield self._sheet
            self.story.border_title = "Story"
            yield self.story
        yield self._actions
        yield self._keys

    def people(self) -> list[Fighter]:
        return list(self.state.fighters.values())

    def forms(self) -> list[Form]:
        return downtime_forms(self.state, self.chosen)

    def hints(self) -> list[Hint]:
        """The screen's own actions, as things stand."""
        return []

    def has_moved_on(self) -> bool:
        """Whether the state has become one for another screen."""
        return self.state.stage != self._stage

    @property
    def chosen(self) -> Fighter:
        fighter: Fighter | None = self.state.fighters.get(self.party.chosen or "")
        return fighter or self.people()[0]

    def show_state(self) -> None:
        if self.has_moved_on():
            self.app.open_play(self.session)
            return
        self.show_story(self.session.fight.steps[-1])
        self.party.show(self.state, self.people())
        self._show_title()
        self._show_chosen()

    def show_story(self, last: Step) -> None:
        """`last` is the newest step, or as much of it as is to be told."""
        self.story.show_steps([*self.session.fight.steps[self._first_told : -1], last], self.state)

    def _show_title(self) -> None:
        state, palette = self.state, palette_of(self.app)
        fights = len(self.session.fight.scenario.chain)
        about = [self.session.game.title, *([f"{state.stage + 1} of {fights}"] if fights > 1 else [])]
        left = Text.assemble(
            (f"{self.PLACE}  ", f"bold {palette.gold}"),
            (one_line(state.scenario.name), "bold"),
            (f"  {', '.join(about)}", palette.faint),
        )
        timed = state.clock or self.session.game.file.round_seconds
        notes = ["real dice"] * self.session.has_rollers + [format_clock(state.clock)] * bool(timed)
        self._title.update(spread(left, Text("  ".join(notes), "bold"), self.app.size.width - 2))

    def _show_chosen(self) -> None:
        if self.has_moved_on():
            return
        self._sheet.update(sheet_of(self.state, self.chosen, palette_of(self.app)))
        if self.session.scripted:
            self._actions.show(
                [" The scenario's script is playing. "], [Hint("Space", "Skip to its end", "skip")]
            )
        else:
            offered = [Hint(f.key or "", f.title, f"form({index})") for index, f in enumerate(self.forms())]
            self._actions.show(*([hint] for hint in offered))
        back = [Hint("u", "Undo", "undo"), *[Hint("U", "Redo", "redo")] * self.session.can_redo]
        usual = [*back, Hint("G", "GM", "gm"), Hint("?", "Help", "help"), self.WAY_OUT]
        self._keys.show(*([hint] for hint in [*self.hints(), *usual]))

    def on_mount(self) -> None:
        self.story.preface = opening_lines(self.session)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.changed())

    def on_resize(self) -> None:
        self._show_title()

    def on_option_list_option_highlighted(self) -> None:
        self._show_chosen()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        """A click only chooses someone. Enter, or a click on whoever is chosen, lists their actions."""
        if not self.party.just_chosen and not self.session.scripted:
            items = [Item(form.key or "", form.title) for form in self.forms()]
            if items:
                self.app.push_screen(Menu(self.chosen.name, items), self.action_form)

    def on_key(self, event: Key) -> None:
        if self.session.scripted:
            if event.key == "space":
                self.action_skip()
        elif event.character in (keys := [form.key or "" for form in self.forms()]):
            event.stop()
            self.action_form(keys.index(event.character))

    def action_skip(self) -> None:
        self.session.paused = False
        while self.session.scripted and self.is_active:
            self.advance()

    def action_form(self, index: int | None) -> None:
        if index is not None:
            form = SideForm(self.state, on_best_target(self.state, self.forms()[index]), self.story)
            self.app.push_screen(form, self._decide_any)

    def action_go_on(self) -> None:
        if not self.session.scripted:
            self.session.paused = False
            self.decide(NextFight())

    def action_page(self, by: int) -> None:
        self.story.scroll_relative(y=by * (self.story.size.height - 1), animate=False)

    def action_sheet(self) -> None:
        self.app.push_screen(SheetPage(self.state, self.chosen.name))

    def action_gm(self) -> None:
        self.open_gm(self.chosen, self.chosen.at or (0, 0))

    def action_help(self) -> None:
        offered = [(form.key or "", form.title) for form in self.forms()]
        keys = {f"What {self.chosen.name} can do": offered, self.PLACE: [*self.OWN_KEYS, *_SHARED_KEYS]}
        self.app.push_screen(HelpScreen(keys, self.ABOUT))
