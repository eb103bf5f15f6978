from pathlib import Path

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.reader import read_log
from fistful.sim.log.writer import record
from fistful.sim.model.commands import AddFighter, RemoveFighter
from fistful.sim.model.sheet import Control
from fistful.sim.rules.play import Play
from fistful.sim.scenario.load import load_scenario
from fistful.tui.screens.replay.dialogs import Takeover, take_over
from tests.helpers import start
from tests.sim.log.helpers import DUEL, logged
from tests.sim.log.test_mechanics import COVEN
from tests.tui.pointing import answer, click_on, until, until_shown
from tests.tui.screenshots import screen_text


def words(pilot):
    return " ".join(screen_text(pilot.app).split())


async def test_the_summary_covers_the_fight_or_its_start(replay, melee):
    async with replay(melee, at=2) as (pilot, _):
        await click_on(pilot, "Summary")
        assert "ann 5 0 1/2 (50%) - 2 3.3 -1.3" in words(pilot)
        assert "[b]李 0 5 0/0 parry 2 0 3.3 -3.3" in words(pilot)
        assert "blue rolled 0 successes against 3.3 expected: very unlucky" in words(pilot)
        await click_on(pilot, "To step 2")
        assert "ann 0 0 0/1 (0%)" in words(pilot)


async def test_export_asks_before_it_overwrites_and_never_replaces_the_log(replay, melee):
    Path("melee.md").write_text("mine")
    before = melee.read_bytes()
    async with replay(melee) as (pilot, _):
        await pilot.press("e", "m", "enter")
        await until_shown(pilot, "melee.md exists")
        await pilot.press("n")
        await answer(pilot, "melee.jsonl")
        await until_shown(pilot, "the file that this comes from")
        await answer(pilot, "notes.md")
        await until_shown(pilot, "Wrote")
    assert "moves to D3" in Path("notes.md").read_text()
    assert (Path("melee.md").read_text(), melee.read_bytes()) == ("mine", before)


async def test_what_if_hands_a_side_to_the_person_in_a_new_log_that_names_its_parent(replay, melee):
    before = melee.read_bytes()
    async with replay(melee, at=6) as (pilot, screen):
        await pilot.press("w", "down", "right", "enter")
        await until(pilot, lambda: pilot.app.session)
        session = pilot.app.session
        branch = session.writer.path
        controls = {name: fighter.control for name, fighter in session.state.fighters.items()}
        assert controls == {"ann": Control.BOT, "[b]李": Control.HUMAN, "cob": Control.HUMAN}
        assert (session.state.active, session.runs_itself, list(session.fight.reseeds)) == ("cob", False, [7])
        await pilot.app.run_action("leave")
        await pilot.pause()
        assert pilot.app.screen is screen
        pilot.app.open_replay(branch)
        await until_shown(pilot, "What if, from step 6 with fresh dice, of melee.jsonl")
    assert melee.read_bytes() == before


@pytest.mark.parametrize("fresh", [False, True])
def test_the_same_dice_give_the_same_fight_and_fresh_ones_another(tmp_path, fresh):
    original = logged(tmp_path / "duel.jsonl")
    session = take_over(read_log(tmp_path / "duel.jsonl"), 2, Takeover([], fresh, True))
    play_out(session.fight)
    session.close()
    assert session.fight.steps[:3] == original.steps[:3]
    assert (session.fight.steps == original.steps) is not fresh


async def test_a_torn_log_says_so_and_no_rule_is_called(replay, tmp_path, monkeypatch):
    path = tmp_path / "duel.jsonl"
    logged(path)
    path.write_bytes(path.read_bytes() + b'{"step": ')
    monkeypatch.setattr(Play, "emit", None)
    async with replay(path) as (pilot, _):
        assert "this line is torn" in screen_text(pilot.app)
        await pilot.press("down", ">", "end", "w")
        assert "Winner" in screen_text(pilot.app)
        await until_shown(pilot, "The fight is over")
        await pilot.press("s")
        assert "Luck" in screen_text(pilot.app)


async def test_fighters_come_and_go_in_any_window(replay, tmp_path):
    fight = start(DUEL)
    with record(fight, tmp_path / "gm.jsonl"):
        fight.apply(AddFighter(like="fencer", name="wolf", team="wild", at=(2, 2)))
        fight.apply(RemoveFighter("ann"))
    async with replay(tmp_path / "gm.jsonl") as (pilot, screen):
        await pilot.press("f", "3", "right")
        assert "wild 16 HP" in words(pilot)
        await pilot.press("f", "1", "right", "f2")
        await pilot.resize_terminal(20, 6)
        await pilot.resize_terminal(140, 45)
        assert list(screen.map.state.fighters) == ["李", "wolf"]
        assert "ann is taken out of play" in screen_text(pilot.app)
        await pilot.press("?", "/", *"what", "enter")
        await pilot.pause()
        assert "What if: take over" in screen_text(pilot.app)


async def test_a_run_changes_its_map_and_a_scene_has_no_rounds(replay, tmp_path):
    ending = "script: [{who: 李, do: remove_fighter}, {do: next_fight}]\nafter_script: stop\n"
    following = (
        "next: {name: Cellar, map: {grid: hex, size: [3, 3]}, fighters: {rat: {tactic: simple, hp: 1}}}\n"
    )
    logged(tmp_path / "run.jsonl", DUEL + ending + following)
    scene = Fight(load_scenario("parley"), 1)
    with record(scene, tmp_path / "scene.jsonl"):
        play_out(scene)
    async with replay(tmp_path / "run.jsonl") as (pilot, screen):
        await pilot.press("end")
        assert "Cellar  fight 2 of 2" in screen_text(pilot.app)
        assert screen.map.tiling.hexes
        await pilot.press("home")
        assert not screen.map.tiling.hexes
        pilot.app.open_replay(tmp_path / "scene.jsonl", at=2)
        await until_shown(pilot, "Isolde declares")
        assert "A scene" in screen_text(pilot.app)


async def test_conditions_and_own_terrain_come_and_go_with_the_step(replay, tmp_path):
    logged(path := tmp_path / "coven.jsonl", COVEN)
    async with replay(path, at=6) as (pilot, _):
        assert "^ embers" in words(pilot)
        assert "ann *marked" in words(pilot)
        await pilot.press("left", "left")
        assert "^ embers" not in words(pilot)
        assert "ann *marked" not in words(pilot)
