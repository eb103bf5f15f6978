from fistful.sim.log.reader import read_log
from fistful.tui.screens.replay import screen as replay_screen
from fistful.tui.screens.replay import story
from fistful.tui.screens.replay.story import StepIndex
from fistful.tui.screens.replay.track import GUTTER
from tests.tui.pointing import answer, click_on, offset_of, until, until_shown
from tests.tui.screenshots import screen_text


async def test_keys_step_and_jump_either_way(replay, melee):
    route = [("left", 0), ("right", 1), (">", 4), ("down", 5), ("down", 6), ("]", 8), ("left", 7), ("up", 6)]
    route += [("<", 4), ("[", 0), ("end", 10), ("right", 10), ("home", 0)]
    async with replay(melee) as (pilot, screen):
        for key, step in route:
            await pilot.press(key)
            assert (key, screen.step) == (key, step)
            assert f"blue {'19' if step >= 4 else '24'} HP" in " ".join(screen_text(pilot.app).split())
        await pilot.press("g")
        await answer(pilot, 7)
        assert screen.map.state.fighters["cob"].at == (3, 2)
        assert "▌cob moves to D3" in screen_text(pilot.app)
        await pilot.press("g")
        await answer(pilot, 11)
        await until_shown(pilot, "steps 0 to 10")


async def test_the_mouse_seeks_on_the_timeline_the_chart_the_story_and_the_keys(replay, melee):
    async with replay(melee, size=(140, 45)) as (pilot, screen):
        await click_on(pilot, "◇")
        assert screen.step == 4
        await pilot.mouse_down(screen.chart, (GUTTER, 0))
        assert screen.step == 0
        await pilot.hover(screen.chart, (GUTTER + screen.chart.columns - 1, 0))
        await pilot.mouse_up(screen.chart, (GUTTER + screen.chart.columns - 1, 0))
        assert screen.step == 10
        await click_on(pilot, "moves to D3")
        assert screen.step == 7
        await click_on(pilot, "↑")
        assert screen.step == 6
        await click_on(pilot, "→")
        assert screen.step == 7


async def test_it_plays_at_a_chosen_speed_and_stops_at_the_end(replay, melee, monkeypatch):
    async with replay(melee, at=7) as (pilot, screen):
        monkeypatch.setattr(replay_screen, "STEP_SECONDS", 600)
        await pilot.press("+", "+", "-", "space")
        assert "Pause" in screen_text(pilot.app)
        assert "2×" in screen_text(pilot.app)
        await click_on(pilot, "Pause")
        assert (screen.playing, screen.step) == (False, 7)
        monkeypatch.setattr(replay_screen, "STEP_SECONDS", 0.01)
        await pilot.press("space")
        await until(pilot, lambda: not screen.playing)
        assert screen.step == 10


async def test_the_story_is_filtered_and_searched(replay, melee):
    async with replay(melee) as (pilot, screen):
        await pilot.press("/")
        await answer(pilot, "MOVES")
        assert screen.step == 7
        for key, step in (("n", 9), ("n", 7), ("N", 9)):
            await pilot.press(key)
            assert screen.step == step
        await pilot.press("f", "3")
        assert [line.text for line in screen.story.lines] == [
            "Round 1",
            "cob moves to D3 (cost 2).",
            "Round 2",
        ]
        await pilot.press("n")
        assert screen.step == 7
        await pilot.click(screen.map, offset_of(screen.map, (1, 0)))
        assert screen.story.fighter == "[b]李"
        assert "[b]李, parry" in screen_text(pilot.app)
        await pilot.press("n")
        await until_shown(pilot, "'MOVES' is not in the story")
        await pilot.press("escape")
        assert (screen.story.fighter, screen.story.sought) == (None, "")


async def test_a_seek_tells_only_the_steps_nearby(replay, melee, monkeypatch):
    monkeypatch.setattr(story, "WINDOW", 2)
    async with replay(melee) as (pilot, screen):
        assert set(screen.story.numbers) == {0, 1, 2}
        await pilot.press("end")
        assert set(screen.story.numbers) == {8, 9, 10}


def test_a_log_that_is_not_yet_read_still_gives_its_moments(melee):
    timeline = read_log(melee).timeline
    assert [
        StepIndex(timeline.steps, timeline.opening.game).moment(*asked)
        for asked in ((0, 1), (9, -1), (4, 1), (4, -1))
    ] == [
        4,
        4,
        None,
        None,
    ]
