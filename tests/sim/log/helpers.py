"""Logs for tests to read, edit and damage."""

import json

from fistful.sim.bots.autoplay import play_out
from fistful.sim.log.writer import record
from tests.formats.make import FOLDER, GAMES
from tests.helpers import start

FROZEN = [FOLDER / f"{game}.jsonl" for game in GAMES]

DUEL = """
name: Yard
map: {size: [6, 3]}
weapons: {sword: {skill: swords, type: edge, damage: 1}}
templates:
  fencer: {tactic: simple, hp: 16, skills: {swords: 3}, weapons: [sword], natural: {edge: 1}}
fighters:
  ann: {like: fencer, team: red, at: A1, initiative: 2}
  李: {like: fencer, team: blue, at: E2, initiative: 1}
"""

# Each sword and parry has 5 dice, and a hit does 1 + net + 2 strength - 1 AV. An attack is two steps.
BOUT = (
    DUEL.replace("E2", "B1")
    + """
script:
  - {who: ann, do: attack, target: 李, dice: [5, 2, 2, 2, 4,  2, 2, 2, 2, 2]}  # steps 1, 2: 3 damage
  - {who: ann, do: attack, target: 李, dice: [6, 2, 2, 2, 2,  5, 2, 2, 2, 2]}  # steps 3, 4: a tie
  - {who: ann, do: end_turn}
  - {who: 李, do: attack, target: ann, dice: [5, 5, 6, 2, 2,  2, 2, 2, 2, 5]}  # steps 6, 7: 4 damage
after_script: stop
"""
)


def logged(path, source=DUEL, *overrides, seed=1):
    """Play a fight out into a log."""
    fight = start(source, *overrides, seed=seed)
    with record(fight, path, force=True):
        return play_out(fight)


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def save(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def first_event(lines, kind, **fields):
    """The first step with such an event, and the event."""
    return next(
        (line.get("step", 0), event)
        for line in lines
        for event in line.get("events", ())
        if event["event"] == kind and fields.items() <= event.items()
    )
