from contextlib import asynccontextmanager

import pytest

from tests.sim.log.helpers import logged

# Each sword has 5 dice, and so has each parry. A hit does 1 + net + 2 strength.
MELEE = """
name: Yard
map: {size: [6, 3]}
weapons: {sword: {skill: swords, type: edge, damage: 1}}
templates:
  fencer: {tactic: simple, hp: 12, skills: {swords: 3}, weapons: [sword]}
fighters:
  ann: {like: fencer, team: red, at: A1, initiative: 9}
  "[b]李": {like: fencer, team: blue, at: B1, initiative: 6}
  cob: {like: fencer, team: blue, at: F3, initiative: 3}
script:
  - {who: ann, do: attack, target: "[b]李", dice: [2, 2, 2, 2, 2,  2, 2, 2, 2, 2]}  # steps 1, 2: a miss
  - {who: ann, do: attack, target: "[b]李", dice: [5, 5, 2, 2, 2,  2, 2, 2, 2, 2]}  # 3, 4: 5 damage, a tier
  - {who: ann, do: end_turn}       # 5
  - {who: "[b]李", do: end_turn}   # 6
  - {who: cob, do: move, to: D3}   # 7
  - {who: cob, do: end_turn}       # 8: round 2
  - {who: ann, do: move, to: A2}   # 9
  - {who: ann, do: end_turn}       # 10
after_script: stop
"""


@pytest.fixture
def melee(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logged(tmp_path / "melee.jsonl", MELEE)
    return tmp_path / "melee.jsonl"


@pytest.fixture
def replay(open_app):
    """`async with replay(path) as (pilot, screen)`."""

    @asynccontextmanager
    async def run(path, at=None, **options):
        async with open_app(lambda app: app.open_replay(path, at=at), **options) as pilot:
            yield pilot, pilot.app.screen

    return run
