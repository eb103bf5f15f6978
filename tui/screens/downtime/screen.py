"""What the camp and the scene share: people, the story, and actions that wait for no turn."""

from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import OptionList, Static

from fistful.sim.engine.aiming import on_best_target
from fistful.sim.engine.choices import downtime_forms
from fistful.sim.model.commands import NextFight
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Form
from fistful.sim.util.durations import format_clock
from fistful.tui.screens.base import SessionScreen
from fistful.tui.screens.downtime.party import Party
from fistful.tui.screens.help import HelpScreen
from fistful.tui.session import Session
from fistful.tui.widgets.cards import sheet_of
from fistful.tui.widgets.dialogs import Menu
from fistful.tui.widgets.form import FormModal
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.story import StoryLog
from fistful.tui.widgets.text import bold, faint, heading, spread

_SHARED_KEYS = (
    Hint("↑ ↓", "Choose who acts"),
    Hint("Enter", "List what they can do"),
    Hint("i", "Their whole sheet", "sheet"),
    Hint("PgUp PgDn", "Scroll the story", "page({})"),
    Hint("u, U", "Undo, redo"),
    Hint("G", "The GM's changes, real dice, and saving the position", "gm"),
    Hint("R", "House rules", "rules"),
)


class SideForm(FormModal):
    """A form under the story, which leaves the people and the last lines in view while it is filled in."""

    def __init__(self, state: State, form: Form, story: StoryLog) -> None:
        super().__init__(state, form)
        self._story = story

    def on_form_view_changed(self) -> None:
        self.call_after_refresh(self._make_room)

    def _make_room(self) -> None:
        if self.is_active:
            self._story.styles.margin = (0, 0, self.box.outer_size.height, 0)

    def on_screen_suspend(self) -> None:
        self._story.styles.margin = 0


class DowntimeScreen(SessionScreen):
    """A subclass says who is here and what they can do. Every rule comes from the game."""

    CSS_PATH = "downtime.tcss"
    AUTO_FOCUS = "Party"
    BINDINGS = bindings(_SHARED_KEYS, [HELP], {"Space": "skip"}, priority=True)
    PLACE: ClassVar[str]
    PEOPLE: ClassVar[str]
    OWN_KEYS: ClassVar[tuple[Hint, ...]]
    WAY_OUT: ClassVar[Hint]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._stage, self.party = session.state.stage, Party()
        self.party.border_title = self.PEOPLE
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
        return downtime_forms(self.state, self.subject)

    def hints(self) -> list[Hint]:
        """The screen's own actions, as things stand."""
        return []

    def has_moved_on(self) -> bool:
        """Whether the state has become one for another screen."""
        return self.state.stage != self._stage

    @property
    def subject(self) -> Fighter:
        return self.state.fighters.get(self.party.chosen or "") or self.people()[0]

    def show_state(self) -> None:
        if self.has_moved_on():
            self.app.open_play(self.session)
            return
        self.story.show(self.session.fight.timeline, self.state)
        self.party.show(self.state, self.people())
        self._show_title()
        self._show_chosen()

    @on(events.Resize)
    def _show_title(self) -> None:
        state = self.state
        fights = len(self.session.fight.scenario.chain)
        about = [self.session.game.title, *([f"{state.stage + 1} of {fights}"] if fights > 1 else [])]
        left = Text.assemble(
            heading(f"{self.PLACE}  "), bold(state.scenario.name), faint(f"  {', '.join(about)}")
        )
        timed = state.clock or self.session.game.file.round_seconds
        notes = ["real dice"] * self.session.has_rollers + [format_clock(state.clock)] * bool(timed)
        self._title.update(spread(left, bold("  ".join(notes)), self.app.size.width - 2))

    @on(OptionList.OptionHighlighted)
    def _show_chosen(self) -> None:
        if self.has_moved_on():
            return
        self._sheet.update(sheet_of(self.state, self.subject))
        if self.session.scripted:
            skip = Hint("Space", "Skip to its end", "skip")
            self._actions.show([" The scenario's script is playing. "], skip)
        else:
            self._actions.show(*self._offered())
        back = [Hint("u", "Undo", "undo"), *[Hint("U", "Redo", "redo")] * self.session.can_redo]
        self._keys.show(*self.hints(), *back, Hint("G", "GM", "gm"), HELP, self.WAY_OUT)

    def _offered(self) -> list[Hint]:
        return [Hint(form.key or "", form.title, f"form({index})") for index, form in enumerate(self.forms())]

    def redraw(self) -> None:
        self.changed()

    def on_option_list_option_selected(self) -> None:
        if not self.session.scripted and (offered := self._offered()):
            Menu(self.subject.name, (hint[:3] for hint in offered)).open(self.run_action)

    def action_skip(self) -> None:
        self.session.paused = False
        while self.session.scripted and self.is_active:
            self.advance()

    def action_form(self, index: int) -> None:
        SideForm(self.state, on_best_target(self.state, self.forms()[index]), self.story).open(self.decide)

    def action_go_on(self) -> None:
        if not self.session.scripted:
            self.session.paused = False
            self.decide(NextFight())

    def action_help(self) -> None:
        keys = {self.PLACE: [*self.OWN_KEYS, *_SHARED_KEYS]}
        HelpScreen({f"What {self.subject.name} can do": self._offered(), **keys}, self.INTRO).open()
