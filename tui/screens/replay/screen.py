"""The replay screen: a log, one step at a time."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.geometry import clamp
from textual.timer import Timer
from textual.widgets import Static

from fistful.sim.lab.chances import turns_of
from fistful.sim.log.reader import Log, read_log
from fistful.sim.log.summary import summarise
from fistful.sim.model.win_chances import Chances
from fistful.sim.util.words import listed
from fistful.tui.screens.replay.dialogs import SummaryModal, WhatIf, export, take_over
from fistful.tui.screens.replay.story import ReplayStory, StepIndex, neighbour
from fistful.tui.screens.replay.track import TeamChart, TimelineTrack
from fistful.tui.screens.replay.viewer import Viewer
from fistful.tui.screens.who_wins import WhoWinsDialog, work_out
from fistful.tui.widgets.dialogs import Ask, numbered
from fistful.tui.widgets.keybar import HELP, Hint, Hints, KeyBar, bindings
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.text import one_line, plain

_KEYS = {
    "Moving through the fight": (
        Hint("Space", "Play or pause", "play"),
        Hint("- +", "Slower or faster", "speed({})"),
        Hint("← →", "A step back or on", "jump('step', {})"),
        Hint("↑ ↓", "A turn back or on", "jump('turn', {})"),
        Hint("[ ]", "A round back or on; also PgUp and PgDn", "jump('round', {})"),
        Hint("< >", "The last or next moment that mattered", "jump('moment', {})"),
        Hint("Home End", "The start or the end", "jump('end', {})"),
        Hint("g", "Go to a step by its number", "ask_step"),
        Hint("Click", "On the timeline, the chart or the story: go there"),
    ),
    "The timeline": (
        Hint("┼", "A round begins"),
        Hint("◇", "A moment: a wound tier, a fall, a fumble, the end"),
        Hint("★", "The turning point"),
    ),
    "The story": (
        Hint("f", "Follow one fighter; or click it, or its card", "filter"),
        Hint("/", "Search", "search"),
        Hint("n N", "The next or the last match"),
        Hint("Esc", "Clear the filter and the search; then leave"),
    ),
    "The map": (Hint("z", "Zoom"), Hint("Shift+arrows", "Scroll")),
    "Studying it": (
        Hint("t", "Go to the turning point", "turning_point"),
        Hint("c", "Who wins from here?", "who_wins"),
        Hint("h", "Chart each team's HP, or its chance to win", "switch_chart"),
        Hint("s", "Summary: damage, hit rates, defences and luck", "summary"),
        Hint("w", "What if: take over from this step, in a new log", "what_if"),
        Hint("e", "Export as HTML, Markdown or CSV", "export"),
    ),
}
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
STEP_SECONDS = 0.6
CHANCES_AFTER = 0.2
"""The seconds that the screen has to itself before the chances are begun."""
_READ_AT_ONCE = 400
_LEAST_STORY = 26
"""The story gives up columns, down to this many, if that lets the whole map show."""


def _pair(back: str, words: str, on: str, action: str) -> list[Hint | str]:
    return [Hint(back, "", action.format(-1)), words, Hint(on, "", action.format(1)), " "]


def footer_hints(contested: bool, charting_hp: bool, progress: float, wide: bool) -> Hints:
    odds = (
        Hint("t", "Turned" if progress == 1 else f"{progress:.0%} done", "turning_point"),
        Hint("c", "Who wins?", "who_wins"),
        Hint("h", "Odds" if charting_hp else "HP", "switch_chart"),
    )
    spare = (Hint("g", "Go to step", "ask_step"), Hint("z", "Zoom", "zoom"))
    return [
        Hint("w", "What if", "what_if"),
        *odds * contested,
        Hint("s", "Summary", "summary"),
        Hint("e", "Export", "export"),
        *spare * (wide or not contested),
        HELP,
        Hint("Esc", "Back" * (wide or not contested), "back"),
    ]


def transport_hints(playing: bool, speed: float) -> list[Hints]:
    units = (("←", "step", "→"), ("↑", "turn", "↓"), ("[", "round", "]"), ("<", "moment", ">"))
    return [
        [Hint("Space", "Pause" if playing else "Play ", "play", playing), " "],
        *(_pair(back, unit, on, f"jump('{unit}', {{}})") for back, unit, on in units),
        _pair("-", f"{speed:g}×", "+", "speed({})"),
    ]


def story_hints(fighter: str | None, sought: str, place: int, matches: int) -> Iterator[Hints]:
    yield Hint("f", "Everyone" if fighter is None else fighter[:16], "filter", fighter is not None)
    yield Hint("/", sought[:16] or "Search", "search", bool(sought))
    if sought:
        yield _pair("N", f"{place}/{matches}", "n", "match({})")
    if sought or fighter is not None:
        yield Hint("Esc", "Clear", "back")


class ReplayScreen(Viewer):
    CSS_PATH = "replay.tcss"
    AUTO_FOCUS = ""
    KEYS, BINDINGS = _KEYS, bindings(*_KEYS.values(), {"=": "speed(1)", "C": "who_wins"})
    BINDINGS += bindings({"PgUp PgDn": "jump('round', {})", "comma .": "jump('moment', {})"})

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
        self.story = ReplayStory(self.step_index, self.go)
        self.chart = TeamChart(self.summary.hp, timeline.last, self.go)
        self.timeline = TimelineTrack(self.step_index, self.go)
        self._story_keys, self._transport, self._footer = KeyBar(), KeyBar(id="transport"), KeyBar()
        self._found: list[int] = []
        self._player: Timer | None = None
        self.contested = len(self.summary.teams) > 1
        self.chances = Chances()
        self._wants_hp = False

    def compose(self) -> ComposeResult:
        yield self.titlebar
        if warnings := self.record.warnings:
            notes = (f"! {each.message}" + f" (line {each.line})" * bool(each.line) for each in warnings)
            yield Static(plain("\n".join(notes)), id="warnings")
        if about := "\n".join(self._about()):
            yield Static(plain(about), id="about")
        side = Vertical(self.roster, self._story_keys, self.story, id="side")
        yield Horizontal(self.field, side, id="main")
        yield VerticalScroll(self.chart, id="chart", can_focus=False)
        yield from (self.timeline, self._transport, self._footer)

    def _about(self) -> Iterator[str]:
        if parent := self.record.parent:
            dice = "fresh" if parent.step + 1 in self.record.reseeds else "the same"
            yield f"What if, from step {parent.step} with {dice} dice, of {one_line(parent.log)}"
        if self.contested and (notice := self.state.game.file.notice):
            yield notice

    def on_mount(self) -> None:
        self.set_class(not self.contested, "-scene")
        if self.contested:
            self.after(CHANCES_AFTER, self._work_out)
        self._read_on()
        self.seek(self.step)

    def _read_on(self) -> None:
        if not self.step_index.is_read:
            self.step_index.read(_READ_AT_ONCE)
            self.after(0.02, self._read_on)
        else:
            self.timeline.refresh()

    @work
    async def _work_out(self) -> None:
        with self.app.reporting():
            await work_out(self.record.scenario, lambda: turns_of(self.record.timeline), self._chart, jobs=8)

    def _chart(self, chances: Chances) -> None:
        """The chart is of HP until there is a chance to draw."""
        self.chances = chances
        self.chart.chances = chances if chances.at(0) and not self._wants_hp else None
        self.timeline.turns = (chances.turning_point,) if chances.turn else ()
        self.chart.refresh()
        self.redraw()

    def on_resize(self) -> None:
        room = 2 if self.size.height < 32 else self.size.height // 7
        self.query_one("#chart").styles.height = min(self.chart.fit(room), max(3, room))
        crowd = max(len(self.record.timeline.opening.fighters), len(self.state.fighters))
        self.roster.styles.height = min(4 * crowd, max(min(crowd + 2, 7), self.size.height // 3 - 1))
        spare = self.size.width - self.map.least_width
        self.query_one("#side").styles.max_width = spare if spare >= _LEAST_STORY else None
        self.call_after_refresh(lambda: self.roster.show(self.state, self.story.fighter))
        self.redraw()

    def on_screen_suspend(self) -> None:
        self._set_playing(False)

    # Drawing

    def seek(self, step: int) -> None:
        timeline = self.record.timeline
        self.step = step = clamp(step, 0, timeline.last)
        self.show_step(timeline.steps[step], timeline.state_at(step), self.story.fighter)
        self.story.show(step, self.state)
        self.chart.step, self.chart.teams, self.timeline.step = step, self.state.teams, step
        self.redraw()

    def redraw(self) -> None:
        state, fights = self.state, len(self.record.scenario.chain)
        stage = f"fight {state.stage + 1} of {fights}, " if fights > 1 else ""
        now = f"Round {state.round}" if state.contested else "A scene"
        bots = f", chances for {listed(self.chances.tactics)} bots" if self.chart.chances else ""
        self.show_title("Replay  ", f"{stage}seed {self.record.seed}{bots}", now)
        self._show_keys()

    def _show_keys(self) -> None:
        wide, matches = self.size.width > 109, (bisect_right(self._found, self.step), len(self._found))
        self._footer.show(footer_hints(self.contested, self._wants_hp, self.chances.progress, wide))
        self._transport.show(*transport_hints(self.playing, self.speed))
        self._story_keys.show(*story_hints(self.story.fighter, self.story.sought, *matches))

    # Moving through the log

    @property
    def playing(self) -> bool:
        return self._player is not None

    def _set_playing(self, playing: bool) -> None:
        if self._player is not None:
            self._player.stop()
        self._player = self.set_interval(STEP_SECONDS / self.speed, self._play_on) if playing else None
        if self._transport.is_attached:  # the screen is also suspended as it is taken down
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

    def go(self, step: int) -> None:
        """Pause at a step."""
        self._set_playing(False)
        self.seek(step)

    def action_jump(self, unit: str, way: int) -> None:
        """Past the last of its kind is the end of the log."""
        index, last = self.step_index, self.record.timeline.last
        marks = {"step": range(last + 1), "turn": index.turns, "round": index.rounds}.get(unit, ())
        target = index.moment(self.step, way) if unit == "moment" else neighbour(marks, self.step, way)
        self.go(way * last if target is None else target)

    def action_ask_step(self) -> None:
        def answered(answer: str) -> None:
            if answer.isdecimal() and len(answer) < 12 and int(answer) <= last:
                self.go(int(answer))
            else:
                self.app.warn(f"This log has steps 0 to {last}, not {answer}")

        last = self.record.timeline.last
        Ask("Go to a step", f"Which step, from 0 to {last}?", yes="Go").open(answered)

    # Where it turned

    def action_turning_point(self) -> None:
        self.app.clear_notifications()
        if not self.contested:
            self.app.warn("There is only one team, so nothing turned.")
        elif self.chances.turn is None and self.chances.progress < 1:
            self.app.tell("The chances are still being worked out.")
        else:
            self.go(self.chances.turning_point)
            self.app.tell(self.chances.verdict + " That is a first guess." * (self.chances.progress < 1))

    def action_switch_chart(self) -> None:
        self._wants_hp = not self._wants_hp
        self._chart(self.chances)

    def action_who_wins(self) -> None:
        WhoWinsDialog(self.record.scenario, self.state, self.step).open()

    # The story

    def _narrow(self, fighter: str | None, sought: str) -> None:
        self.story.follow(fighter)
        self.story.sought = sought
        self._found = self.step_index.found(sought, fighter) if sought else []
        self.seek(self.step)

    def action_filter(self) -> None:
        names = {f"{name} ({tally.team})": name for name, tally in self.summary.fighters.items()}
        menu = numbered("Whose story?", {"Everyone": "", **names}, start=0)
        menu.open(lambda name: self._narrow(name or None, self.story.sought))

    def on_roster_picked(self, message: Roster.Picked) -> None:
        self._narrow(None if message.name == self.story.fighter else message.name, self.story.sought)

    def action_search(self) -> None:
        def answered(words: str) -> None:
            self._narrow(self.story.fighter, words)
            if self.step not in self._found:
                self.action_match(1)

        Ask("Search the story", "Find which words?", self.story.sought, "Find").open(answered)

    def action_match(self, way: int) -> None:
        if self._found:
            target = neighbour(self._found, self.step, way)
            self.go(self._found[0 if way > 0 else -1] if target is None else target)
        elif self.story.sought:
            self.app.warn(f"'{self.story.sought}' is not in the story")

    # Leaving the replay

    def action_back(self) -> None:
        if self.story.fighter is not None or self.story.sought:
            self._narrow(None, "")
        else:
            super().action_back()

    def action_summary(self) -> None:
        SummaryModal(self.record, self.summary, self.step).open()

    @work
    async def action_export(self) -> None:
        if path := await export(self.record, self.chances):
            self.app.tell(f"Wrote {path.absolute()}")

    @work
    async def action_what_if(self) -> None:
        if self.state.ended and not self.state.can_go_on:
            self.app.warn("The fight is over at this step. Go back to one that you would play differently.")
        elif takeover := await WhatIf(self.state, self.step).answer():
            with self.app.reporting():
                self.app.open_play(take_over(self.record, self.step, takeover))
