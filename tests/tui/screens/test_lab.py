import asyncio
import re
import shlex
from multiprocessing import active_children

import pytest

from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import run_batch
from fistful.sim.lab.suggestions import suggestions
from fistful.sim.lab.variations import parse_axis
from fistful.sim.lab.workers import Workers
from fistful.sim.log.reader import read_log
from fistful.sim.log.store import recent_logs
from fistful.tui.screens.lab import topics
from tests.helpers import run_cli, scenario
from tests.sim.lab.fights import DUEL, GANG, saved
from tests.tui.pointing import click_on, until, until_shown
from tests.tui.screenshots import screen_text


@pytest.fixture
def lab(open_app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def opened(text=DUEL, overrides=(), processes=False):
        if not processes:
            monkeypatch.setattr(topics, "Workers", lambda **_: Workers())
        saved(tmp_path, text)
        return open_app(lambda app: app.open_lab("yard.yaml", overrides))

    return opened


def fill(pilot, **typed):
    for key, text in typed.items():
        pilot.app.screen.query_one(f"#{key} Input").value = str(text)


async def run(pilot, *keys, **typed):
    """Run a question to its end, and give what shows."""
    await pilot.press(*keys)
    fill(pilot, **typed)
    await pilot.press("enter")
    lab = pilot.app.screen
    await until(pilot, lambda: not lab.query_one("#progress").display and not lab.going)
    await pilot.pause()  # for the answer to be laid out
    await until_shown(pilot, "Esc Back")
    return screen_text(pilot.app)


async def test_a_batch_by_mouse_and_its_upset_as_a_replay(lab):
    change = "fighters.bor.skills.swords=2"
    batch = run_batch(scenario(DUEL, change), 40, seed=3)
    async with lab(overrides=[change]) as pilot:
        fill(pilot, fights=40, seed=3)
        await click_on(pilot, "Run")
        await until_shown(pilot, "Yard: 40 fights, seed 3")
        await until(pilot, lambda: re.search(rf"town +{batch.wins['town']} ", screen_text(pilot.app)))
        await click_on(pilot, "Upset")
        await until_shown(pilot, "Replay")
        outcome = read_log(recent_logs()[0].path).outcome()
        assert (outcome.seed, outcome.winner) == (batch.seeds["upset"], "raiders")
        await pilot.press("escape")
        await until_shown(pilot, "Yard: 40 fights, seed 3")


async def test_a_second_run_never_mixes_with_the_first_and_leaving_ends_the_workers(lab):
    others = set(active_children())
    async with lab(processes=True) as pilot:
        fill(pilot, fights=10**8, seed=1)
        await pilot.press("enter")
        await until_shown(pilot, "so far, seed 1")
        shown = await run(pilot, fights=30, seed=2)
        assert "Yard: 30 fights, seed 2" in shown
        assert re.search(rf"town +{run_batch(scenario(DUEL), 30, seed=2).wins['town']} ", shown)
        fill(pilot, fights=10**8)
        await pilot.press("enter")
        await until(pilot, lambda: set(active_children()) - others)
    async with asyncio.timeout(120):
        while set(active_children()) - others:
            await asyncio.sleep(0.05)


async def test_escape_stops_a_run_and_keeps_what_it_has(lab):
    async with lab() as pilot:
        fill(pilot, fights="0.01%")
        await pilot.press("enter")
        await until_shown(pilot, "so far")
        await pilot.press("escape")
        await until_shown(pilot, "Stopped")
        assert "95% interval" in screen_text(pilot.app)


async def test_a_sweep_from_the_list_of_ideas_gives_the_command_that_repeats_it(lab):
    async with lab() as pilot:
        await pilot.press("2", "tab", "down")
        await click_on(pilot, "fighters.ann.armour=null,mail")
        shown = await run(pilot, fights=20, seed=5)
    command = shlex.split(shown.partition("fistful")[2].partition("Enter Run")[0])
    assert "mail" in shown
    assert re.findall(r"[\d.]+%", run_cli(*command, "--jobs", 1).stdout) == re.findall(r"[\d.]+%", shown)


async def test_each_other_question_is_answered_and_kept(lab):
    async with lab() as pilot:
        assert "more than noise" in await run(
            pilot, "3", change="fighters.bor.ap=0, seed=1", fights=20, seed=1
        )
        assert "fighters.bor.ap=0" in await run(pilot, "4", vary="fighters.bor.ap=0,9", target="100%")
        assert "With +1 for ann" in await run(pilot, "5", fights=5)
        assert "no armour" in await run(pilot, "6")
        assert "raiders  50.00%" in await run(pilot, "7")
        await click_on(pilot, "Compare")
        assert "more than noise" in screen_text(pilot.app)


async def test_a_measure_a_search_and_a_review_that_is_saved_as_a_page(lab, tmp_path):
    saved(tmp_path, "budget: 1\nskills.swords: 4..5", "prices.yaml")
    async with lab() as pilot:
        assert "max(deaths, 1) for town" in await run(pilot, measure="max(deaths, 1), rounds", fights=20)
        assert "swords\N{NO-BREAK SPACE}5" in await run(pilot, "8", prices="prices.yaml", measure="")
        assert "Yard: a review, 20 fights" in await run(pilot, "9")
        await pilot.press("s", "enter")
        await until(pilot, (tmp_path / "yard-review.html").exists)


async def test_bad_input_is_explained_as_text_and_an_edited_file_is_read_again(lab, tmp_path):
    async with lab() as pilot:
        assert "'[b]x[/' is not a number of fights" in await run(pilot, fights="[b]x[/")
        assert "not 0" in await run(pilot, fights=0)
        assert "say what to vary" in await run(pilot, "2")
        saved(tmp_path, DUEL.replace("B1", "B1, flees_at: 1"))
        assert "bor may flee" in await run(pilot, "7")


@pytest.mark.parametrize("source", ["gang", "rooftops"])
def test_every_idea_can_be_played(source, tmp_path):
    setup = Setup.load(saved(tmp_path, GANG) if source == "gang" else source)
    for axis, _ in suggestions(setup.scenario):
        assert parse_axis(str(axis)) == axis
        for value in (axis.values[0], axis.values[-1]):
            assert setup.varied([axis.setting(value)]).label == axis.setting(value)


async def test_fighters_who_start_apart_are_brought_together_for_a_duel(lab):
    async with lab(overrides=["fighters.bor.at=D1"]) as pilot:
        shown = await run(pilot, "7")
    assert "face to face" in shown
    assert "raiders  50.00%" in shown
