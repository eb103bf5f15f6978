import re
import shlex

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.follower import Follower
from fistful.sim.log.writer import record
from fistful.sim.model.commands import Move, Note
from fistful.sim.model.hiding import Reveal
from fistful.sim.scenario.load import load_scenario
from tests.helpers import start
from tests.sim.log.helpers import CELLAR
from tests.tui.pointing import until, until_shown
from tests.tui.screens.table import session_of, shows
from tests.tui.screenshots import screen_text


def watching(path, team=None):
    return lambda app: app.open_watch(Follower(path, team))


async def test_the_players_see_the_fight_go_on_and_none_of_its_secrets(open_app, tmp_path):
    fight = start(CELLAR)
    with record(fight, path := tmp_path / "a.jsonl"):
        fight.apply(Note("The key is under the mat"))
        async with open_app(watching(path, "party")) as pilot:
            shows(pilot, "as party", "Round 1, ann's turn", "12/12", "thug", "unhurt", "???")
            secrets = ("lurker", "sentry", "latecomer", "37", "the mat", "~")
            assert [word for word in secrets if word in screen_text(pilot.app)] == []
            fight.apply(Reveal(("lurker",)))
            await until_shown(pilot, "lurker comes into view at A2.")
            fight.undo(1)
            await until(pilot, lambda: "lurker" not in screen_text(pilot.app))
            before = path.read_bytes()
            await pilot.press("enter", "u", "e", "z", "?", "escape")
            assert path.read_bytes() == before


async def test_with_no_team_everything_shows(open_app, tmp_path):
    fight = start(CELLAR)
    with record(fight, path := tmp_path / "a.jsonl"):
        async with open_app(watching(path), size=(50, 40)) as pilot:
            shows(pilot, "lurker", "37/37")
            fight.apply(Move("ann", to=(2, 2)))
            await until(pilot, lambda: len(pilot.app.screen.follower.steps) == 2)


async def test_it_follows_a_run_into_its_next_fight(open_app, tmp_path):
    fight = Fight(load_scenario("long-day"), 2)
    with record(fight, path := tmp_path / "a.jsonl"):
        async with open_app(watching(path, fight.scenario.party)) as pilot:
            play_out(fight)
            assert fight.state.stage
            await until_shown(pilot, fight.state.scenario.name[:20])
            assert pilot.app.screen.follower.state.stage == fight.state.stage


async def test_the_gm_hides_reveals_and_copies_the_command(open_app, tmp_path):
    session = session_of(CELLAR, "fighters.ann.control=human")
    session.begin_log(path := tmp_path / "my fight.jsonl")
    async with open_app(lambda app: app.open_play(session)) as pilot:

        async def marked_after(*keys):
            await pilot.press(*keys)
            await pilot.pause()
            return set(re.findall(r"(\w+) +hidden \d", screen_text(pilot.app)))

        assert await marked_after("G", "v") == {"ann", "lurker"}
        assert await marked_after("u") == {"lurker"}
        assert await marked_after("U") == {"ann", "lurker"}
        await pilot.press("G")
        shows(pilot, "Reveal to players")
        await pilot.press("v", "G", "V")
        shows(pilot, "fistful watch", "Hidden now: lurker.")
        await pilot.press("c")
        assert shlex.split(pilot.app.clipboard) == ["fistful", "watch", str(path), "--as", "party"]
        await pilot.press("right", "c", "escape")
        assert pilot.app.clipboard.endswith("--as gang")
        assert not pilot.app.screen.is_modal


@pytest.mark.parametrize("named", ["party: heroes", ""])
async def test_the_gm_is_offered_the_party_s_view_and_a_hidden_newcomer(open_app, tmp_path, named):
    session = session_of(f"""
        fighters:
          assassin: {{team: cult, at: H1, control: human, hidden: true, initiative: 9}}
          hero: {{team: heroes, at: A1, control: human}}
        {named}
    """)
    session.begin_log(tmp_path / "a.jsonl")
    async with open_app(lambda app: app.open_play(session)) as pilot:
        await pilot.press("G", "V", "c", "escape")
        assert pilot.app.clipboard.endswith("--as heroes")
        await pilot.press("G", "a")
        await until_shown(pilot, "Hidden")
