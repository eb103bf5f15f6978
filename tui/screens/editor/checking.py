"""What is worked out from the text in the background: its problems, and then who wins."""

from collections.abc import Generator
from pathlib import Path
from threading import Event
from time import sleep
from typing import NamedTuple

from fistful.sim.bots.autoplay import choose
from fistful.sim.lab.batch import Batch
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import BatchStudy, Sampling
from fistful.sim.lab.workers import Workers
from fistful.sim.model.commands import Command
from fistful.sim.model.state import State
from fistful.sim.scenario.validate import Findings, validate_text
from fistful.sim.scenario.yaml_edit.sketch import Sketch, sketch_of
from fistful.sim.util.errors import FistfulError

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
