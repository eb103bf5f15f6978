import pytest
from textual.screen import Screen

from fistful.sim.util.errors import FistfulError
from fistful.tui.app import FistfulApp
from tests.tui.playing import playing, press, yard


async def test_a_fight_opened_from_another_screen_leaves_those_beneath_it_alone(open_app):
    first, second, between = yard(log=True), yard(log=True), Screen()
    async with open_app(playing(first)) as pilot:
        app = pilot.app
        await app.push_screen(between)
        app.open_play(second)
        await press(pilot)
        await press(pilot, "q")
        assert app.screen is between
        assert (first.writer is None, second.writer is None) == (False, True)
    assert first.writer is None


@pytest.mark.parametrize("allowed", [False, True])
async def test_a_screen_with_unsaved_work_has_a_say_in_quitting(open_app, allowed):
    class Draft(Screen):
        async def may_leave(self):
            return allowed

    async with open_app(lambda app: app.push_screen(Draft())) as pilot:
        await pilot.app.action_quit()
        await pilot.app.workers.wait_for_complete()
        assert (pilot.app.return_code is not None) == allowed


async def test_a_first_screen_that_cannot_open_ends_the_app_with_its_error(tmp_path):
    app = FistfulApp(lambda app: app.open_replay(tmp_path / "missing.jsonl"))
    await app.run_async(headless=True)
    assert isinstance(app.failure, FistfulError)
    assert "missing.jsonl" in str(app.failure)


async def test_running_out_of_memory_ends_the_app_with_a_message():
    app = FistfulApp(lambda app: bytearray(2**62))
    await app.run_async(headless=True)
    assert "out of memory" in str(app.failure)
