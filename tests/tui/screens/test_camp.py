import pytest

from fistful.sim.log.reader import read_log
from fistful.sim.model.commands import RealDice, RemoveFighter
from fistful.sim.util.durations import HOUR
from fistful.tui.screens.dice import DicePrompt
from fistful.tui.screens.downtime import CampScreen
from fistful.tui.screens.play.screen import PlayScreen
from tests.helpers import events
from tests.tui.pointing import click_on, until
from tests.tui.screens.table import session_of, shows, type_in

# Cid has lost 5 of 6 HP: tier 3 takes 6 dice from his 4 for recovery.
RUN = """
fighters:
  ann:
    {team: party, at: A1, control: human, initiative: 9, attributes: {intelligence: 4, magic: 2},
     skills: {first_aid: 2, medicine: 2}, spells: [mend]}
  bor: {team: party, at: A2, control: human, hp: 12, wounds: {lethal: 2, ability: {strength: 1}}}
  cid: {team: party, at: A3, control: human, wounds: {lethal: 5}}
  rat: {at: B1}
spells:
  mend: {mp: 2, heal: 1, range: 1}
party: party
camp: 2 hours
next: {name: The cellar, fighters: {ogre: {at: L1}}}
"""


@pytest.fixture
def session():
    session = session_of(RUN)
    session.begin_log()
    session.decide(RemoveFighter("rat"))
    yield session
    session.close()


@pytest.fixture
def camp(open_app, session):
    def opening(app):
        app.open_play(session)
        app.open_camp(session)

    return open_app(opening)


async def test_first_aid_with_real_dice_works_once_a_day(camp, session):
    session.decide(RealDice(("ann",)), by_person=False)
    async with camp as pilot:
        shows(pilot, "day 1, 00:00", "first aid available", "cannot heal unaided")
        await pilot.press("f", "right", "enter")
        shows(pilot, "ann rolls 6 dice")
        await type_in(pilot, "655222", "enter")
        assert session.state.fighters["bor"].lethal == 0, "half of 3 successes is 2"
        shows(pilot, "day 1, 00:03", "first aid in 1 day")
        await pilot.press("escape", "c", "u")
        assert session.state.fighters["bor"].lethal == 2
        assert isinstance(pilot.app.screen, CampScreen)


async def test_the_mouse_restores_heals_and_rests(camp, session):
    async with camp as pilot:
        for action in ("Restore", "Heal", "r Rest"):
            await click_on(pilot, action)
            await click_on(pilot, "Confirm")
        assert [step.command.kind for step in session.fight.steps[2:]] == ["medicine", "cast", "rest"]
        assert session.state.rested == HOUR
        await click_on(pilot, "●Ci")
        assert pilot.app.screen.subject.name == "cid"
        await click_on(pilot, "●Ci")
        shows(pilot, "─ cid ─", "m  Medicine")


async def test_the_bots_see_to_it_and_one_undo_takes_it_back(camp, session):
    async with camp as pilot:
        await pilot.press("b")
        await until(pilot, lambda: not any(part.camp(session.state) for part in session.game.parts))
        assert session.state.rested == 2 * HOUR
        assert {step.command.kind for step in session.fight.steps[2:]} >= {"first_aid", "medicine", "rest"}
        await pilot.press("u")
        assert session.fight.timeline.last == 1
        await pilot.press("u")
        assert isinstance(pilot.app.screen, PlayScreen), "the fight is on again"


async def test_cancelling_real_dice_stops_the_bots(camp, session):
    session.decide(RealDice(("ann",)), by_person=False)
    async with camp as pilot:
        await pilot.press("b", "s")
        await until(pilot, lambda: isinstance(pilot.app.screen, DicePrompt))
        await pilot.press("escape")
        assert isinstance(pilot.app.screen, CampScreen)
        assert len(events(session.fight, "rolled")) == 1


async def test_the_party_goes_on_with_its_wounds_in_the_same_log(camp, session):
    async with camp as pilot:
        await click_on(pilot, "Next fight")
        assert isinstance(pilot.app.screen, PlayScreen)
        shows(pilot, "The cellar")
        logged = read_log(session.writer.path).outcome()
        assert (logged.fight, logged.fighters["cid"].lethal) == (2, 5)
