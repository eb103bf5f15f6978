import pytest

from fistful.sim.log.reader import read_log
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.games import game_named
from fistful.sim.util.keys import dials_of
from fistful.tui.session import Session
from tests.tui.pointing import click_on
from tests.tui.screens.table import session_of, shows

BOUT = "fighters: {ann: {control: human, initiative: 9, team: a}, bor: {}}\n"


@pytest.mark.parametrize("ruleset", bundled_games())
async def test_every_rule_is_listed_with_its_help(open_app, ruleset):
    session = session_of(f"{BOUT}ruleset: {ruleset}")
    async with open_app(lambda app: app.open_play(session), size=(160, 45)) as pilot:
        await pilot.press("R")
        for name, (_, key) in dials_of(game_named(ruleset).rules_type).items():
            shows(pilot, name, key.help)


async def test_a_change_starts_the_fight_again_with_its_seed_in_a_new_log(open_app, tmp_path):
    (file := tmp_path / "bout.yaml").write_text(BOUT)
    first = Session.start(file, 7, ["rules.Success-On=4", "max_rounds=9"])
    old_log = first.writer.path
    async with open_app(lambda app: app.open_play(first)) as pilot:
        await pilot.press("R", "down", "down", "d")
        await click_on(pilot, "miss ›")
        await pilot.press("pagedown", "pagedown", "up", "up", "right")
        shows(pilot, "--seed 7 --set max_rounds=9 --set rules.success_on=5 --set rules.tie=graze")
        await pilot.press("enter")
        log = read_log(pilot.app.session.writer.path)
        rules = log.scenario.rules
        assert (log.seed, log.scenario.max_rounds) == (7, 9)
        assert (rules.success_on, rules.tie, rules.mp_dice_cap) == (5, "graze", 0)
        assert log.path != old_log
        assert read_log(old_log).scenario.rules.success_on == 4


async def test_a_rule_of_a_game_s_own_is_changed_like_any_other(open_app):
    async with open_app(lambda app: app.open_play(session_of(f"{BOUT}ruleset: tens"))) as pilot:
        await pilot.press("R", "down", "down", "right", "enter")
        assert pilot.app.session.state.rules.difficulty == 7
