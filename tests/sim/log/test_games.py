"""Logs and views of a designer's own game: any tracks, dice and choices."""

import csv
import re

import pytest
from pytest import approx

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.games import FOLDER
from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.impact import Impact, impact_of
from fistful.sim.log.reader import read_log
from fistful.sim.log.summary import summarise
from fistful.sim.log.verify import verify
from fistful.sim.log.view.censor import seen_by
from fistful.sim.log.view.records import format_hp
from fistful.sim.log.writer import record, resume
from fistful.sim.model.commands import Attack, Choose
from fistful.sim.model.dice import ListedDice
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.position import position_text
from fistful.sim.util.errors import InputError
from tests.helpers import run_cli, run_json, story
from tests.sim.log.helpers import logged, records, save, story_of

# The attack waits twice, with a roll, a value and harm in hand.
WAGER = """
game: Wager
attributes: {cunning: 1, hide: 0}
weapon: {damage: 1}
tracks:
  hp: {size: 9}
  nerve: {size: 3}
dice: {sides: 8}
attack:
  - {roll: attack, dice: 2}
  - {let: {edge: attack.sum + cunning}, show: always}
  - {hurt: 1, track: nerve}
  - {ask: press, then: [{reroll: attack, dice: face < 3}]}
  - {let: {margin: edge - target.hide}, show: always}
  - {ask: give ground, by: target, up_to: 2}
  - damage: attack.highest - give_ground
"""
BOUT = """
ruleset: wager.yaml
weapons: {club: {}}
fighters:
  ann: {team: party, at: A1, tactic: simple, initiative: 1, weapons: club, attributes: {cunning: 311}}
  bor: {team: foes, at: B1, tactic: simple, weapons: club, attributes: {hide: 207}}
"""


def starter(game):
    return (FOLDER / f"starter-{game}.yaml").read_text()


@pytest.fixture
def bout(tmp_path):
    (tmp_path / "wager.yaml").write_text(WAGER)
    (path := tmp_path / "bout.yaml").write_text(BOUT)
    return path


@pytest.fixture
def waiting(bout):
    """A log in which ann has rolled 1 and 6, and not pressed. Bor has yet to choose."""
    fight = Fight(load_scenario(bout), 1)
    with record(fight, bout.with_suffix(".jsonl")) as writer:
        fight.apply(Attack("ann", "bor"), ListedDice((1, 6)))
        fight.apply(Choose("ann", "no"))
    return writer.path


@pytest.mark.parametrize("game", [name for name in bundled_games() if name not in ("fistfulla6", "66")])
def test_a_log_of_each_game_verifies_exports_and_resumes_wherever_it_waits(tmp_path, game):
    whole = logged(path := tmp_path / "a.jsonl", starter(game), "tactic=simple")
    log, lines = read_log(path), records(path)
    assert (log.timeline.steps, verify(log)) == (whole.steps, None)
    assert all(
        write(each)
        for each in (log, seen_by(log, log.timeline.opening.teams[0]))
        for write in FORMATS.values()
    )
    for last in [step.number for step, state in log.timeline.walk() if state.pending][:4]:
        fight, writer, warnings = resume(save(tmp_path / "b.jsonl", lines[: last + 1]))
        with writer:
            assert (warnings, play_out(fight).steps) == ((), whole.steps)


def test_an_attack_goes_on_from_a_log_with_all_that_it_had_worked_out(waiting):
    fight, writer, warnings = resume(waiting)
    with writer:
        fight.apply(Choose("bor", "2"))
    ann, bor = fight.state.fighters.values()
    assert (warnings, ann.tracks, bor.hp_left) == ((), (("nerve", 1),), 9 - (6 - 2))
    assert verify(read_log(waiting)) is None


def test_so_it_does_from_a_saved_position(waiting):
    (path := waiting.with_name("saved.yaml")).write_text(position_text(read_log(waiting).fight().state))
    fight = Fight(load_scenario(path), 1)
    fight.apply(Choose("bor", "2"))
    assert [each.hp_left for each in fight.state.fighters.values()] == [9, 5]
    assert fight.state.fighters["ann"].tracks == (("nerve", 1),)


def test_a_log_outlives_its_game_s_file(bout):
    fight = Fight(load_scenario(bout), 1)
    with record(fight, bout.with_suffix(".jsonl")) as writer:
        play_out(fight)
    bout.with_name("wager.yaml").write_text(WAGER.replace("size: 9", "size: 90"))
    log = read_log(writer.path)
    assert (story(log.fight()), verify(log)) == (story(fight), None)


def test_a_log_s_ruleset_is_never_opened_as_a_file(waiting):
    lines = records(waiting)
    lines[0]["scenario"] |= {"ruleset": str(waiting.with_name("wager.yaml"))}
    del lines[0]["scenario"]["game"]
    with pytest.raises(InputError, match=r":1: .*'ruleset' cannot name a file here"):
        read_log(save(waiting, lines))


def test_verify_finds_where_a_change_to_the_game_first_shows(waiting):
    fight, writer, _ = resume(waiting)
    with writer:
        fight.apply(Choose("bor", "2"))
    (report,) = run_json("verify", waiting, "--set", "game.tracks.hp.size=4", status=1)["logs"]
    assert (report["number"]["step"], report["result"]["step"]) == (0, 3)
    assert "bor is down with 0/4 HP" in report["result"]["message"]
    assert impact_of(read_log(waiting), ["game.attributes.hide=5"]) == Impact()  # bor has his own
    run_cli("verify", waiting, "--set", "game.tracks.hp.sise=4", status=2)


def test_logged_faces_that_a_changed_die_cannot_show_are_rolled_afresh(tmp_path):
    logged(path := tmp_path / "a.jsonl", starter("d20"), "tactic=simple")
    result = impact_of(read_log(path), ["game.dice.sides=2"]).result
    assert re.search(r"1d2\b|\[[12]\]", "\n".join(line.text for line in result.now))


@pytest.mark.parametrize(("team", "shown"), [("party", ["311", "318"]), ("foes", ["207"])])
def test_a_view_holds_no_value_that_tells_of_the_other_side(waiting, team, shown):
    """Ann's edge is 7 + 311, and her margin is 207 less."""
    assert all(number in waiting.read_text().splitlines()[-1] for number in ("318", "111"))
    view = seen_by(read_log(waiting), team)
    text = repr(view.timeline.steps) + repr(view.timeline.state_at(view.timeline.last))
    text += "".join(write(view) for write in (FORMATS["md"], FORMATS["csv"], RECAPS["md"]))
    assert sorted(set(re.findall(r"\b(?:311|318|207|111)\b", text))) == shown
    assert "ann declines press." in story_of(view)


def test_a_stranger_looks_as_hurt_as_its_worst_track(waiting):
    fight, writer, _ = resume(waiting)
    with writer:
        fight.apply(Choose("bor", "2"))
    view = seen_by(read_log(waiting), "foes")
    assert format_hp(view.timeline.state_at(view.timeline.last).fighters["ann"]) == "wounded"  # 2 of 3 nerve
    assert "nerve" not in story_of(view).partition("ann looks")[2].partition("\n")[0]


def test_luck_and_damage_are_counted_for_any_dice_and_track(waiting):
    fight, writer, _ = resume(waiting)
    with writer:
        fight.apply(Choose("bor", "2"))
    ann, bor = summarise(fight.timeline).fighters.values()
    assert (ann.taken, ann.dealt, bor.taken) == (1, 4, 4)
    assert (ann.successes, ann.expected, ann.variance) == (7, approx(2 * 4.5), approx(2 * 63 / 12))


def test_the_highest_of_two_d20s_is_expected_to_be_13_825(tmp_path):
    source = """
    ruleset: d20
    weapons: {axe: {}}
    fighters:
      ann: {at: A1, initiative: 1, weapons: axe, attributes: {advantage: 1}}
      bor: {at: B1, initiative: 0}
    script: [{who: ann, do: attack, target: bor, dice: [1, 2]}]
    after_script: stop
    """
    logged(path := tmp_path / "a.jsonl", source)
    (row,) = csv.DictReader(FORMATS["csv"](read_log(path)).splitlines())
    assert (row["successes"], row["expected"]) == ("2", "13.825")
