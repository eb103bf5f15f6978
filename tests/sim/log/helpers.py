"""Logs for tests to read, edit and damage."""

import json

from fistful.sim.bots.autoplay import play_out
from fistful.sim.grid import Board
from fistful.sim.grid.board import Ground
from fistful.sim.log.reader import read_log
from fistful.sim.log.writer import record
from fistful.sim.model.effect_events import TerrainSet
from fistful.sim.story import story_text
from tests.formats.make import FOLDER
from tests.helpers import start

FROZEN = [FOLDER / name for name in ("2/fistfulla6.jsonl", "2/66.jsonl", "2/soak.jsonl")]
FROZEN += [FOLDER / name for name in ("1/fistfulla6.jsonl", "1/run-66.jsonl")]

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


def story_of(log):
    return story_text(log.timeline.steps, log.scenario.game)


def first_event(lines, kind, **fields):
    """The first step with such an event, and the event."""
    return next(
        (line.get("step", 0), event)
        for line in lines
        for event in line.get("events", ())
        if event["event"] == kind and fields.items() <= event.items()
    )


NAMES = ["<script>x</script>", "=1+1", "- [a](b) | *c* `d` &amp;", "1. ![x](http://y) <!-- www.z.com", "@李"]


def odd_log(path):
    """A log in which every piece of a user's text is one that could be taken for markup."""
    fighters = {name: {"tactic": "simple", "weapons": [name], "skills": {name: 4}} for name in NAMES}
    document = {
        "name": NAMES[0],
        "description": NAMES[3],
        "map": {"size": [3, 3]},
        "weapons": {name: {"skill": name} for name in NAMES},
        "rules": {"initiative": "rolled"},
        "fighters": fighters,
        "script": [{"do": "note", "text": f"# {name}\n\n    {name}"} for name in NAMES],
    }
    logged(path, document)
    return read_log(path)


def burning_yard(path):
    """A log in which B3 and C3 turn to a designer's own terrain at step 3."""
    logged(path, BOUT)
    timeline = (log := read_log(path)).timeline
    board, embers = timeline.opening.board, Ground("<embers>", "^", 2, hazard=True, colour="orangered")
    timeline.opening.board = Board(board.grid, board.rows, board.diagonals, (embers,))
    timeline.steps[3].events += (TerrainSet(((1, 2), (2, 2)), "^", embers.name, None),)
    return log


# From A1, ann sees the thug. The lurker is hidden, the sentry is behind the wall, and one is yet to come.
CELLAR = """
name: Cellar
description: There is a trapdoor.
map:
  rows: |
    ...#..~
    ...#...
    .......
weapons:
  sword: {skill: swords, type: edge, damage: 1}
  club: {skill: cudgels, type: blunt, damage: 1}
templates:
  rogue: {team: gang, hp: 37, skills: {cudgels: 3}, weapons: [club]}
fighters:
  ann: {team: party, at: A1, hp: 12, initiative: 9, speed: 8, skills: {swords: 3}, weapons: [sword]}
  lurker: {like: rogue, at: A2, initiative: 8, hidden: true}
  thug: {like: rogue, at: B1, initiative: 7}
  sentry: {like: rogue, at: F1, initiative: 6}
  latecomer: {like: rogue, at: C3, initiative: 5, arrives: 9}
"""


HALL = """
map:
  rows: |
    ............
    ..#....~~...
    ............
    ............
    ............
    ..........^.
    ............
terrain: {embers: {mark: "^", on: {enter: {damage: 2}}}}
traits:
  standard: {aura: {within: 1, affects: allies, gives: heartened}}
  heartened: {modify: {attack: 1}}
  dread: {aura: {within: 1, affects: enemies, gives: cowed}}
  cowed: {modify: {attack: -1}}
conditions:
  burning: {description: "<b>On fire</b>", lasts: 2 turns, on: {turn_end: {damage: 1}}}
  braced: {modify: {av: 1}}
  marked: {modify: {defence: -1, when: has(dread)}}
actions:
  fireball:
    {target: cell, range: 9, area: {burst: 1}, attack: spell, roll: 1, hit: [{damage: 1}, {apply: burning}]}
fighters:
  mage: {team: party, at: A4, initiative: 9, actions: fireball, conditions: [braced, marked]}
  knight: {team: party, at: B5, traits: standard}
  orc: {team: orcs, count: 3, at: [G4, H4, G5], hp: 20, attributes: {reflexes: 0}}
  imp: {team: orcs, at: H5, hp: 20, traits: dread, skills: {dodge: 60}}
script: [{who: mage, do: action, with: fireball, target: G4, dice: {actor: [6, 6]}}]
after_script: stop
"""


def hall(path, *overrides):
    """A fireball that burns three orcs and misses an imp, with an aura on each side."""
    logged(path, HALL, *overrides)
    return read_log(path)
