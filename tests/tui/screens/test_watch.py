import re
import shlex

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.awaited import AwaitedRoll, announce
from fistful.sim.log.follower import Follower
from fistful.sim.log.writer import record
from fistful.sim.model.commands import Hide, Move, Note, RealDice, Reveal
from fistful.sim.scenario.load import load_scenario
from fistful.tui.widgets.cards import badges_of
from tests.helpers import start
from tests.sim.log.helpers import CELLAR
from tests.tui.playing import CLOSE, playing, press, yard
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
            shows(pilot, "as party", "Round 1, ann's turn", "12/12", "thug", "unhurt", "unseen")
            assert "??" not in screen_text(pilot.app)
            await until_shown(pilot, "Round 1 ──")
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
            await until(pilot, lambda: len(pilot.app.screen.follower.timeline.steps) == 2)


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


async def test_the_players_are_told_whose_roll_is_awaited(open_app, tmp_path):
    session = yard(CLOSE)
    session.begin_log(path := tmp_path / "a.jsonl")
    session.decide(RealDice(("ann",)))
    follower = Follower(path, "wild")
    async with open_app(playing(session)) as pilot:
        await press(pilot, "a", "enter")
        assert follower.awaited == ("ann", 4 + 3 + 2, "bor")
        await press(pilot, "s")
        assert follower.awaited is None
        await press(pilot, "a", "enter")
    assert list(tmp_path.glob(".*awaited")) == [], "leaving takes the notice down"
    announce(path, AwaitedRoll("ann", 9, "bor"))
    async with open_app(watching(path, "town")) as pilot:
        await until_shown(pilot, "Waiting for ann to roll 9 dice")


def test_an_awaited_roll_gives_away_nobody_unseen(tmp_path):
    fight = start(CELLAR)
    with record(fight, path := tmp_path / "a.jsonl"):
        for roll in (AwaitedRoll("lurker", 3, ""), AwaitedRoll("ann", 3, "lurker")):
            announce(path, roll)
            assert (Follower(path, "party").awaited, Follower(path).awaited) == (None, roll)
        fight.apply(Note("Play went on without it"))
        assert Follower(path).awaited is None


def test_an_awaited_roll_uses_the_numbers_that_the_team_knows(tmp_path):
    gang = {"rat-1": {"team": "gang", "hidden": True}, "rat-2": {"team": "gang"}}
    with record(start({"fighters": {"ann": {"team": "party"}, **gang}}), path := tmp_path / "a.jsonl"):
        for who, shown in (("rat-1", None), ("rat-2", ("rat-1", 3, ""))):
            announce(path, AwaitedRoll(who, 3, ""))
            assert Follower(path, "party").awaited == shown


def test_a_token_stays_with_its_fighter_as_others_come_and_go(tmp_path):
    gang = {"bandit": {"team": "gang"}, "baron": {"team": "gang", "hidden": True}}
    fight = start({"fighters": {"ann": {"team": "party"}, **gang}})
    with record(fight, path := tmp_path / "a.jsonl"):
        first = badges_of(Follower(path, "party").state)
        fight.apply(Hide(("bandit",)))
        fight.apply(Reveal(("baron",)))
        later = badges_of(Follower(path, "party").state)
    assert (first["bandit"].tag, later["baron"].tag) == ("Ba", "Br")
