"""What the play screen shows to someone who has read nothing."""

import re

import pytest

from fistful.sim.model.commands import RealDice
from fistful.sim.scenario.load import load_scenario
from fistful.tui.session import Session
from tests.helpers import events, start
from tests.tui.playing import CLOSE, click_on, commands, playing, press, yard
from tests.tui.pointing import offset_of
from tests.tui.screens.play.test_mechanics import cave
from tests.tui.screens.play.test_shortcuts import burst
from tests.tui.screenshots import screen_text

SURE = (CLOSE, "fighters.ann.skills.swords=40", "fighters.bor.hp=60")
DEADLY = (CLOSE, "fighters.ann.skills.swords=90")


def crowd(grid):
    fighters = {
        f"f{n}": {"at": f"{'BR'[n % 2]}{n + 2}", "team": "ab"[n % 2], "control": "human"} for n in range(8)
    }
    return Session(start({"map": {"grid": grid, "size": [20, 14]}, "fighters": fighters}))


@pytest.mark.parametrize("grid", ["square", "hex"])
async def test_a_large_window_is_mostly_map_and_a_form_does_not_move_it(open_app, grid):
    async with open_app(playing(crowd(grid)), size=(140, 42), outlined=False) as pilot:
        view = pilot.app.screen.panels.map
        corner = offset_of(view, (19, 13))
        assert view.virtual_size.area > 0.4 * 140 * 42
        assert (view.max_scroll_x, view.max_scroll_y) == (0, 0)
        assert "Attributes" not in screen_text(pilot.app)
        await press(pilot, "a")
        assert offset_of(view, (19, 13)) == corner


async def test_the_fallen_take_one_row_and_the_hidden_look_it(open_app):
    others = "fighters.cob={team: wild, at: H1, hp: 5, wounds: {lethal: 5}}", "fighters.bor.hidden=true"
    async with open_app(playing(yard(*others))) as pilot:
        shown = screen_text(pilot.app)
    assert re.search("cob +dead", shown)
    assert "XX" not in shown
    assert "◌Bo" in shown


async def test_an_attack_is_one_line_that_opens_to_its_dice(open_app):
    session = yard(*SURE)
    async with open_app(playing(session), size=(140, 42)) as pilot:
        shown = await press(pilot, "a", "enter")
        left = session.state.fighters["bor"].hp_left
        assert f"▸ ann hits bor for {60 - left}, {left} left" in shown
        assert "ann attacks" not in shown
        assert "ann attacks bor with sword" in await click_on(pilot, "hits bor")
        assert "45 dice" not in await click_on(pilot, "hits bor")
        assert "ann, sword: 45 dice" in await press(pilot, "D")
        assert "hits bor" not in await press(pilot, "u")


async def test_a_long_status_line_wraps_and_loses_no_figure(open_app):
    name = "bor the unreasonably long of name"
    session = yard(f"fighters.{name}={{team: wild, at: C4}}")
    async with open_app(playing(session)) as pilot:
        shown = await press(pilot, "down", "down", "right", "right")
    assert re.search(r"rolls at once. Attack: \d+% to hit, [\d.]+ damage expected", " ".join(shown.split()))


async def test_help_explains_the_words_on_screen_first_and_finds_any_other(open_app):
    async with open_app(playing(yard(CLOSE)), size=(100, 200)) as pilot:
        now, later = (await press(pilot, "?")).split("What the marks mean")
        assert "Magic points, not movement" in now
        assert ("A defence with a weapon" in now, "A defence with a weapon" in later) == (False, True)
        found = await burst(pilot, "slash", *"tied", "enter")
        assert ("rules.tie" in found, "Magic points" in found) == (True, False)
        assert "rules.repeat_defence_penalty" in await burst(pilot, "slash", *"earlier", "enter")
        await press(pilot, "escape", "e")
        assert "A defence with a weapon" in (await press(pilot, "?")).split("What the marks mean")[0]


async def test_a_sheet_is_whole_and_its_words_can_be_asked_about(open_app):
    session = Session.start("troll-bridge", 1, ["tactic=simple", "fighters.Brand.initiative=30"])
    shield = session.state.fighters["Brand"].sheet.shield
    async with open_app(playing(session), size=(100, 200)) as pilot:
        sheet = await press(pilot, "i")
        assert re.search(rf"Shield +edge {shield.edge}, blunt {shield.blunt},", sheet)
        assert "full defence " in sheet
        now = (await press(pilot, "?")).split("What the marks mean")[0]
        assert ("The lower of the shield's own two" in now, "Magic points" in now) == (True, True)
        assert await press(pilot, "escape") == sheet


@pytest.mark.parametrize(("size", "rows"), [((80, 24), 2), ((140, 42), 1)])
async def test_a_wizard_s_keys_all_show_and_take_no_spare_line(open_app, size, rows):
    changes = ["tactic=simple", "fighters.Ysolt.initiative=30", "fighters.Ysolt.at=F4"]
    changes.append("fighters.Ysolt.spells=[spark]")
    async with open_app(playing(Session.start("troll-bridge", 1, changes)), size=size) as pilot:
        shown = await press(pilot)
        assert ("D Dice" in shown, "/ All" in shown) == (True, True)
        assert pilot.app.screen.panels.actions.size.height == rows
        assert "Your turn." in shown


async def test_the_hints_say_what_a_key_will_do_and_for_whom(open_app):
    async with open_app(playing(yard(CLOSE)), size=(100, 30)) as pilot:
        assert "Enter opens Attack: " in await press(pilot, "tab")
        assert "damage = sword 3 + net + strength 3 - edge AV 3" in await press(pilot, "enter")
        assert "A Always the best for ann" in await press(pilot, "escape", "e")


async def test_a_form_explains_the_field_in_hand(open_app):
    async with open_app(playing(yard(CLOSE))) as pilot:
        assert "Each magic point that you spend adds one die" in await press(
            pilot, "a", "down", "down", "down"
        )


@pytest.mark.parametrize("game", [(), ("ruleset='66'", "traits.lucky.modify={attack: 1}")])
async def test_real_dice_name_each_target_of_an_area_and_show_what_was_typed(open_app, game):
    session = cave(*game)
    session.decide(RealDice(("ann",)))
    async with open_app(playing(session)) as pilot:
        assert "ann, blast against bor: 2 dice" in await burst(pilot, "1", "enter")
        shown = await burst(pilot, *"53", "enter")
        assert "ann, blast against cob: 2 dice" in shown
        assert "ann, blast: [5 3]" in shown


async def test_a_defender_s_prompt_names_the_attacker(open_app):
    session = yard(CLOSE)
    session.decide(RealDice(("ann",)))
    async with open_app(playing(session)) as pilot:
        await press(pilot, "e")
        assert "ann, dodge against bor" in await press(pilot, "d")


@pytest.mark.parametrize("key", ["enter", "space", "x"])
async def test_a_first_fight_waits_for_a_key_before_a_bot_acts(open_app, key):
    session = Session.start("duel", 1, ["fighters.raider.initiative=30"])
    async with open_app(playing(session)) as pilot:
        assert "press Enter to begin" in await press(pilot, "right", "?", "escape")
        assert commands(session) == []
        await press(pilot, key)
        assert commands(session)[0].who == "raider"


async def test_the_end_says_who_won_and_at_what_cost(open_app):
    session = yard(*DEADLY, "fighters.ann.wounds.lethal=2")
    async with open_app(playing(session)) as pilot:
        shown = await press(pilot, "a", "enter")
        (strike,) = events(session.fight, "struck")
        wanted = (
            "Winner: town",
            "town lost 0 of 16 HP, 1 of 1 standing",
            "wild lost 15 of 15 HP, 0 of 1 standing, 1 dead",
            "V Replay",
            "N Again",
            "L Lab",
            f"ann hits bor for {strike.damage}, now dead",
        )
        assert [words for words in wanted if words not in shown] == []
        assert re.search(rf"ann +16/18 +1 of 1 +{strike.damage} +0", shown)
        assert "###" not in shown
        assert "###" in await press(pilot, "M")
        assert "Undone" in await press(pilot, "M", "u")


async def test_a_resumed_fight_keeps_the_lab_and_the_editor(open_app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = Session.load("troll-bridge", 1, ["fighters.troll.hp=31"])
    first.begin_log(path := tmp_path / "a.jsonl")
    first.close()
    async with open_app(playing(Session.resume(path))) as pilot:
        await press(pilot, "L")
        assert type(pilot.app.screen).__name__ == "LabScreen"
        pilot.app.pop_screen()
        await press(pilot, "E", "enter")
        assert type(pilot.app.screen).__name__ == "EditorScreen"
    assert load_scenario(tmp_path / "my-fight.yaml").fighters == first.fight.scenario.fighters
