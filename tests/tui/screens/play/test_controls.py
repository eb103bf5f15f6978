import os

from fistful.sim.log.reader import read_log
from fistful.sim.log.writer import LogWriteError
from fistful.sim.model.commands import RealDice
from fistful.sim.model.events import Source
from fistful.sim.model.sheet import Control
from fistful.tui.session import Session
from tests.helpers import events
from tests.tui.playing import CLOSE, YARD, click_on, commands, playing, press, yard
from tests.tui.screenshots import screen_text


async def test_bots_take_over_and_are_paused_stepped_and_hurried(open_app):
    session = yard()
    async with open_app(playing(session)) as pilot:
        pilot.app.pace = 2
        await pilot.press("B", "space")
        assert session.state.fighters["ann"].control is Control.BOT
        assert "Paused" in await press(pilot, "full_stop")
        assert [command.kind for command in commands(session)] == ["hand_over", "move"]
        await press(pilot, "plus")
        assert pilot.app.pace == 1
        assert "Your turn" in await press(pilot, "W")


async def test_the_menu_opens_the_other_pages_by_mouse(open_app):
    async with open_app(playing(yard())) as pilot:
        await click_on(pilot, "Menu")
        assert "9 dice = swords 4 + dexterity 3 + accuracy 2" in await click_on(pilot, "Full sheet")
        assert "edge 3, blunt 1 (mail)" in await click_on(pilot, "Next")
        await click_on(pilot, "Close")
        assert "On your turn" in await click_on(pilot, "Help")
        assert "Round 1 ─" in await press(pilot, "escape", "o")


async def test_typed_dice_are_asked_for_even_when_a_bot_decides(open_app):
    session = yard(CLOSE)
    session.decide(RealDice(("ann",)), by_person=False)
    async with open_app(playing(session)) as pilot:
        before = session.state.copy()
        assert "ann rolls 11 dice" in await press(pilot, "a", "down", "down", "down", "2", "enter")
        assert session.state.fighters["ann"].ap == 1
        assert "Taken back: ann attacks bor with sword." in await press(pilot, "escape")
        assert session.state == before
        await press(pilot, "a", "enter")
        pilot.app.screen.dismiss((6,) * 9)
        await press(pilot)
    assert [(roll.who, roll.source) for roll in events(session.fight, "rolled")] == [
        ("ann", Source.TYPED),
        ("bor", Source.SEED),
    ]
    assert events(session.fight, "rolled")[0].successes == 9


async def test_a_log_that_cannot_be_written_is_saved_elsewhere(open_app, tmp_path, monkeypatch):
    class FullDisk:
        def step(self, step):
            raise LogWriteError.at(tmp_path / "old.jsonl", "No space left on device")

    monkeypatch.chdir(tmp_path)
    session = yard()
    session.fight.journal = FullDisk()
    async with open_app(playing(session)) as pilot:
        assert "The log cannot be written" in await press(pilot, "s")
        await press(pilot, "enter")
        await press(pilot, "s")
    assert [step.command.kind for step in read_log("fight.jsonl").timeline.steps[1:]] == ["sprint", "sprint"]


async def test_a_saved_scenario_is_offered_for_reloading(open_app, tmp_path, monkeypatch):
    monkeypatch.setattr("fistful.tui.screens.base._WATCH_SECONDS", 0.02)
    file = tmp_path / "yard.yaml"
    file.write_text(YARD)
    session = Session.start(file, 5)
    async with open_app(playing(session)) as pilot:
        draft = tmp_path / "draft"
        draft.write_text(YARD.replace("name: Yard", "name: Garden"))
        os.utime(draft, (1, 1))
        draft.replace(file)
        while not pilot.app.screen.is_modal:
            await pilot.pause(0.02)
        assert "yard.yaml, or a file it names, was saved" in await press(pilot)
        assert "Garden  Round 1  seed 5" in await press(pilot, "y")
        assert session.writer is None


async def test_a_script_plays_itself_and_a_broken_one_says_where(open_app):
    session = yard("script=[{who: ann, do: move, to: A1}, {who: ann, do: move, to: E2}]")
    async with open_app(playing(session)) as pilot:
        await press(pilot)
        assert session.state.fighters["ann"].at == (0, 0)
        assert "E2 is a wall" in next(iter(pilot.app._notifications)).message
        assert "End turn" in screen_text(pilot.app)


async def test_a_win_leads_on_to_camp(open_app):
    session = yard(CLOSE, "fighters.ann.skills.swords=60")
    async with open_app(playing(session)) as pilot:
        assert "c Camp" in await press(pilot, "a", "enter")
        await press(pilot, "c")
        assert type(pilot.app.screen).__name__ == "CampScreen"


async def test_the_result_can_be_redrawn_and_undo_while_watching_goes_back_one_step(open_app):
    session = yard()
    async with open_app(playing(session)) as pilot:
        await press(pilot, "W")
        last = session.fight.timeline.last
        assert "Winner" in await press(pilot, "T", "T")
        await press(pilot, "u")
        assert (session.fight.timeline.last, session.state.ended) == (last - 1, None)


async def test_one_undo_takes_back_a_whole_side(open_app):
    session = yard("fighters.bor.control=human")
    session.paused = True
    async with open_app(playing(session)) as pilot:
        pilot.app.pace = 60
        await pilot.press("W", "u")
        assert commands(session) == []


async def test_a_scrollbar_never_cuts_a_number_short(open_app):
    session = yard(CLOSE, "fighters.ann.wounds.lethal=10", "fighters.bor.wounds.lethal=4")
    async with open_app(playing(session), size=(80, 20)) as pilot:
        shown = await press(pilot, "e")
        assert pilot.app.screen.panels.roster.show_vertical_scrollbar
        assert " 8/18" in shown


async def test_the_defend_hint_can_be_clicked(open_app):
    session = yard(CLOSE)
    async with open_app(playing(session)) as pilot:
        await press(pilot, "e")
        await click_on(pilot, "Defend")
        assert [event.defence for event in events(session.fight, "defended")] == ["parry"]


async def test_the_log_named_on_leaving_is_that_of_the_last_fight(open_app):
    async with open_app(playing(yard(log=True))) as pilot:
        app, first = pilot.app, pilot.app.session.writer.path
        app.screen.restart()
        await pilot.pause()
        second = app.session.writer.path
    assert app.last_log == second != first
