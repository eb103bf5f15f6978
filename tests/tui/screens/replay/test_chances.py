import re
from pathlib import Path

import pytest

from fistful.sim.lab.workers import Workers
from tests.sim.lab.test_chances import SUDDEN_DEATH
from tests.sim.log.helpers import CELLAR, logged
from tests.tui.pointing import answer, until, until_shown
from tests.tui.screens.table import session_of, shows
from tests.tui.screenshots import screen_text


def chance_shown(pilot, team):
    return int(re.search(rf"{team} +(\d+)%", screen_text(pilot.app))[1])


async def test_the_chart_fills_in_and_marks_the_turning_point(replay, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fistful.tui.screens.replay.screen.CHANCES_AFTER", 0.01)
    monkeypatch.setattr("fistful.tui.screens.who_wins.Workers", lambda *_, **__: Workers())
    logged(path := tmp_path / "a.jsonl", SUDDEN_DEATH)
    async with replay(path) as (pilot, screen):
        await until(pilot, lambda: screen.chances.progress == 1)
        await pilot.pause()
        assert chance_shown(pilot, "ann") == pytest.approx(60, abs=5)
        assert re.search("Step 0/5 .*★", screen_text(pilot.app))
        shows(pilot, "chances for simple bots")
        await pilot.press("h")
        shows(pilot, "1 HP")
        await pilot.press("t")
        await until_shown(pilot, "It turned between steps 3 and 5")
        assert screen.step == 5
        await pilot.press("c")
        await until_shown(pilot, "Winner: bor")
        await until(pilot, lambda: re.search("bor +100%", screen_text(pilot.app)))
        await pilot.press("escape", "e", "h")
        await answer(pilot, "page.html")
    assert "It turned between steps 3 and 5" in Path("page.html").read_text("utf-8")


async def test_a_live_fight_is_asked_who_wins_and_is_left_as_it_was(open_app):
    session = session_of(SUDDEN_DEATH.partition("script")[0], "templates.duellist.control=human")
    async with open_app(lambda app: app.open_play(session)) as pilot:
        await pilot.press("C")
        await until_shown(pilot, "on fresh dice")
        assert chance_shown(pilot, "ann") == pytest.approx(60, abs=5)
    assert session.fight.timeline.last == 0


async def test_the_replay_exports_a_recap_for_one_team(replay, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logged(path := tmp_path / "a.jsonl", CELLAR + "script: [{do: end_turn}]\nafter_script: stop")
    async with replay(path) as (pilot, _):
        await pilot.press("e", "p", "1", "r", "enter")
        await until_shown(pilot, "Wrote")
    assert "ann (party), against thug (gang)." in Path("a-players-recap.md").read_text("utf-8")
