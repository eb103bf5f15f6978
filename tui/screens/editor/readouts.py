"""What the editor reports of the text: problems, derived numbers and the win rate."""

from pathlib import Path

from rich.console import RenderableType
from rich.text import Text
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from fistful.sim.lab.batch import Batch
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.validate import Findings
from fistful.sim.scenario.yaml_edit.sketch import Sketch
from fistful.sim.story.sheets import sheet_fields
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import count, listed, percent
from fistful.tui.theme import colours, team_mark
from fistful.tui.widgets.cards import name_text, sheet_of
from fistful.tui.widgets.text import bold, faint, one_line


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
        more = "" if batch.finished else "…"
        text.append(
            faint(f"±{margin * 100:.0f} in {batch.fights:,} {listed(batch.setup.tactics)} fights{more}")
        )
        if (room := min(40, self.size.width - text.cell_len - 3)) >= 12:
            text.append("  ")
            for index, wins in enumerate(batch.wins.values()):
                text.append("━═"[index % 2] * (room * wins // max(1, batch.fights)), colours().team(index))
        return text
