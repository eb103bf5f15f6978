"""The GM's menu and real dice, reached from a fight."""

import pytest

from fistful.sim.engine.fight import Fight
from fistful.sim.model.commands import RealDice
from fistful.sim.model.dice import Call, Pool
from fistful.sim.model.die import Counts, Die
from fistful.sim.model.events import Source, Term
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.load import load_scenario
from fistful.tui.screens.base import SessionScreen
from fistful.tui.screens.dice import DicePrompt
from fistful.tui.screens.gm import GmMenu
from tests.helpers import events, story
from tests.tui.pointing import click_on, until
from tests.tui.screens.table import session_of, shows, type_in

BOUT = """
name: The bout
fighters:
  ann: {at: A1, control: human, initiative: 9}
  bor: {at: B1, tactic: simple, initiative: 5}
  cid: {at: H8, control: human, team: bor, initiative: 1}
"""


@pytest.fixture
def session():
    return session_of(BOUT)


@pytest.fixture
def fight(open_app, session):
    return open_app(lambda app: app.open_play(session))


class Bare(SessionScreen):
    """Nothing to draw behind the menu, which keeps a long test quick."""

    BINDINGS = (("G", "gm"),)
    cursor = (3, 3)

    @property
    def subject(self):
        return self.state.fighters["ann"]


async def test_every_change_is_a_step_that_can_be_undone(open_app, session):
    before = session.state.copy()
    async with open_app(lambda app: app.push_screen(Bare(session)), size=(60, 20)) as pilot:
        await pilot.press("G", "w")
        shows(pilot, "ann: Wounds, AP and MP")
        await pilot.press("2", "enter")
        await pilot.press("G", "right", "i", "enter")
        await pilot.press("G", "b")
        await type_in(pilot, "mud", "down", "-", "2", "enter")
        await pilot.press("G", "m", "down")
        await type_in(pilot, "C3", "enter")
        await pilot.press("G", "left", "o", "down", "2", "enter")
        await pilot.press("G", "a", "enter")
        await pilot.press("G", "right", "h")
        await pilot.press("G", "n")
        await type_in(pilot, "Hi", "enter")
        state = session.state
        assert (state.fighters["ann"].lethal, state.fighters["ann"].at) == (2, (2, 2))
        assert dict(state.fighters["bor"].ability) == {"strength": 1}
        assert [(bonus.who, bonus.name, bonus.value) for bonus in state.bonuses] == [("ann", "mud", -2)]
        assert state.order.index("cid") < state.order.index("bor")
        assert (state.fighters["ann-1"].at, state.fighters["bor"].control) == ((3, 3), "human")
        await pilot.press("G", "left", "x", "enter")
        assert "ann-1" not in state.fighters
        assert story(session.fight).count("GM") >= 8
        await pilot.press(*"u" * 9)
        assert session.state == before


async def test_a_cancelled_form_goes_back_to_the_menu(fight, session):
    async with fight as pilot:
        await pilot.press("G")
        await click_on(pilot, "Write a note")
        await click_on(pilot, "Cancel")
        assert isinstance(pilot.app.screen, GmMenu)
        await click_on(pilot, "Real dice")
        await click_on(pilot, "] ▲Bo bor")
        await click_on(pilot, "Done")
        assert [step.command for step in session.fight.steps[1:]] == [RealDice(("bor",))]


async def test_everyone_rolls_real_dice_even_a_bot_or_a_newcomer(fight, session):
    async with fight as pilot:
        await pilot.press("G", "d", "e", "enter", "a", "enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, DicePrompt))
        await type_in(pilot, "56", "enter")
        shows(pilot, "bor rolls 2 dice")
        await pilot.press("down", "1", "enter")
        rolls = [(roll.faces, roll.successes, roll.source) for roll in events(session.fight, "rolled")]
        assert rolls == [((5, 6), 2, "typed"), (None, 1, "typed")]
        assert session.state.fighters["bor"].lethal == 1 + 2, "1 net success and strength 2"
        assert "someone new" in session.typed


async def test_the_position_is_saved_and_a_file_is_not_replaced_unasked(fight, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved = tmp_path / "the-bout-round-1.yaml"
    saved.write_text("precious")
    async with fight as pilot:
        await pilot.press("G", "w", "3", "enter", "G", "s", "enter", "n")
        assert saved.read_text() == "precious"
        await pilot.press("enter", "y")
        await until(pilot, lambda: not isinstance(pilot.app.screen, GmMenu))
    assert Fight(load_scenario(saved), 1).state.fighters["ann"].lethal == 3


async def test_the_prompt_takes_only_what_the_pool_could_show(open_app):
    call, answers = (
        Call("ann", "attack", "sword", Pool((Term("swords", 3),), 3, Die(success_on=5)), False),
        [],
    )
    async with open_app(lambda app: app.push_screen(Bare(session_of(BOUT)))) as pilot:

        async def prompt(*keys):
            await pilot.app.push_screen(DicePrompt(call, game_named("fistfulla6")), answers.append)
            await pilot.press(*keys)

        await prompt(*"51", "enter")
        shows(pilot, "1 face still to type")
        await pilot.press("7", "enter")
        shows(pilot, "from 1 to 6")
        await pilot.press("backspace", *"66", "enter")
        shows(pilot, "has 3 dice, not 4")
        await pilot.press("backspace")
        shows(pilot, "[5 1 6] 2 successes")
        await pilot.press("down", "2", "down", "2", "enter")
        shows(pilot, "cannot show 2 successes")
        await pilot.press("backspace", "1", "enter")
        await prompt()
        await click_on(pilot, "Leave it to the seed")
        await prompt("escape")
    assert answers == [Counts(2, 1), Source.SEED, None]
