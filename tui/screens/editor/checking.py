"""What the editor works out from the text, and reports: problems, derived numbers and the win rate."""

from collections.abc import Generator
from pathlib import Path
from threading import Event
from time import sleep
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from fistful.sim.bots.autoplay import choose
from fistful.sim.lab.batch import Batch
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import BatchStudy, Sampling
from fistful.sim.lab.workers import Workers
from fistful.sim.model.commands import Command
from fistful.sim.model.state import State
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.validate import Findings, validate_text
from fistful.sim.scenario.yaml_edit.sketch import Sketch, sketch_of
from fistful.sim.story.sheets import sheet_fields
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import count, listed, percent
from fistful.tui.theme import colours, team_mark
from fistful.tui.widgets.cards import name_text, sheet_of
from fistful.tui.widgets.text import bold, faint, one_line

FIGHTS = 1000
SEED = 1
"""Every version of the text plays the same seeds, so a change in the win rate comes from the edit."""
CHECK_AFTER = 0.15
PLAY_AFTER = 0.4
"""The seconds without a key press before each part starts."""


class Checked(NamedTuple):
    sketch: Sketch
    findings: Findings
    win_rate: Batch | str
    """The fights so far, or the reason that there are none."""


def check(text: str, file: Path, fight: int, stopped: Event) -> Generator[Checked, None, None]:
    def choose_or_stop(state: State) -> Command | None:
        sleep(0)  # gives the screen's thread its turn
        if stopped.is_set():
            raise FistfulError("the text has changed")
        return choose(state)

    if stopped.wait(CHECK_AFTER):
        return
    findings, sketch = validate_text(text, file), sketch_of(text, file, fight)
    if findings.problems:
        yield Checked(sketch, findings, "none until the problems are mended")
    elif findings.scenario is None:
        yield Checked(sketch, findings, "none for a library")
    elif len({sheet.team for sheet in findings.scenario.cast}) < 2:
        yield Checked(sketch, findings, "none with only one team")
    else:
        yield Checked(sketch, findings, "…")
        stopped.wait(PLAY_AFTER)
        try:
            study = BatchStudy(Setup(findings.scenario, bots=choose_or_stop))
            stages = study.run(Sampling(fights=FIGHTS, seed=SEED), Workers())
            yield from (Checked(sketch, findings, stage.answer()) for stage in stages if stage.begun)
        except FistfulError as error:
            yield Checked(sketch, findings, f"none: {error}")


class Problems(OptionList):
    def __init__(self) -> None:
        super().__init__(compact=True)
        self.problems: list[Problem] = []
        self.findings, self._file = Findings(None), Path()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.show(self.findings, self._file))

    def show(self, findings: Findings, file: Path) -> None:
        self.findings, self._file = findings, file
        self.problems = [*findings.problems, *findings.warnings]
        self.can_focus = bool(self.problems)
        all_well = Option(Text("✓ No problems", colours().good), disabled=True)
        self.set_options([*map(self._row, self.problems)] or [all_well])

    def line_of(self, problem: Problem) -> int | None:
        """Its line in the text that is being edited. One in an included file has none."""
        return problem.line if problem.file == str(self._file) else None

    def _row(self, problem: Problem) -> Text:
        mark = ("! ", colours().warning) if problem in self.findings.warnings else ("✗ ", colours().harm)
        file = "line " if self.line_of(problem) else f"{Path(problem.file).name}:"
        place = f"{file}{problem.line}: " if problem.line else ""
        return Text.assemble(mark, bold(place), one_line(problem.message))

    @property
    def tally(self) -> str:
        kinds = {"problem": self.findings.problems, "warning": self.findings.warnings}
        return ", ".join(count(len(listed), kind) for kind, listed in kinds.items() if listed)


class Numbers(Widget):
    """One fighter's derived numbers: its whole sheet, or the bare figures."""

    def __init__(self, *, brief: bool, id: str) -> None:
        super().__init__(id=id)
        self._brief = brief
        self._sketch: Sketch | None = None
        self._fighter = ""

    def show(self, sketch: Sketch, fighter: str) -> None:
        if sketch is not self._sketch or fighter != self._fighter:
            self._sketch, self._fighter = sketch, fighter
            self.refresh(layout=not self._brief)

    def render(self) -> RenderableType:
        scenario = self._sketch.shown if self._sketch else None
        if scenario is None:
            return faint("No derived numbers until the text loads as a fight.")
        try:
            state = opening_state(scenario)
            fighter = state.fighters.get(self._fighter) or next(iter(state.fighters.values()))
            if not self._brief:
                return sheet_of(state, fighter)
        except FistfulError as error:
            return Text(one_line(error), colours().warning)
        text = name_text(state, fighter)
        for key, value in sheet_fields(state, fighter).items():
            parts = value.items() if isinstance(value, dict) else [("", value)]
            numbers = (f"{name} {number}".strip() for name, number in parts if isinstance(number, int))
            if figures := ", ".join(numbers):
                fact = Text.assemble(faint(key.upper() if len(key) < 3 else key), " ", one_line(figures))
                fits = "\n" in text.plain or text.cell_len + fact.cell_len + 2 <= self.size.width
                fits &= self.size.height < self.size.width // 4  # in a column, each has a line
                text.append("  " if fits else "\n").append_text(fact)
        return text


class WinRate(Widget):
    result: reactive[Batch | str] = reactive("", always_update=True)
    """The fights so far, or the reason that there are none."""

    def render(self) -> Text:
        batch = self.result
        text = Text.assemble(bold("Win rate  "))
        if isinstance(batch, str):
            return text.append(faint(batch))
        for index, team in enumerate(batch.wins):
            text.append(f"{team_mark(index)} {one_line(team)} ", colours().team(index))
            text.append(bold(f"{percent(batch.rate(team).value)}  "))
        if batch.draws:
            text.append(f"draws {percent(batch.rate(None).value)}  ")
        margin = max(batch.rate(team).margin for team in batch.wins)
        fights = f"{batch.fights:,} {listed(batch.setup.tactics)} fights"
        text.append(faint(f"±{margin * 100:.0f} in {fights}{'' if batch.finished else '…'}"))
        if (room := min(40, self.size.width - text.cell_len - 3)) >= 12:
            text.append("  ")
            for index, wins in enumerate(batch.wins.values()):
                text.append("━═"[index % 2] * (room * wins // max(1, batch.fights)), colours().team(index))
        return text
