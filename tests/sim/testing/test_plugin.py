"""Both ways of snapshot-testing, as a designer meets them in a repository of their own."""

import re
from functools import partial

import pytest

from tests.helpers import run_cli
from tests.pytesting import keep_imports, run_pytest  # noqa: F401

pytest_plugins = ["pytester"]

# Ann rolls 2 successes against none: 3 + 2 net + 2 strength = 7 of Bor's 4 + 2 x 3 = 10 HP.
BOUT = """\
weapons:
  sword: {skill: swords, damage: 3}
fighters:
  ann: {at: A1, weapons: [sword], skills: {swords: 1}, initiative: 9}
  bor: {at: B1, attributes: {body: 4, constitution: 3}}
script:
  - {who: ann, do: attack, target: bor, defence: none, dice: [6, 5, 2]}
"""
BRAWL = """\
fighters:
  ann: {at: A1, tactic: simple, skills: {unarmed: 4}, hp: 30}
  bor: {at: B1, tactic: simple, skills: {unarmed: 4}, hp: 30}
"""


@pytest.fixture
def run(pytester, monkeypatch):
    return partial(run_pytest, pytester, monkeypatch)


@pytest.fixture
def write(pytester):
    def write(name, text):
        path = pytester.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return write


def snapshots(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.txt"))


@pytest.mark.parametrize("way", ["fixture", "import", "folder"])
def test_a_snapshot_passes_then_shows_a_change_then_is_updated(pytester, run, write, way):
    bout = write("fights/bout.yaml", BOUT)
    check = "\n    assert fight('bout.yaml', seed=1) == snapshot"
    if way == "fixture":
        write("fights/test_bout.py", f"def test_bout(fight, snapshot):{check}")
    if way == "import":
        write("fights/test_bout.py", f"from fistful.testing import fight\ndef test_bout(snapshot):{check}")
    if way == "folder":
        run = partial(run, "--scenarios", "fights")

    missing = run()
    missing.assert_outcomes(failed=1)
    assert "--snapshot-update" in missing.stdout.str()
    run("--snapshot-update").assert_outcomes(passed=1, warnings=0)
    (file,) = pytester.path.rglob("*.txt")
    assert file.read_text() == run_cli("run", bout, "--seed", 1).stdout
    assert run().ret == 0

    bout.write_text(BOUT.replace("damage: 3", "damage: 4"))
    changed = run()
    changed.assert_outcomes(failed=1)
    changed.stdout.re_match_lines([r"- +Hit: 7 damage", r"\+ +Hit: 8 damage", r".*\+ +bor .* 2/10 HP"])

    assert run("--snapshot-update").ret == 0
    assert run().ret == 0


def test_a_long_diff_is_cut_short_and_still_shows_the_outcome(run, write):
    write("test_it.py", "def test_it(fight, snapshot): assert fight('brawl.yaml') == snapshot")
    write("brawl.yaml", BRAWL)
    run("--snapshot-update")
    write("brawl.yaml", BRAWL.replace("unarmed: 4}, hp: 30", "unarmed: 9}, hp: 31"))
    short, whole = run().stdout, run("-vv").stdout
    short.re_match_lines([r"@@ Round 1", r"\.\.\. \d+ more lines", r"\+ +ann .*/31 HP"])
    assert "more lines" not in whole.str()


def test_the_outcome_and_the_odds_have_forms_of_their_own(pytester, run, write):
    write("bout.yaml", BOUT)
    write(
        "test_it.py",
        "def test_outcome(fight, snapshot): assert fight('bout.yaml').outcome == snapshot\n"
        "def test_odds(attack_odds, snapshot): assert attack_odds('bout.yaml') == snapshot\n",
    )
    run("--snapshot-update")
    run("--snapshot-update", "--scenarios=.", "--scenario-form=outcome", "--scenario-form=odds")
    outcome, odds = (
        (pytester.path / f"__snapshots__/test_it/test_{form}.txt").read_text() for form in ("outcome", "odds")
    )
    assert "seed: 1\n" in outcome
    assert "bor: {team: bor, status: up, at: B1, hp: 10, hp_left: 3, lethal: 7," in outcome
    # Two dice beat two with chance 4/9 x 4/9 + 1/9 x 8/9 = 24/81.
    assert re.search(r"ann against bor\n  sword .*\n  unarmed +hit +29\.63%", odds)
    assert (pytester.path / "__fights__/bout/seed-1[outcome].txt").read_text() == outcome
    assert (pytester.path / "__fights__/bout/odds.txt").read_text() == odds
    assert run().ret == 0, "a run without --scenarios must not take their snapshots for unused"


def test_a_comparison_written_backwards_still_holds_the_story(run, write):
    write("bout.yaml", BOUT)
    write("test_it.py", "def test_it(fight, snapshot): assert snapshot == fight('bout.yaml')")
    run("--snapshot-update")
    assert run().ret == 0
    write("bout.yaml", BOUT.replace("[6, 5, 2]", "[6, 5, 3]"))
    run().assert_outcomes(failed=1)


def test_the_file_of_a_deleted_test_is_unused(pytester, run, write):
    write("bout.yaml", BOUT)
    test = (
        "def test_{}(fight, snapshot):\n    assert fight('bout.yaml') == snapshot\n    assert 7 == snapshot\n"
    )
    write("test_it.py", test.format("a") + test.format("b"))
    run("--snapshot-update")
    assert run("-k", "test_a").ret == 0
    write("test_it.py", test.format("a"))
    assert run().ret == 1
    run("--snapshot-update")
    assert snapshots(pytester.path) == ["__snapshots__/test_it/test_a.txt"]


def test_each_seed_is_a_test_and_libraries_and_strangers_are_not(pytester, run, write):
    write("fights/a.yaml", BOUT + "seeds: [2, 5..6]")
    write("fights/deeper/b.yml", BOUT + "seed: 9")
    write("fights/gear.yaml", "weapons: {axe: {damage: 2}}")
    write("fights/package.json", '{"private": true}')
    write("elsewhere.yaml", BOUT)
    run("--scenarios", "fights", "--snapshot-update").assert_outcomes(passed=4)
    wanted = ["a/seed-2.txt", "a/seed-5.txt", "a/seed-6.txt", "deeper/b/seed-9.txt"]
    assert snapshots(pytester.path / "fights/__fights__") == wanted
    run("--scenarios", "fights", "fights/a.yaml::seed-5", "--snapshot-update").assert_outcomes(passed=1)
    assert snapshots(pytester.path / "fights/__fights__") == wanted


def test_snapshots_of_a_dropped_seed_or_scenario_are_unused_but_a_broken_one_keeps_its(pytester, run, write):
    run = partial(run, "--scenarios", ".")
    for name in "abc":
        write(f"{name}.yaml", BOUT + "seeds: 1..2")
    run("--snapshot-update")
    write("a.yaml", BOUT)
    (pytester.path / "b.yaml").unlink()
    run().assert_outcomes(passed=3, failed=3)
    assert run("--snapshot-warn-unused").ret == 0
    write("c.yaml", BOUT + "seeds: many")
    run("--snapshot-update")
    assert snapshots(pytester.path / "__fights__") == ["a/seed-1.txt", "c/seed-1.txt", "c/seed-2.txt"]


def test_a_file_that_has_snapshots_and_no_longer_plays_fails_and_keeps_them(pytester, run, write):
    run = partial(run, "--scenarios", ".", "--snapshot-update")
    broken = {
        "a": BRAWL.replace("fighters", "figthers"),
        "b": BOUT.partition("fighters")[0],
        "c": "",
        "d": "x: 1",
    }
    for name in broken:
        write(f"{name}.yaml", BOUT)
    write("test_it.py", "def test_it(fight, snapshot):\n    assert fight('a.yaml') == snapshot")
    run().assert_outcomes(passed=5)
    before = snapshots(pytester.path)
    for name, text in (*broken.items(), ("new", broken["a"])):
        write(f"{name}.yaml", text)
    result = run()
    result.assert_outcomes(failed=6)
    result.stdout.fnmatch_lines(["*a.yaml:1: unknown key 'figthers'*", "*b.yaml:1: this has snapshots*"])
    assert snapshots(pytester.path) == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", BOUT.replace("skills", "skils"), "a.yaml:4: unknown key 'skils'"),
        ("a.yaml", BOUT.replace("6, 5, 2", "6"), "a.yaml:7: attack: this needs 3 dice"),
        ("gear.yaml", "weapons:\n  axe: {damage: lots}", "gear.yaml:2: 'damage' must be a whole number"),
        ("b.yml", BOUT, "b.yaml has the same name"),
    ],
)
def test_a_broken_file_fails_with_its_line_and_the_rest_still_run(run, write, name, text, message):
    write(name, text)
    write("b.yaml", BOUT)
    result = run("--scenarios=.", "--scenario-form=none")
    result.assert_outcomes(passed=1, failed=1)
    assert message in result.stdout.str()
    assert ".py" not in result.stdout.str()


def test_expect_is_checked_and_an_update_does_not_excuse_it(run, write):
    expect = "expect:\n  winner: {}\n  fighters:\n    BOR: {{hp_left: {}, at: B1, status: up}}"
    write("a.yaml", BOUT + expect.format("null", 3))
    run("--scenarios=.", "--snapshot-update").assert_outcomes(passed=1)
    write("a.yaml", BOUT + expect.format("ann", 4))
    result = run("--scenarios=.", "--snapshot-update")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(
        [
            "*a.yaml:9: expected winner to be ann, but it is null",
            "*a.yaml:11: expected fighters.bor.hp_left to be 4, but it is 3",
        ]
    )


def test_a_win_rate_is_measured_over_the_fights_asked_for(run, write):
    mirror = BRAWL.replace(", hp: 30", "")
    write("fair.yaml", mirror + "expect: {win_rate: {ann: 20%..80%}, fights: 60}")
    write("unfair.yaml", mirror + "expect: {win_rate: {ann: 95%..100%}, fights: 60}")
    result = run("--scenarios=.", "--scenario-form=none", "-k", "win_rate")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.re_match_lines([r".*unfair.yaml:4: ann won .* of 60 fights .* expected 95% to 100%"])


def test_the_configuration_file_can_name_the_folders(pytester, run, write):
    pytester.makeini("[pytest]\ntestpaths = tests\nfistful_scenarios = fights\nfistful_snapshots = kept")
    write("fights/a.yaml", BOUT)
    write("tests/test_it.py", "def test_it(): pass")
    run("--snapshot-update").assert_outcomes(passed=2)
    assert snapshots(pytester.path) == ["kept/fights/a/seed-1.txt"]
    run("tests").assert_outcomes(passed=1)
    write("fights/a.yaml", BOUT + "seed: 2")
    run().assert_outcomes(passed=1, failed=2)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--scenarios=nowhere",), "nowhere is not one"),
        (("--scenarios=.", "-p", "no:syrupy"), "install syrupy"),
    ],
)
def test_a_run_that_cannot_work_says_why(run, args, message):
    result = run(*args)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


def test_workers_share_the_scenarios(pytester, write):
    write("fights/a.yaml", BOUT + "seeds: 1..4")
    write("fights/__fights__/a/seed-9.txt", "stale")
    write("test_it.py", "def test_it(fight, snapshot): assert fight('fights/a.yaml') == snapshot")
    result = pytester.runpytest_subprocess(
        "--scenarios", "fights", "-n2", "--snapshot-update", "-p", "no:hypothesispytest", "-p", "no:asyncio"
    )
    result.assert_outcomes(passed=6)
    wanted = [
        "__snapshots__/test_it/test_it.txt",
        *(f"fights/__fights__/a/seed-{n}.txt" for n in range(1, 5)),
    ]
    assert snapshots(pytester.path) == wanted


def test_only_a_folder_that_no_scenario_writes_in_goes_with_its_last_snapshot(run, write):
    write("fights/a.yaml", BOUT)
    owned, orphan = (write(f"fights/__fights__/{name}/seed-9.txt", "stale") for name in "ab")
    run("--scenarios", "fights", "--scenario-form", "none", "--snapshot-update")
    assert not owned.exists()
    assert owned.parent.is_dir()
    assert not orphan.parent.exists()


def test_other_tests_may_compare_a_proxy(run, write):
    proxy = "class Proxy:\n    __module__ = property(lambda self: 'wrapped')\n"
    tests = "def test_plain():\n    assert Proxy() == 1\n"
    tests += "def test_stored(snapshot):\n    assert Proxy() == snapshot\n"
    write("test_theirs.py", proxy + tests)
    result = run()
    result.assert_outcomes(failed=2)
    assert "startswith" not in result.stdout.str()


GAME = """\
game: Flat
tracks: {hp: {size: 9}}
weapon: {damage: 2}
attack:
  - damage: weapon.damage + 1
"""
IN_GAME = """\
ruleset: flat.yaml
weapons: {club: {}}
fighters: {ann: {at: A1, initiative: 1, weapons: club}, bor: {at: B1}}
script: [{who: ann, do: attack, target: bor}]
"""


def test_a_game_s_file_is_checked_as_a_library_is_and_an_edit_to_it_shows_as_a_diff(pytester, run, write):
    game = write("fights/flat.yaml", GAME)
    write("fights/bout.yaml", IN_GAME)
    run = partial(run, "--scenarios", "fights")
    run("--snapshot-update").assert_outcomes(passed=1)
    assert snapshots(pytester.path / "fights") == ["__fights__/bout/seed-1.txt"]

    game.write_text(GAME.replace("+ 1", "+ 2"))
    changed = run()
    changed.assert_outcomes(failed=1)
    changed.stdout.re_match_lines([r"- +.*3 damage", r"\+ +.*4 damage"])

    game.write_text(GAME)
    write("fights/unplayed.yaml", GAME.replace("weapon.damage", "weapon.damge"))
    broken = run()
    broken.assert_outcomes(passed=1, failed=1)
    broken.stdout.re_match_lines([r".*unplayed.yaml:5: .*damge"])
