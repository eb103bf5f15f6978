"""The screens on which nobody takes turns: the camp after a fight, and a scene with nobody to fight."""

from asyncio import TimerHandle
from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve, frozen
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.events import Key
from textual.widgets import OptionList, Static

from fistful.sim.engine.aiming import on_best_target
from fistful.sim.engine.choices import downtime_forms, table_forms
from fistful.sim.model.commands import NextFight
from fistful.sim.model.events import Rolled
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.timeline import LogStep
from fistful.sim.model.views import Form
from fistful.sim.rules.game import Game
from fistful.sim.story import sheets, tell_step
from fistful.sim.util.durations import format_clock
from fistful.tui.screens.base import SessionScreen
from fistful.tui.screens.reading import HelpScreen
from fistful.tui.session import Session
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import card_lines, conditions, sheet_of
from fistful.tui.widgets.dialogs import Menu, PickList
from fistful.tui.widgets.form import FormModal
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.story import StoryLog
from fistful.tui.widgets.text import bold, faint, heading, one_line, spread

_POINTER = 2
_SHARED_KEYS = (
    Hint("↑ ↓", "Choose who acts"),
    Hint("Enter", "List what they can do"),
    Hint("i", "Their whole sheet", "sheet"),
    Hint("PgUp PgDn", "Scroll the story", "page({})"),
    Hint("u, U", "Undo, redo"),
    Hint("G", "The GM's changes, real dice, and saving the position", "gm"),
    Hint("R", "House rules", "rules"),
)
_MOST_BEATS = 10
"""However many rolls a step has, they are all on the table within this many of the bots' pauses."""


@frozen
class _Entry:
    """Drawn when its width is known. The state is a copy, since the live one may move on before then."""

    state: State
    name: str
    chosen: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        state, fighter = self.state, self.state.fighters[self.name]
        width, alive = max(8, options.max_width - _POINTER), fighter.status is not Status.DEAD
        # A game without a clock has no healing to plan, so an unhurt fighter's numbers say nothing here.
        numbers = alive and (state.game.file.round_seconds or fighter.hp_left < fighter.hp)
        lines = card_lines(state, fighter, width, 1 + self.chosen if numbers else 0)
        if alive and not numbers and (notes := conditions(state, fighter)):
            lines.append(Text(one_line(", ".join(notes)), colours().warning))
        if alive:
            lines += [faint(note) for note in sheets.downtime_notes(state, fighter)]
        rows = Table.grid(Column(width=_POINTER), Column(width=width, overflow="fold"))
        for index, line in enumerate(lines):
            rows.add_row(Text("▶" if self.chosen and not index else "", colours().gold), line)
        yield rows


class Party(PickList):
    def __init__(self) -> None:
        super().__init__()
        self.chosen: str | None = None
        self._state: State | None = None
        self._names: list[str] = []

    def show(self, state: State, people: Sequence[Fighter]) -> None:
        self._state, self._names = state.copy(), [fighter.name for fighter in people]
        if self.chosen not in self._names:
            self.chosen = self._names[0]
        self.set_options(_Entry(self._state, name, name == self.chosen) for name in self._names)
        self.highlighted = self._names.index(self.chosen)

    def watch_highlighted(self, highlighted: int | None) -> None:
        if self._state is not None and highlighted is not None and self._names[highlighted] != self.chosen:
            was, self.chosen = self.chosen, self._names[highlighted]
            for index, name in enumerate(self._names):
                if name in (was, self.chosen):
                    self.replace_option_prompt_at_index(index, _Entry(self._state, name, name != was))
        super().watch_highlighted(highlighted)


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
        place, name = heading(f"{self.PLACE}  "), bold(state.scenario.name)
        left = Text.assemble(place, name, faint(f"  {', '.join(about)}"))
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


class CampScreen(DowntimeScreen):
    """Healing and rest on the game clock, and the way on to the next fight."""

    PLACE, PEOPLE = "Camp", "Who is here"
    INTRO = (
        "Choose a healer, then an action; its form names the patient and shows what to expect. Under each "
        "name is what may still be done for them. The clock at the top moves on as time is spent."
    )
    OWN_KEYS = (
        Hint("b", "Let the bots heal and rest as they would in a batch. One undo takes it all back", "bots"),
        Hint("n", "Go on to the next fight of the run, in the same log", "go_on"),
        Hint("Esc", "Back to the map", "back"),
    )
    WAY_OUT = Hint("Esc", "Map", "back")
    BINDINGS = bindings(OWN_KEYS, {"q": "back"})

    def people(self) -> list[Fighter]:
        """The side that holds the field, with those who can act first; then the others; then the dead."""
        victors = {self.state.winner} if self.state.winner else {f.team for f in self.state.standing()}
        own = (fighter for fighter in super().people() if not fighter.summoner)
        return sorted(own, key=lambda f: (f.team not in victors, f.status is Status.DEAD, f.status is not UP))

    def hints(self) -> list[Hint]:
        goes_on = self.state.can_go_on and self.state.scenario.next
        onward = [Hint("n", "Next fight", "go_on")] if goes_on else []
        return [Hint("b", "Let the bots see to it", "bots"), *onward]

    def has_moved_on(self) -> bool:
        return super().has_moved_on() or not (self.state.ended or self.state.at_peace)

    def action_bots(self) -> None:
        chores = iter(lambda: self.session.game.camp(self.state), None)
        if self.session.scripted:
            return
        if first := next(chores, None):
            self.decide(first, chores)
        else:
            self.refuse("The bots find nothing more to do.")


def _beats(step: LogStep, game: Game) -> list[int]:
    """After each of a step's rolls, how many lines of its story are still to come."""
    ends = (index + 1 for index, event in enumerate(step.events[:-1]) if isinstance(event, Rolled))
    lines = len(tell_step(step, game))
    return [lines - len(tell_step(evolve(step, events=step.events[:end]), game)) for end in ends]


class SceneScreen(DowntimeScreen):
    """The table's loop of describing, declaring, checking and narrating."""

    PLACE, PEOPLE = "Scene", "Characters"
    INTRO = (
        "The GM describes, a player declares, the GM may call for a check, and then narrates what comes of "
        "it. Take them in any order: each is a step in the log, which can be undone and replayed."
    )
    OWN_KEYS = (
        Hint("Space", "Skip to the end of a roll, or of the scenario's script"),
        Hint("v", "Play on the map, turn by turn", "map"),
        Hint("o", "Go on, if the scenario names what follows", "go_on"),
        Hint("q", "Leave. The scene stays in its log", "app.leave"),
    )
    BINDINGS = bindings(OWN_KEYS)
    WAY_OUT = Hint("q", "Leave", "app.leave")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._told = len(session.fight.steps)
        self._beats: list[int] = []
        self._beat_seconds = 0.0

    def forms(self) -> list[Form]:
        *before, narrate = table_forms(self.subject)
        return [*before, *super().forms(), narrate]

    def hints(self) -> list[Hint]:
        onward = [Hint("o", "Go on", "go_on")] if self.state.can_go_on else []
        return [Hint("↑↓", "Who"), Hint("i", "Sheet", "sheet"), Hint("v", "Map", "map"), *onward]

    def has_moved_on(self) -> bool:
        return super().has_moved_on() or self.state.contested

    def show_state(self) -> None:
        """A new step's rolls come one at a time, and the rest of the screen waits for the last."""
        steps = self.session.fight.steps
        if len(steps) != self._told:
            is_new, self._told = len(steps) == self._told + 1, len(steps)
            self._beats = _beats(steps[-1], self.session.game) if is_new and self.app.pace else []
            self._beat_seconds = self.app.pace * min(1.5, _MOST_BEATS / max(1, len(self._beats)))
        if self._beats:
            self.story.show(self.session.fight.timeline, self.state, held_back=self._beats[0])
        else:
            super().show_state()

    def schedule(self) -> TimerHandle | None:
        return self.after(self._beat_seconds, self._beat) if self._beats else super().schedule()

    def _beat(self, beats: int = 1) -> None:
        del self._beats[:beats]
        self.changed()

    def on_key(self, event: Key) -> None:
        if self._beats:
            self._beat(len(self._beats))

    def action_skip(self) -> None:
        super().action_skip()
        self._beat(len(self._beats))

    def action_map(self) -> None:
        self.app.open_play(self.session, on_map=True)
