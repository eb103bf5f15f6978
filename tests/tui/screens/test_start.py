import pytest

from fistful.sim.model.sheet import Tactic
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.tui.screens.start import Shelf, offers
from tests.tui.playing import YARD, click_on, press, yard
from tests.tui.screenshots import screen_text


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def screen_name(pilot):
    return type(pilot.app.screen).__name__


def test_only_scenarios_are_offered_from_the_folder(folder):
    (folder / "a.yml").write_text(YARD, encoding="utf-16")
    (folder / "b.json").write_text('{"fighters": {"a": {}}}')
    (folder / "c.yaml").write_text("fighters: {Zoë: {}}", encoding="cp1252")  # choosing it gives the way in
    (folder / "gear.yaml").write_text("weapons: {}\n")
    (folder / "picture.yaml").write_bytes(bytes(range(256)))
    (folder / "notes.txt").write_text("fighters: many\n")
    found = offers(folder)
    assert [offer.name for offer in found if offer.kind is Shelf.OWN] == ["a.yml", "b.json", "c.yaml"]
    assert {offer.name for offer in found if offer.kind is Shelf.BUNDLED} == set(bundled_scenarios())


async def test_a_scenario_is_previewed_played_left_and_taken_up_again(open_app, folder):
    (folder / "[b]yard.yaml").write_text(YARD)
    async with open_app() as pilot:
        shown = screen_text(pilot.app)
        for words in ("[b]yard.yaml", "Yard  FistFulla6 · square 8×4", "│ ●An │", "▲ wild (bots) bor"):
            assert words in shown
        await press(pilot, "enter")
        await press(pilot, "s", "q")
        assert "Unfinished, in round 1" in await press(pilot, "tab")
        assert "ann sprints" in await press(pilot, "r")
        assert "Undone: ann sprints" in await press(pilot, "u")


async def test_one_click_previews_a_log_and_a_second_replays_it(open_app):
    yard(log=True).close()
    async with open_app(size=(80, 60)) as pilot:
        assert "Seed 1, 0 steps" in await click_on(pilot, " yard ")
        await click_on(pilot, " yard ")
        assert screen_name(pilot) == "ReplayScreen"


async def test_a_broken_scenario_shows_its_fault(open_app, folder):
    (folder / "bad.yaml").write_text("fighters:\n  ann: {wepons: []}\n")
    async with open_app() as pilot:
        assert "bad.yaml:2" in await press(pilot, "enter")
        assert screen_name(pilot) == "StartScreen"


async def test_a_bundled_scenario_is_copied_to_be_edited_but_never_over_a_file(open_app, folder):
    (folder / "my-duel.yaml").write_text("mine")
    async with open_app() as pilot:
        await press(pilot, "e")
        assert "my-duel.yaml exists already" in await press(pilot, "enter")
        await press(pilot, "x", "enter")
        assert screen_name(pilot) == "EditorScreen"
    assert (folder / "my-duel.yaml").read_text() == "mine"
    assert (folder / "x.yaml").read_bytes() == bundled_scenarios()["duel"].read_bytes()


async def test_a_new_scenario_has_the_grid_that_was_chosen(open_app, folder):
    async with open_app() as pilot:
        await press(pilot, "n", "2")
        await press(pilot, "enter")
    assert "grid: hex" in (folder / "my-fight.yaml").read_text()


async def test_each_scenario_is_under_its_game_and_the_opposition_can_be_chosen(open_app, folder):
    (folder / "a.yaml").write_text("ruleset: 66\nfighters: {ann: {}}")
    (folder / "b.yaml").write_text(
        "fighters: {ann: {control: human}, orc: {count: 2, team: wild}, pal: {like: orc, team: ann}}\n"
        "party: ann\nnext: {fighters: {troll: {}}}"
    )
    games = {offer.name: offer.game for offer in offers(folder)}
    assert [games[name] for name in ("a.yaml", "b.yaml", "rooftops", "duel")] == ["66", "FistFulla6"] * 2
    async with open_app() as pilot:
        assert "THIS FOLDER · 66" in screen_text(pilot.app)
        shown = await press(pilot, "o")
        assert [tactic for tactic in Tactic if tactic not in shown] == []
        assert "Foes: hold" in await press(pilot, str(list(Tactic).index(Tactic.HOLD) + 1))
        await press(pilot, "enter")
        tactics = {
            f.name: f.tactic for fight in pilot.app.session.fight.scenario.chain for f in fight.fighters
        }
    assert tactics == {"ann": "planner", "pal": "planner", "orc-1": "hold", "orc-2": "hold", "troll": "hold"}
