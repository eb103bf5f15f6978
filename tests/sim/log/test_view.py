"""A team's view of a fight: what it holds, and that it holds nothing else."""

import json
import re
from random import Random

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.grid.board import UNSEEN
from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.follower import Follower
from fistful.sim.log.reader import read_log
from fistful.sim.log.view.censor import seen_by
from fistful.sim.log.view.records import format_hp
from fistful.sim.log.writer import record, resume
from fistful.sim.model.commands import EndTurn, Hide, Move, Note, Reveal
from fistful.sim.model.events import Event
from fistful.sim.model.hiding import Lookout
from fistful.sim.model.sheet import Sheet
from fistful.sim.scenario.position import position_text
from fistful.sim.story import line, story_text, tell
from fistful.sim.util.errors import IllegalAction
from tests.helpers import played, run_cli, scenario, simply, start
from tests.sim.log.helpers import CELLAR, logged, story_of
from tests.sim.random_fights import filled, gm_forms, random_document

MISS, HIT = "[2, 2, 2, 2, 2]", "[5, 5, 2, 2, 2]"


def after(*steps):
    return CELLAR + "after_script: stop\nscript:\n" + "".join(f"  - {{{step}}}\n" for step in steps)


def attack(who, target, faces):
    return f"who: {who}, do: attack, target: {target}, defence: none, dice: {faces}"


def exports(log):
    return "\n".join(write(log) for write in (*FORMATS.values(), *RECAPS.values()))


@pytest.fixture
def seen(tmp_path):
    def view(source, *overrides, team="party"):
        logged(tmp_path / "a.jsonl", source, *overrides)
        return seen_by(read_log(tmp_path / "a.jsonl"), team)

    return view


def end_of(log):
    return log.timeline.state_at(log.timeline.last)


def test_a_team_sees_its_own_side_and_the_enemies_in_sight(seen):
    log = seen(after("do: note, text: The key is under the mat", "do: describe, text: It is damp"))
    state = end_of(log)
    assert {name: format_hp(f) for name, f in state.fighters.items()} == {"ann": "12/12", "thug": "unhurt"}
    assert state.order == ("ann", "thug")
    assert state.board.rows[0] == "...#   "
    assert "It is damp" in (text := exports(log))
    assert re.findall("lurker|sentry|latecomer|the mat|trapdoor|cudgels|seed 1", text) == []


def test_the_hidden_are_no_secret_from_their_own_team(seen):
    assert set(end_of(seen(after("do: note, text: x"), team="gang")).fighters) == {
        "ann",
        "thug",
        "lurker",
        "sentry",
    }


def test_ground_is_remembered_and_enemies_are_not(seen):
    there = "who: ann, do: move, to: E3"
    assert "sentry" in end_of(seen(after(there))).fighters
    log = seen(after(there, "do: place, who: ann, to: A1"))
    assert "sentry" not in end_of(log).fighters
    assert end_of(log).board.rows[0] == "...#..~"
    assert "sentry comes into view at F1." in story_of(log)


@pytest.mark.parametrize(
    ("steps", "shown"),
    [
        (["who: lurker, do: move, to: B3"], False),
        ([attack("ann", "lurker", MISS)], False),
        ([attack("ann", "lurker", HIT)], True),
        ([attack("lurker", "ann", MISS)], True),
        (["do: adjust, who: lurker, lethal: 1"], True),
        (["do: reveal, who: lurker"], True),
        ([attack("lurker", "ann", MISS), "do: hide, who: [lurker, thug]"], False),
    ],
)
def test_a_hidden_fighter_shows_once_it_attacks_is_hurt_or_is_revealed(seen, steps, shown):
    assert ("lurker" in end_of(seen(after(*steps))).fighters) is shown
    fight = played(after(*steps))
    saved = scenario(position_text(fight.state, Lookout().hidden(fight.timeline)))
    assert {sheet.name: sheet.hidden for sheet in saved.fighters}["lurker"] is not shown


def test_an_enemy_has_a_word_for_health_and_rolls_with_no_terms(seen):
    # A hit does 1 + 2 net + 2 strength, which leaves 32 of 37 HP.
    log = seen(after(attack("ann", "thug", HIT), attack("thug", "ann", MISS), attack("ann", "lurker", MISS)))
    story = [each.strip() for each in story_of(log).splitlines()]
    assert "ann, sword: 5 dice = swords 3 + dexterity 2" in story
    assert story[story.index("Hit: 5 damage.") + 1] == "thug looks scratched."
    assert "thug, club: [2 2 2 2 2] 0 successes" in story
    assert "ann attacks someone with sword." in story
    assert re.findall(r"\b3[27]/|/37|cudgels|lurker", exports(log)) == []


def test_a_guard_in_66_stays_secret(seen):
    duel = """
    ruleset: 66
    fighters:
      ann: {team: party, at: A1, initiative: 1, proficiencies: {blades: {level: 2, moves: {cut: {reach: 1}}}}}
      bor: {at: B1, guard: 1, hp: 9}
    script: [{who: ann, do: use, with: cut, target: bor, dice: [5, 5]}]
    after_script: stop
    """
    story = story_of(seen(duel))
    assert "Hit: 2 damage." in story
    assert re.findall("difficulty|guard|/9", story) == []


def test_an_event_that_the_view_does_not_know_shows_nothing(tmp_path):
    class Whispered(Event):
        who: str

    tell.register(Whispered, lambda event: [line("a new secret")])
    logged(tmp_path / "a.jsonl", after("do: describe, text: Hush"))
    log = read_log(tmp_path / "a.jsonl")
    log.timeline.steps[1].events += (Whispered("ann"),)
    assert "a new secret" in exports(log)
    assert "a new secret" not in exports(seen_by(log, "party"))


def test_no_export_can_tell_whether_anyone_was_hidden(seen):
    """The same fight with and without a lurker, its turns and a note gives the same bytes."""
    blows = attack("ann", "thug", HIT), attack("thug", "ann", MISS), attack("ann", "thug", MISS)
    secrets = "who: lurker, do: move, to: B3", "do: note, text: Soon", "do: grant, who: lurker, value: 2"
    busy = seen(after(blows[0], *secrets, *blows[1:]), "seed=5", "fighters.thug.skills.lore=4")
    assert exports(busy) == exports(seen(after(*blows), "fighters.lurker.count=0"))


def _meddled(rng, ruleset, path):
    """A random fight with hidden fighters, in which the GM interferes."""
    document = random_document(rng, ruleset)
    for stage in filter(None, (document, document.get("next"))):
        stage["fighters"] = {
            f"{name}zq": sheet | {"hidden": rng.random() < 0.4} for name, sheet in stage["fighters"].items()
        }
        stage.pop("victory", None)
    fight = start(document | {"description": "Hushhush"})
    with record(fight, path):
        for _ in range(50):
            state, name = fight.state, rng.choice(list(fight.state.fighters))
            meddling = [Hide((name,)), Reveal((name,)), Note("Hushhush")]
            meddling.append(filled(rng, state, rng.choice(gm_forms(rng, state))))
            try:
                fight.apply((rng.random() < 0.75 and simply(state)) or rng.choice(meddling))
            except IllegalAction:
                continue
    return read_log(path)


def _in_sight(state, hidden, team):
    ours = [f for f in state.fighters.values() if f.team == team and f.status != "waiting"]
    eyes = [f.at for f in ours if f.status == "up"] or [f.at for f in ours if f.at]
    others = (f for f in state.fighters.values() if f.at and f.name not in hidden)
    return {f.name for f in ours} | {f.name for f in others if any(state.board.sees(e, f.at) for e in eyes)}


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("seed", range(6))
def test_nothing_secret_reaches_any_view(tmp_path, ruleset, seed):
    whole = _meddled(Random(seed), ruleset, tmp_path / "a.jsonl")
    view, ever, everyone = seen_by(whole, "red"), set(), set()
    state, timeline = whole.timeline.opening.copy(), whole.fight(0).timeline
    for step in whole.timeline.steps:
        timeline.steps[step.number :] = [step]
        hidden = Lookout().hidden(timeline)
        for event in step.events:
            everyone |= set(state.fighters)
            ever |= _in_sight(state, hidden, "red")
            event.apply(state)
        ever |= _in_sight(state, hidden, "red")
    ever |= _in_sight(
        whole.timeline.opening,
        {n for n, f in whole.timeline.opening.fighters.items() if f.sheet.hidden},
        "red",
    )

    end = end_of(view)
    assert set(end.fighters) == _in_sight(state, hidden, "red")
    assert all(end.board.ground(cell) in (UNSEEN, state.board.ground(cell)) for cell in end.board)
    text = exports(view) + repr(view.timeline.steps) + repr(view.scenario)
    assert [name for name in everyone - ever if re.search(rf"{name}(?!-)", text) and "zq" in name] == []
    assert "Hushhush" not in text
    for step, now in view.timeline.walk():
        strangers = {name: f for name, f in now.fighters.items() if f.team != "red"}
        assert all(
            f.hp == 4 and f.sheet == Sheet(name=f.name, team=f.team, size=f.sheet.size)
            for f in strangers.values()
        )
        assert not any(
            getattr(event, "terms", ()) for event in step.events if getattr(event, "who", "") in strangers
        )
    cast = json.loads(re.search(r'application/json">(.*?)</script>', FORMATS["html"](view))[1])["cast"]
    assert [role["sheet"] for role in cast if role["team"] != "red" and role["sheet"]] == []


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
def test_hiding_changes_no_rule_and_no_bot(ruleset):
    for seed in range(4):
        document = random_document(Random(seed), ruleset)
        hiding = [f"fighters.{name}.hidden=true" for name in document["fighters"]]
        plain, hidden = (play_out(start(document, *overrides)) for overrides in ([], hiding))
        assert story_text(plain.steps, plain.game) == story_text(hidden.steps, hidden.game)


def test_a_follower_keeps_up_through_a_torn_line_an_undo_and_a_resume(tmp_path):
    fight, path = start(CELLAR), tmp_path / "a.jsonl"
    with record(fight, path):
        follower = Follower(path, "Party")
        assert not follower.poll()
        fight.apply(Move("ann", to=(4, 2)))
        assert follower.poll()
        assert "sentry" in follower.state.fighters
        fight.undo(0)
        follower.poll()
        assert (set(follower.state.fighters), follower.state.board.rows[0]) == ({"ann", "thug"}, "...#   ")
    path.write_bytes(path.read_bytes() + b'{"step":1,"comm')
    follower.poll()
    assert (follower.trouble, follower.state.active) == ("", "ann")
    fight, writer, _ = resume(path)
    with writer:
        fight.apply(EndTurn("ann"))
    follower.poll()
    assert (follower.trouble, follower.state.active) == ("", "thug")  # in truth it is the lurker's turn


def test_a_follower_outlasts_damage_and_follows_a_log_that_is_put_in_its_place(tmp_path):
    logged(path := tmp_path / "a.jsonl", after("do: describe, text: Hush"))
    follower, whole = Follower(path, "party"), Follower(path)
    path.write_bytes(path.read_bytes() + b'{"lurker": 1}\n')
    assert follower.poll()
    assert (follower.trouble, follower.state.active) == ("The log cannot be read", "ann")
    assert whole.poll()
    assert whole.trouble == "Line 3 of the log cannot be read"
    path.unlink()
    assert (whole.poll(), whole.poll(), whole.trouble) == (True, False, "The log cannot be read")
    logged(path, after("who: ann, do: move, to: B2"))
    follower.poll()
    assert (follower.trouble, follower.state.fighters["ann"].at) == ("", (1, 1))


def test_a_recap_tells_the_fight_without_its_sums(tmp_path):
    blows = [attack("ann", "thug", HIT)] * 2
    steps = (
        "do: describe, text: A *damp* cellar",
        "do: note, text: Secret",
        *blows,
        attack("lurker", "ann", MISS),
    )
    logged(path := tmp_path / "a.jsonl", after(*steps), "fighters.thug.hp=10")
    assert run_cli("export", path, "--recap", "--as", "party").stdout.split("\n\n") == [
        "# Cellar",
        "On the field: ann (party), against thug (gang).",
        "**Round 1.** A \\*damp\\* cellar. ann hits thug twice with sword. thug is killed. lurker appears. "
        "The fight is not over.\n",
    ]
    assert "Secret" not in run_cli("export", path, "--recap", "--format", "html").stdout


def test_the_recap_of_a_long_run_still_fits_a_page(tmp_path):
    run_cli("run", "long-day", "--seed", 2, "--log", path := tmp_path / "a.jsonl")
    text = run_cli("export", path, "--recap").stdout
    assert len(text.split()) < 550
    assert text.count("\n## ") == read_log(path).timeline.state_at(read_log(path).timeline.last).stage + 1


@pytest.mark.parametrize(
    ("args", "error"),
    [
        ("export --as prty --format md", "no team called 'prty'; did you mean 'party'?"),
        ("watch --as prty", "no team called 'prty'"),
        ("watch --as party", "needs a terminal"),
        ("export --recap --format csv", "md or html"),
        ("export --chances --as party", "what the team cannot see"),
        ("export --chances --format md", "only the html page"),
    ],
)
def test_options_that_cannot_be_met_are_refused(tmp_path, args, error):
    logged(path := tmp_path / "a.jsonl", after("do: note, text: x"))
    assert error in run_cli(*args.split(), path, status=2).stderr
