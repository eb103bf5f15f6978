"""CSV with a row for each roll."""

import csv
import io
from unicodedata import normalize

from sim.events import Rolled, RoundStarted
from sim.log.reader import Log
from sim.log.summary import expected_successes
from sim.story import spell_sum
from sim.words import printable

COLUMNS = (
    *("step", "fight", "round", "who", "team", "purpose", "label", "terms"),
    *("dice", "faces", "success_on", "successes", "expected", "ones", "source"),
)


def _text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    text = " ".join(printable(text).split())
    return "'" + text if normalize("NFKC", text).startswith(("=", "+", "-", "@")) else text


def rolls(log: Log) -> str:
    out = io.StringIO()
    csv.writer(out).writerow(COLUMNS)
    table = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)  # so that a `;` in a name splits nothing either
    round = 0
    for step, state in log.timeline.walk():
        for event in step.events:
            if isinstance(event, RoundStarted):
                round = event.round
            elif isinstance(event, Rolled):
                roller = state.fighters.get(event.who)
                terms = spell_sum(event.terms) if event.terms else ""
                words = (event.who, roller.team if roller else "", event.purpose, event.label, terms)
                faces = _text(" ".join(map(str, event.faces or ())))
                expected = float(f"{expected_successes(event):.3f}")
                counts = (event.success_on, event.successes, expected, event.ones, event.source.value)
                table.writerow(
                    (step.number, state.stage + 1, round, *map(_text, words), event.dice, faces, *counts)
                )
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text  # without the mark, Excel does not take it for UTF-8
