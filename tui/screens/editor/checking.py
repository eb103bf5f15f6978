"""What is worked out from the text in the background: its problems, and then who wins."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import sleep

from textual.message import Message

from fistful.sim.bots.tactics import choose
from fistful.sim.lab.batch import Batch
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import BatchStudy, Sampling
from fistful.sim.lab.workers import Workers
from fistful.sim.model.commands import Command
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import State
from fistful.sim.scenario.validate import Findings, validate_text
from fistful.sim.scenario.yaml_edit import Sketch, sketch_of
from fistful.sim.util.errors import FistfulError

FIGHTS = 1000
SEED = 1
"""Every version of the text plays the same seeds, so a change in the win rate comes from the edit."""
CHECK_AFTER = 0.15
PLAY_AFTER = 0.4
"""The seconds without a key press before each part starts."""


class _Cancelled(Exception):
    pass


class TextCheck:
    """The work for one version of the text. Its messages name it, so a late one can be told from a fresh."""

    @dataclass
    class Read(Message):
        check: "TextCheck"
        sketch: Sketch
        findings: Findings

    @dataclass
    class Played(Message):
        check: "TextCheck"
        result: Batch | str

    def __init__(self, text: str, file: Path, post: Callable[[Message], object], fight: int = 0) -> None:
        self.text, self._file, self._post, self._fight = text, file, post, fight
        self._cancelled = Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def run(self) -> None:
        """Call this in a thread."""
        if self._cancelled.wait(CHECK_AFTER):
            return
        findings = validate_text(self.text, self._file)
        self._post(self.Read(self, sketch_of(self.text, self._file, self._fight), findings))
        scenario = findings.scenario
        if findings.problems:
            self._post(self.Played(self, "none until the problems are mended"))
        elif scenario is None:
            self._post(self.Played(self, "none for a library"))
        elif len({sheet.team for sheet in scenario.cast}) < 2:
            self._post(self.Played(self, "none with only one team"))
        elif not self._cancelled.wait(PLAY_AFTER):
            self._play(scenario)

    def _play(self, scenario: Scenario) -> None:
        try:
            question = BatchStudy(Setup(scenario, bots=self._choose))
            for stage in question.run(Sampling(fights=FIGHTS, seed=SEED), Workers()):
                if stage.begun:
                    self._post(self.Played(self, stage.answer()))
        except FistfulError as error:
            self._post(self.Played(self, f"none: {error}"))
        except _Cancelled:
            pass

    def _choose(self, state: State) -> Command | None:
        """Between any two decisions the fights can stop, and the screen's thread gets its turn."""
        sleep(0)
        if self._cancelled.is_set():
            raise _Cancelled
        return choose(state)
