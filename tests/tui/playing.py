"""What the tests of the play screen share. They use their own fighters, whose numbers they can work from."""

import asyncio

from fistful.tui.session import Session
from tests.helpers import start
from tests.tui.pointing import offset_of
from tests.tui.screenshots import screen_text

YARD = """
name: Yard
map:
  rows: |
    ........
    .~..#...
    .....+..
    ......._
weapons:
  sword: {skill: swords, type: edge, damage: 3, accuracy: 2}
  club: {skill: clubs, type: blunt, damage: 1}
armour:
  mail: {edge: 3, blunt: 1}
fighters:
  ann:
    team: town
    control: human
    tactic: simple
    at: A2
    attributes: {dexterity: 3, strength: 3, reflexes: 5, body: 6, constitution: 6}
    skills: {swords: 4}
    weapons: [sword]
  bor:
    team: wild
    tactic: simple
    at: D2
    attributes: {body: 5, constitution: 5}
    skills: {clubs: 3}
    weapons: [club]
    armour: mail
"""
CLOSE = "fighters.bor.at=A3"


def yard(*overrides, log=False):
    session = Session(start(YARD, *overrides))
    if log:
        session.begin_log()
    return session


def playing(session):
    return lambda app: app.open_play(session, on_map=True)


async def settle(pilot):
    """Wait until the bots have stopped, for a person, a question or a pause."""
    app = pilot.app
    await pilot.pause()
    async with asyncio.timeout(30):
        while (
            (session := app.session) and session.runs_itself and not (session.paused or app.screen.is_modal)
        ) or app.type_ahead.busy:
            await asyncio.sleep(0.01)
    await pilot.pause()


async def press(pilot, *keys):
    await pilot.press(*keys)
    await settle(pilot)
    return screen_text(pilot.app)


async def click_on(pilot, words):
    """Click the last place on the screen where these words show."""
    lines = screen_text(pilot.app).splitlines()
    row = max(row for row, line in enumerate(lines) if words in line)
    await pilot.click(offset=(lines[row].index(words), row))
    await settle(pilot)
    return screen_text(pilot.app)


async def click_cell(pilot, cell):
    view = pilot.app.screen.panels.map
    await pilot.click(view, offset=offset_of(view, cell))
    await settle(pilot)
    return screen_text(pilot.app)


def commands(session):
    return [step.command for step in session.fight.steps[1:]]
