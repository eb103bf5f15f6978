import pytest
from textual.screen import Screen
from textual.widget import Widget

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


async def test_a_widget_hears_of_a_new_size_though_its_place_was_asked_for_first(open_app):
    heard = []

    class Pane(Widget):
        def on_resize(self, event):
            heard.append(event.size.height)

    async with open_app(lambda app: app.push_screen(Screen())) as pilot:
        screen, pane = pilot.app.screen, Pane()
        await screen.mount(pane)
        await pilot.pause()
        screen._refresh_layout(scroll=True)
        pane.styles.height = 5
        screen._clear_arrangement_cache()  # as the pane does in its next turn, before the screen lays it out
        assert screen._compositor.full_map[pane].region.height == 5
        await pilot.pause()
        await pilot.pause()
        assert heard[-1] == 5
