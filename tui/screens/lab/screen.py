"""The lab screen: pick a question, run it, and watch the fights that stand out."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.suggester import SuggestFromList
from textual.widgets import Input, Static
from textual.worker import Worker

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.lab.batch import WORTH_WATCHING, Batch
from fistful.sim.lab.review.page import review_page
from fistful.sim.lab.review.study import Review
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.suggestions import measures_to_try, suggestions
from fistful.sim.log.store import new_log_path
from fistful.sim.log.writer import record
from fistful.sim.model.scenario import Scenario
from fistful.sim.scenario.bundled import bundled_file
from fistful.sim.scenario.load import load_document
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.files import write_text
from fistful.tui.reports.charts import Bar
from fistful.tui.reports.layout import page, titled
from fistful.tui.screens.lab.topics import A_COPY, GOALS, TOPICS, Findings, LabAnswer, Topic, Typed
from fistful.tui.screens.page import Page, in_background
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Menu, ask_for_path
from fistful.tui.widgets.form import FieldRow
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import bold, plain

_REDRAW_SECONDS = 0.2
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


class _Field(FieldRow):
    """One with `offers` can be filled in from a list."""

    BINDINGS = bindings({"↓": "offer"})

    def __init__(self, key: str, label: str, control: Input | Stepper, offers: Sequence[str] = ()) -> None:
        super().__init__(label, control, width=7)
        self.id, self.offers = key, offers

    def action_offer(self) -> None:
        def picked(offer: str) -> None:
            self.control.value = offer
            self.control.focus()

        if self.offers:
            menu = Menu("Things to try", [("", each, each) for each in self.offers])
            menu.add_class("lab-ideas").open(picked)


def _box(key: str, label: str, hint: str, offers: Sequence[str] = ()) -> _Field:
    suggester = SuggestFromList(offers, case_sensitive=False) if offers else None
    return _Field(key, label, Input("", hint, suggester=suggester, compact=True), offers)


class LabFields(Vertical):
    """The questions share their fields, so a value carries from one to the next."""

    def __init__(self, setup: Setup) -> None:
        super().__init__()
        scenario, found = setup.scenario, suggestions(setup.scenario)
        axes = [str(axis) for axis, _ in found]
        rules_first = sorted(found, key=lambda idea: not idea[0].path.startswith("rules."))
        changes = [axis.setting(value) for axis, now in rules_first for value in axis.values if value != now]
        names = [sheet.name for sheet in scenario.fighters]
        self._wide = [
            _box("vary", "Vary", "PATH=1..6, or PATH=mail,plate", axes),
            _box("across", "And", "a second, for a heat map", axes),
            _box("change", "Change", "PATH=VALUE, or another scenario", changes),
            _box("prices", "Prices", "a file with a budget, and what each value costs"),
            _box("measure", "Measure", "win, or a formula such as deaths >= 1", measures_to_try(setup)),
        ]
        self._narrow = [
            _Field("team", "Team", Stepper(setup.teams, team_named(None, setup))),
            _Field("fighter", "Fighter", Stepper(names, setup.fighters(None)[0])),
            _Field("against", "Against", Stepper([A_COPY, *names], A_COPY)),
            _Field("goal", "Goal", Stepper(GOALS, GOALS[0])),
            _box("target", "Target", "50%"),
            _box("fights", "Fights", ""),
            _box("seed", "Seed", ""),
        ]
        self._seed = "" if scenario.seed is None else str(scenario.seed)

    def compose(self) -> ComposeResult:
        yield from self._wide
        yield Horizontal(*self._narrow, id="narrow")

    def show(self, topic: Topic) -> None:
        self.query_one("#fights Input", Input).placeholder = topic.amount
        self.query_one("#seed Input", Input).placeholder = self._seed or topic.seed
        for field in (*self._wide, *self._narrow):
            field.display = field.id in topic.fields
        self.display = bool(topic.fields)

    @property
    def typed(self) -> Typed:
        shown = (field for field in self.query(_Field) if field.display)
        return {str(field.id): str(field.control.value).strip() for field in shown}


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
    BINDINGS = bindings(_KEYS["The lab"], [HELP], {"r": "run", "q": "back"})

    def __init__(self, source: str | Path, overrides: Sequence[str] = ()) -> None:
        """Raises `FistfulError` if the scenario cannot be loaded."""
        super().__init__()
        name = Path(source).stem
        by_name = bundled_file(name) == Path(source) and not Path(name).exists()
        self._setup = Setup.load(name if by_name else source, overrides)
        self._fields = LabFields(self._setup)
        self._status, self._progress = Static(id="status"), Static(id="progress")
        self._report = Static(id="report")
        self._keys, self._topic = KeyBar(), 0
        self._findings: dict[int, LabAnswer] = {}
        """Those of the last run of each question."""
        self._run: Worker[None] | None = None
        self._running_topic = 0
        self._answer: object = None
        """The one that is shown."""

    def compose(self) -> ComposeResult:
        title = " · ".join(("Lab", self._setup.scenario.name, *self._setup.overrides))
        with Horizontal(classes="titlebar"):
            yield Static(bold(title), id="title")
            yield from (self._status, self._progress)
        yield KeyBar(id="topics")
        yield self._fields
        yield VerticalScroll(self._report, id="answer")
        yield self._keys

    def on_mount(self) -> None:
        self.action_topic(0)
        self.watch(self, "focused", self._show_status)

    @property
    def going(self) -> bool:
        return self._run is not None and not self._run.is_finished

    def action_topic(self, index: int) -> None:
        self._topic = index
        self._fields.show(TOPICS[index])
        hints = (hint._replace(chosen=hint is _TOPICS[index]) for hint in _TOPICS)
        self.query_one("#topics", KeyBar).show(*hints)
        self.action_done()
        self.redraw()

    @on(Input.Submitted)
    def action_run(self) -> None:
        self._running_topic = self._topic
        self._run = self._ask(self._topic, self._fields.typed)
        self.action_done()

    @work(exclusive=True, group="question")
    async def _ask(self, topic: int, typed: Typed) -> None:
        def answers(_: object) -> Findings:
            return TOPICS[topic].answer(Setup.load(self._setup.source, self._setup.overrides), typed)

        def found(finding: LabAnswer) -> None:
            self._findings[topic] = finding
            self.redraw()

        found(LabAnswer(0.0))
        try:
            await in_background(answers, found, _REDRAW_SECONDS)
        except FistfulError as error:
            found(LabAnswer(1.0, self._findings[topic].report, problem=str(error)))

    def action_done(self) -> None:
        self.set_focus(self.query_one("#answer"))

    def action_back(self) -> None:
        if self._fields.has_focus_within:
            self.action_done()
        elif self.going:
            self.workers.cancel_group(self, "question")
        else:
            super().action_back()

    @work(exclusive=True)
    async def action_watch(self, name: str) -> None:
        if isinstance(batch := self._answer, Batch) and (seed := batch.seeds[name]) is not None:
            with self.app.reporting():
                self.app.open_replay(await asyncio.to_thread(_logged, batch.setup.scenario, seed))

    @work
    async def action_save(self) -> None:
        if isinstance(self._answer, Review) and not self.going:
            write = partial(write_text, text=review_page(self._answer))
            name = f"{Path(self._setup.source).stem}-review.html"
            if file := await ask_for_path("Share the review", name, write, new=(".html", ".htm")):
                self.app.tell(f"Wrote {file}")

    def redraw(self) -> None:
        finding = self._findings.get(self._topic)
        report = finding.report() if finding and finding.report else None
        if finding and finding.problem:
            report = page(plain(finding.problem, colours().harm), report)
        question = page(titled(TOPICS[self._topic].question), None if finding else "Press Enter to find out.")
        self._report.update(report or question)
        self._answer = finding.answer() if finding and finding.answer else None
        self._show_status()

    @on(Worker.StateChanged)
    def _show_status(self) -> None:
        finding = self._findings.get(self._running_topic if self.going else self._topic)
        progress = finding.progress if finding else 1.0
        self._status.update(f"{progress:.0%}" if self.going else "Stopped" * (progress < 1))
        self._progress.update(Bar(progress, colours().gold), layout=False)
        self._progress.display = self.going
        self._keys.show(*self._hints())

    def _hints(self) -> list[Hint]:
        hints = [Hint("Enter", "Run", "run")]
        if self._fields.has_focus_within:
            offering = any(field.has_focus_within and field.offers for field in self.query(_Field))
            hints += [Hint("↓", "Ideas", "app.simulate_key('down')")] * offering
            hints += [] if isinstance(self.focused, Input) else [Hint("← →", "Choose")]
            return [*hints, Hint("Tab", "Next", "app.focus_next"), Hint("Esc", "Done", "done")]
        hints += [Hint("Tab", "Fields", "app.focus_next")] * bool(TOPICS[self._topic].fields)
        seeds = self._answer.seeds if isinstance(self._answer, Batch) else {}
        hints += [_WATCH[name] for name, seed in seeds.items() if seed is not None]
        hints += [Hint("s", "Save as a page", "save")] * (isinstance(self._answer, Review) and not self.going)
        return [*hints, HELP, Hint("Esc", "Stop" if self.going else "Back", "back")]
