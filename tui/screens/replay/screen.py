"""The replay screen: a log, one step at a time."""

from bisect import bisect_right
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.geometry import clamp
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Static

from fistful.sim.lab.chances import turns_of
from fistful.sim.log.reader import Log, read_log
from fistful.sim.log.summary import summarise
from fistful.sim.model.win_chances import Chances
from fistful.sim.rules.game import game_of
from fistful.sim.story import verdict
from fistful.tui.screens.background import Run
from fistful.tui.screens.help import HelpScreen
from fistful.tui.screens.navigator import Navigator
from fistful.tui.screens.replay.exporting import export
from fistful.tui.screens.replay.keys import BINDINGS, HELP, SPEEDS, footer_hints, story_hints, transport_hints
from fistful.tui.screens.replay.replay_map import ReplayMap
from fistful.tui.screens.replay.step_index import StepIndex, neighbour
from fistful.tui.screens.replay.story import ReplayStory
from fistful.tui.screens.replay.summary import SummaryModal
from fistful.tui.screens.replay.track import TeamChart, Timeline, Track
from fistful.tui.screens.replay.whatif import WhatIf, take_over
from fistful.tui.screens.timers import after
from fistful.tui.screens.who_wins import REFRESH_SECONDS, WhoWins, work_out
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import spread
from fistful.tui.widgets.dialogs import Ask, Item, Menu
from fistful.tui.widgets.keybar import KeyBar
from fistful.tui.widgets.map.legend import legend_text
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.text import one_line, plain

STEP_SECONDS = 0.6
CHANCES_AFTER = 0.2
"""The seconds that the screen has to itself before the chances are begun."""
_READ_AT_ONCE = 400
_LEAST_STORY = 26
"""The story gives up columns, down to this many, if that lets the whole map show."""


class ReplayScreen(Screen[None]):
    app: Navigator

    CSS_PATH = "replay.tcss"
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [*BINDINGS]

    def __init__(self, source: Path | Log, at: int | None = None, *, salvage: bool = False) -> None:
        """Raises a `FistfulError` if the log cannot be read, or has no step `at`."""
        super().__init__()
        self.record = source if isinstance(source, Log) else read_log(source, salvage)
        timeline = self.record.timeline
        self.step = self.record.checked(at or 0)
        self.state = timeline.state_at(self.step)
        self.speed = 1.0
        self.step_index = StepIndex(timeline.steps, timeline.opening.game)
        self.summary = summarise(timeline)
        self.map, self.roster, self.story = ReplayMap(), Roster(), ReplayStory(self.step_index)
        self.chart, self.timeline = TeamChart(self.summary.hp, timeline.last), Timeline(self.step_index)
        self._legend = Static(id="legend")
        self._found: list[int] = []
        self._player: Timer | None = None
        self.contested = len(self.summary.teams) > 1
        self.chances = Chances()
        self._wants_hp = False
        self._run: Run[Chances] | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="title", classes="titlebar")
        notes = [
            f"! {warning.message}" + f" (line {warning.line})" * bool(warning.line)
            for warning in self.record.warnings
        ]
        if notes:
            yield Static(plain("\n".join(notes)), id="warnings")
        if about := self._about():
            yield Static(plain(about), id="about")
        with Horizontal(id="main"):
            yield Vertical(self.map, self._legend, id="field")
            with Vertical(id="side"):
                yield self.roster
                yield KeyBar(id="story-keys")
                yield self.story
        yield VerticalScroll(self.chart, id="chart", can_focus=False)
        yield self.timeline
        yield KeyBar(id="transport")
        yield KeyBar(id="footer")

    def _about(self) -> str:
        log, notes = self.record, []
        if log.parent:
            dice = "fresh" if log.parent.step + 1 in log.reseeds else "the same"
            notes.append(
                f"What if, from step {log.parent.step} with {dice} dice, of {one_line(log.parent.log)}"
            )
        if self.contested and (notice := game_of(self.state).file.notice):
            notes.append(notice)
        return "\n".join(notes)

    def on_mount(self) -> None:
        self.set_class(not self.contested, "-scene")
        if self.contested:
            after(CHANCES_AFTER, self, self._begin_chances)
        self._read_on()
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show_title())
        self.seek(self.step)

    def _read_on(self) -> None:
        if not self.step_index.is_read:
            self.step_index.read(_READ_AT_ONCE)
            after(0.02, self, self._read_on)
        else:
            self.timeline.refresh()

    def _begin_chances(self) -> None:
        self._run = run = work_out(self.record.scenario, lambda: turns_of(self.record.timeline))
        self._show_chances(run)

    def _show_chances(self, run: Run[Chances]) -> None:
        if run.going:
            after(2 * REFRESH_SECONDS, self, lambda: self._show_chances(run))
        elif run.problem:
            self.app.warn(run.problem)
        self.chances = run.latest
        self._show_chart()

    def _show_chart(self) -> None:
        """It is of HP until there is a chance to draw."""
        chances = self.chances
        self.chart.chances = chances if chances.at(0) and not self._wants_hp else None
        self.timeline.turning_point = chances.turning_point if chances.turn else None
        self.chart.refresh()
        self.timeline.refresh()
        self._show_keys()

    def on_unmount(self) -> None:
        if self._run is not None:
            self._run.stop()

    def on_resize(self) -> None:
        room = 2 if self.size.height < 32 else self.size.height // 7
        self.query_one("#chart").styles.height = min(self.chart.fit(room), max(3, room))
        crowd = max(len(self.record.timeline.opening.fighters), len(self.state.fighters))
        self.roster.styles.height = min(4 * crowd, max(min(crowd + 2, 7), self.size.height // 3 - 1))
        spare = self.size.width - self.map.least_width
        self.query_one("#side").styles.max_width = spare if spare >= _LEAST_STORY else None
        self.call_after_refresh(lambda: self.roster.show(self.state, self.story.fighter))
        self._show_title()
        self._show_keys()

    def on_screen_suspend(self) -> None:
        self._set_playing(False)

    # Drawing

    def seek(self, step: int) -> None:
        timeline = self.record.timeline
        self.step = step = clamp(step, 0, timeline.last)
        self.state = state = timeline.state_at(step)
        self.map.show_step(timeline.steps[step], state)
        self._legend.display = bool(state.board.own_shown)
        if state.board.own_shown:
            self._legend.update(legend_text(state.board, palette_of(self.app)))
        self.roster.show(state, self.story.fighter)
        self.story.show(step, state)
        self.chart.show(step, state.teams)
        self.timeline.show(step)
        self._show_title()
        self._show_keys()

    def _show_title(self) -> None:
        palette, state = palette_of(self.app), self.state
        fights = len(self.record.scenario.chain)
        stage = f"fight {state.stage + 1} of {fights}, " if fights > 1 else ""
        left = Text.assemble(
            ("Replay  ", palette.faint),
            (one_line(state.scenario.name), f"bold {palette.gold}"),
            (f"  {stage}seed {self.record.seed}", palette.faint),
        )
        now = verdict(state) if state.ended else f"Round {state.round}" if state.contested else "A scene"
        right = Text(one_line(now), "bold")
        right.truncate(self.size.width // 2, overflow="ellipsis")
        self.query_one("#title", Static).update(spread(left, right, self.size.width - 2), layout=False)

    def _show_keys(self) -> None:
        hints = footer_hints(self.contested, self._wants_hp, self.chances.progress, self.size.width > 109)
        self.query_one("#footer", KeyBar).show(hints)
        self.query_one("#transport", KeyBar).show(*transport_hints(self.playing, self.speed))
        place = bisect_right(self._found, self.step), len(self._found)
        self.query_one("#story-keys", KeyBar).show(
            *story_hints(self.story.fighter, self.story.sought, *place)
        )

    # Moving through the log

    @property
    def playing(self) -> bool:
        return self._player is not None

    def _set_playing(self, playing: bool) -> None:
        if self._player is not None:
            self._player.stop()
        self._player = self.set_interval(STEP_SECONDS / self.speed, self._play_on) if playing else None
        if self.query("#transport"):  # the screen is also suspended as it is taken down
            self._show_keys()

    def _play_on(self) -> None:
        self.seek(self.step + 1)
        if self.step == self.record.timeline.last:
            self._set_playing(False)

    def action_play(self) -> None:
        if not self.playing and self.step == self.record.timeline.last:
            self.seek(0)
        self._set_playing(not self.playing)

    def action_speed(self, way: int) -> None:
        self.speed = SPEEDS[clamp(SPEEDS.index(self.speed) + way, 0, len(SPEEDS) - 1)]
        self._set_playing(self.playing)

    def action_go(self, step: int) -> None:
        """Pause at a step. One below 0 counts from the end."""
        self._set_playing(False)
        self.seek(step if step >= 0 else len(self.step_index.steps) + step)

    def action_jump(self, unit: str, way: int) -> None:
        if unit == "moment":
            target = self.step_index.moment(self.step, way)
        else:
            marks = {"turn": self.step_index.turns, "round": self.step_index.rounds}
            target = neighbour(marks.get(unit, range(len(self.step_index.steps))), self.step, way)
        self.action_go(target if target is not None else -1 if way > 0 else 0)

    @work
    async def action_ask_step(self) -> None:
        last = self.record.timeline.last
        answer = await self.app.push_screen_wait(
            Ask("Go to a step", f"Which step, from 0 to {last}?", yes="Go")
        )
        if answer is not None and answer.isdecimal() and len(answer) < 12 and int(answer) <= last:
            self.action_go(int(answer))
        elif answer is not None:
            self.app.warn(f"This log has steps 0 to {last}, not {answer}")

    def on_track_sought(self, message: Track.Sought) -> None:
        self.action_go(message.step)

    def on_story_log_clicked(self, message: ReplayStory.Clicked) -> None:
        if message.line < len(self.story.numbers):
            self.action_go(self.story.numbers[message.line])

    def action_pan(self, across: int, down: int) -> None:
        self.map.pan(across, down)

    def action_zoom(self) -> None:
        self.map.action_zoom()

    # Where it turned

    def action_turning_point(self) -> None:
        self.app.clear_notifications()
        if not self.contested:
            self.app.warn("There is only one team, so nothing turned.")
        elif self.chances.turn is None and self.chances.progress < 1:
            self.app.tell("The chances are still being worked out.")
        else:
            self.action_go(self.chances.turning_point)
            self.app.tell(self.chances.verdict + " That is a first guess." * (self.chances.progress < 1))

    def action_switch_chart(self) -> None:
        self._wants_hp = not self._wants_hp
        self._show_chart()

    def action_who_wins(self) -> None:
        self.app.push_screen(WhoWins(self.record.scenario, self.state, self.step))

    # The story

    def _narrow(self, fighter: str | None, sought: str) -> None:
        self.story.follow(fighter)
        self.story.sought = sought
        self._found = self.step_index.found(sought, fighter) if sought else []
        self.seek(self.step)

    @work
    async def action_filter(self) -> None:
        tallies = self.summary.fighters
        names = [None, *tallies]
        titles = ["Everyone", *(f"{name} ({tally.team})" for name, tally in tallies.items())]
        items = [Item(str(number) if number < 10 else "", title) for number, title in enumerate(titles)]
        if (choice := await self.app.push_screen_wait(Menu("Whose story?", items))) is not None:
            self._narrow(names[choice], self.story.sought)

    @on(Roster.Picked)
    def _toggle_filter(self, message: Roster.Picked) -> None:
        self._narrow(None if message.name == self.story.fighter else message.name, self.story.sought)

    @work
    async def action_search(self) -> None:
        ask = Ask("Search the story", "Find which words?", self.story.sought, "Find")
        if (words := await self.app.push_screen_wait(ask)) is not None:
            self._narrow(self.story.fighter, words)
            if self.step not in self._found:
                self.action_match(1)

    def action_match(self, way: int) -> None:
        if self._found:
            target = neighbour(self._found, self.step, way)
            self.action_go(self._found[0 if way > 0 else -1] if target is None else target)
        elif self.story.sought:
            self.app.warn(f"'{self.story.sought}' is not in the story")

    def action_clear(self) -> None:
        self._narrow(None, "")

    # Leaving the replay

    def action_back(self) -> None:
        if self.story.fighter is not None or self.story.sought:
            self.action_clear()
        elif self.app.screen is self:
            self.app.back()

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(HELP, state=self.state))

    def action_summary(self) -> None:
        self.app.push_screen(SummaryModal(self.record, self.summary, self.step))

    def action_export(self) -> None:
        self.run_worker(export(self.app, self.record, self.chances))

    @work
    async def action_what_if(self) -> None:
        if self.state.ended and not self.state.can_go_on:
            self.app.warn("The fight is over at this step. Go back to one that you would play differently.")
        elif takeover := await self.app.push_screen_wait(WhatIf(self.state, self.step)):
            with self.app.reporting():
                self.app.open_play(take_over(self.record, self.step, takeover))
