"""Games that are only a file, played by hand with real dice."""

from fistful.sim.model.commands import RealDice
from tests.tui.playing import playing, press
from tests.tui.screens.table import session_of, shows

BOUT = """
fighters:
  ann: {at: A1, initiative: 9, control: human, weapons: [axe]}
  bor: {at: B1, initiative: 1, control: human, weapons: [axe]}
"""


def at_the_table(text):
    session = session_of(BOUT + text)
    session.decide(RealDice(everyone=True), by_person=False)
    return session


async def test_a_push_is_asked_of_the_attacker_and_then_a_dodge_of_the_target(open_app):
    session = at_the_table("ruleset: push\nweapons: {axe: {damage: 2}}")
    async with open_app(playing(session)) as pilot:
        await press(pilot, "a", "enter")
        shows(pilot, "ann rolls 3 dice")
        await press(pilot, *"134", "enter")
        shows(pilot, "[1 3 4]", "ann: push?", "Push", "No push", "0% to hit")
        await press(pilot, "y")
        shows(pilot, "ann rolls 2 dice", "[1 3 4]")
        await press(pilot, *"62", "enter")
        shows(pilot, "Choose a defence", "Dodge")
        await press(pilot, "n")
    assert [each.hp_left for each in session.state.fighters.values()] == [2, 1]


async def test_a_d20_and_a_d12_can_be_typed(open_app):
    session = at_the_table("ruleset: d20\nweapons: {axe: {sides: 12}}")
    async with open_app(playing(session)) as pilot:
        await press(pilot, "a", "enter", *"21", "enter")
        shows(pilot, "ann rolls 1d20", "dice show 1 to 20")
        await press(pilot, "backspace", "0", "enter")
        shows(pilot, "ann rolls 2d12")
        await press(pilot, "3", "space", "4", "enter")
    assert session.state.fighters["bor"].hp_left == 3
