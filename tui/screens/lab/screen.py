"""The lab screen: pick a question, run it, and watch the fights that stand out."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from rich.console import RenderableType
from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Input, Static

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.lab.batch import WORTH_WATCHING, Batch
from fistful.sim.lab.review.page import review_page
from fistful.sim.lab.review.summary import Review
from fistful.sim.lab.setup import Setup
from fistful.sim.log.store import new_log_path
from fistful.sim.log.writer import record
from fistful.sim.model.scenario import Scenario
from fistful.sim.scenario.bundled import bundled_file
from fistful.sim.scenario.load import load_document
from fistful.sim.util.files import write_text
from fistful.tui.reports.charts import Bar
from fistful.tui.reports.layout import page, titled
from fistful.tui.screens.background import BackgroundRun
from fistful.tui.screens.lab.fields import LabFields
from fistful.tui.screens.lab.topics import TOPICS, LabAnswer
from fistful.tui.screens.page import Page
from fistful.tui.theme import colours
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.saving import ask_for_new_file
from fistful.tui.widgets.text import bold, plain

_REDRAW_SECONDS = 0.25
_PATIENCE = 5
"""The seconds to wait, on leaving, for the workers to go."""
_KEYS = {
    "The lab": (
        Hint(f"1 to {len(TOPICS)}", "Choose a question"),
        Hint("Enter", "Run it, from the scenario's file as it is now", "run"),
        Hint("Tab", "Go to the next field"),
        Hint("↓", "In Vary, Change or Measure: pick from a list of ideas"),
        Hint("↑ ↓", "Scroll the answer"),
        Hint("t c u", "After a batch: replay a typical fight, the closest, or the biggest upset"),
        Hint("s", "After a review: save it as a page to share", "save"),
        Hint("Esc", "Leave the field, stop the run, or go back", "back"),
    ),
    "The questions": tuple(Hint(topic.title, topic.question) for topic in TOPICS),
}
_TOPICS = [Hint(str(index + 1), topic.title, f"topic({index})") for index, topic in enumerate(TOPICS)]
_WATCH = {name: Hint(name[0], name.title(), f"watch('{name}')") for name in WORTH_WATCHING}


def _logged(scenario: Scenario, seed: int) -> Path:
    fight = Fight(load_document(scenario.document), seed)  # a copy, since threads cannot share its caches
    with record(fight, new_log_path(scenario.name)) as writer:
        play_out(fight)
    return writer.path


class LabScreen(Page):
    CSS_PATH = "lab.tcss"
    AUTO_FOCUS = "#answer"
    INTRO = "Fights is a count, or a precision such as 1%. Under each answer is the command that gives it."
    KEYS = _KEYS
    BINDINGS = bindings(_KEYS["The lab"], _TOPICS, _WATCH.values(), [HELP], {"r": "run", "q": "back"})

    def __init__(self, source: str | Path, overrides: Sequence[str] = ()) -> None:
        """Raises `FistfulError` if the scenario cannot be loaded."""
        super().__init__()
        name = Path(source).stem
        by_name = bundled_file(name) == Path(source) and not Path(name).exists()
        self._setup = Setup.load(name if by_name else source, overrides)
        self._fields = LabFields(self._setup)
        self._topic = 0
        self.runs: dict[int, BackgroundRun[LabAnswer]] = {}
        """The last run of each question."""
        self._stopping: list[BackgroundRun[LabAnswer]] = []
        self._drawn: tuple[int, LabAnswer | None, str | None] | None = None
        self._answer: object = None
        """The one that is shown."""

    def compose(self) -> ComposeResult:
        title = " · ".join(("Lab", self._setup.scenario.name, *self._setup.overrides))
        with Horizontal(classes="titlebar"):
            yield Static(bold(title), id="title")
            yield Static(id="status")
            yield Static(id="progress")
        yield KeyBar(id="topics")
        yield self._fields
        yield VerticalScroll(Static(id="report"), id="answer")
        yield KeyBar(id="keys")

    def on_mount(self) -> None:
        self.action_topic(0)
        self.set_interval(_REDRAW_SECONDS, self._redraw)
        self.watch(self, "focused", self._redraw)

    async def on_unmount(self) -> None:
        self.action_stop()
        for run in self._stopping:
            await asyncio.to_thread(run.wait, _PATIENCE)

    def action_topic(self, index: int) -> None:
        self._topic = index
        self._fields.show(TOPICS[index])
        hints = (hint._replace(chosen=hint is _TOPICS[index]) for hint in _TOPICS)
        self.query_one("#topics", KeyBar).show(*hints)
        self.action_done()
        self._redraw()

    @on(Input.Submitted)
    def action_run(self) -> None:
        source, overrides = self._setup.source, self._setup.overrides
        topic, typed = TOPICS[self._topic], self._fields.typed
        self.action_stop()
        self.runs[self._topic] = BackgroundRun(
            lambda: topic.answer(Setup.load(source, overrides), typed), LabAnswer(0.0)
        )
        self.action_done()
        self._redraw()

    def action_stop(self) -> None:
        for run in self.runs.values():
            if run.going:
                run.stop()
                self._stopping.append(run)

    def action_done(self) -> None:
        self.set_focus(self.query_one("#answer"))

    def action_back(self) -> None:
        if self._fields.has_focus_within:
            self.action_done()
        elif any(run.going for run in self.runs.values()):
            self.action_stop()
        else:
            super().action_back()

    @work(exclusive=True)
    async def action_watch(self, name: str) -> None:
        if isinstance(batch := self._answer, Batch) and (seed := batch.seeds[name]) is not None:
            with self.app.reporting():
                self.app.open_replay(await asyncio.to_thread(_logged, batch.setup.scenario, seed))

    def action_save(self) -> None:
        def write(file: Path) -> None:
            write_text(file, text)
            self.app.tell(f"Wrote {file}")

        if isinstance(self._answer, Review) and not self.runs[self._topic].going:
            text, name = review_page(self._answer), f"{Path(self._setup.source).stem}-review.html"
            ask_for_new_file("Share the review", name, (".html", ".htm"), "Save", write)

    def _report(self, finding: LabAnswer | None, problem: str | None) -> RenderableType:
        report = finding.report() if finding and finding.report else None
        if problem:
            return page(plain(problem, colours().harm), report)
        question = titled(TOPICS[self._topic].question)
        return report or page(question, None if finding else "Press Enter to find out.")

    def _redraw(self) -> None:
        if not self.is_current:
            return
        # Asked first, so that a run which has ended is drawn with its last finding.
        going = next((each for each in self.runs.values() if each.going), None)
        run = self.runs.get(self._topic)
        showing = (self._topic, run.latest, run.problem) if run else (self._topic, None, None)
        if showing != self._drawn:
            _, finding, problem = self._drawn = showing
            self.query_one("#report", Static).update(self._report(finding, problem))
            self._answer = finding.answer() if finding and finding.answer and not problem else None
        self._show_progress(going, run)
        self.query_one("#keys", KeyBar).show(*self._hints(going is not None))

    def _show_progress(
        self, going: BackgroundRun[LabAnswer] | None, shown: BackgroundRun[LabAnswer] | None
    ) -> None:
        bar = self.query_one("#progress", Static)
        stopped = shown and not shown.problem and shown.latest.progress < 1
        status = f"{going.latest.progress:.0%}" if going else "Stopped" if stopped else ""
        self.query_one("#status", Static).update(status)
        bar.display = going is not None
        if going:
            bar.update(Bar(going.latest.progress, colours().gold), layout=False)

    def _hints(self, going: bool) -> list[Hint]:
        hints = [Hint("Enter", "Run", "run")]
        if self._fields.has_focus_within:
            hints += [Hint("↓", "Ideas", "app.simulate_key('down')")] * self._fields.has_ideas
            hints += [] if isinstance(self.focused, Input) else [Hint("← →", "Choose")]
            return [*hints, Hint("Tab", "Next", "app.focus_next"), Hint("Esc", "Done", "done")]
        hints += [Hint("Tab", "Fields", "app.focus_next")] * bool(TOPICS[self._topic].fields)
        seeds = self._answer.seeds if isinstance(self._answer, Batch) else {}
        hints += [_WATCH[name] for name, seed in seeds.items() if seed is not None]
        hints += [Hint("s", "Save as a page", "save")] * (isinstance(self._answer, Review) and not going)
        return [*hints, HELP, Hint("Esc", "Stop" if going else "Back", "back")]
