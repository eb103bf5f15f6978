"""A logged fight in forms to share. In each of them, what users typed stays text."""

from collections.abc import Callable, Iterator
from typing import Any

from fistful.sim.log.export.markdown import markdown, markdown_recap
from fistful.sim.log.export.page import page, page_recap
from fistful.sim.log.reader import Log
from fistful.sim.log.summary import expectation
from fistful.sim.model.events import Rolled, RoundStarted
from fistful.sim.story import format_sum
from fistful.sim.util.csv_text import csv_text

COLUMNS = (
    *("step", "fight", "round", "who", "team", "purpose", "label", "terms"),
    *("dice", "faces", "success_on", "successes", "expected", "ones", "source"),
)


def _rows(log: Log) -> Iterator[tuple[Any, ...]]:
    current = 0  # a step may end one round and start the next, so the state's round will not do
    for step, state in log.timeline.walk():
        for event in step.events:
            if isinstance(event, RoundStarted):
                current = event.round
            elif isinstance(event, Rolled):
                roller, mean = state.fighters.get(event.who), expectation(event, state.game)
                yield (
                    *(step.number, state.stage + 1, current, event.who, roller.team if roller else ""),
                    *(event.purpose, event.label, format_sum(event.terms) if event.terms else ""),
                    *(event.dice, " ".join(map(str, event.faces or ())), event.success_on, event.successes),
                    *(round(mean[0], 3) if mean else "", event.ones, event.source.value),
                )


def rolls(log: Log) -> str:
    """CSV with a row for each roll."""
    return csv_text(COLUMNS, _rows(log))


FORMATS: dict[str, Callable[[Log], str]] = {"md": markdown, "html": page, "csv": rolls}
RECAPS: dict[str, Callable[[Log], str]] = {"md": markdown_recap, "html": page_recap}
