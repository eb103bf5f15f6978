import pytest

from tests.helpers import run_cli, run_json


@pytest.mark.parametrize(
    ("faces", "tn", "successes", "success", "mishap"),
    [
        ("6,5,4,2", 2, 2, True, None),
        ("6,4,4,2", 2, 1, False, None),
        ("5,5,1,1", 2, 2, True, None),
        ("5,1,1,1", 1, 1, True, "oddity"),
        ("5,3,1,1", 2, 1, False, "fumble"),
        ("4,3,2,1,1", 1, 0, False, None),
    ],
)
def test_a_simple_roll(faces, tn, successes, success, mishap):
    dice = list(map(int, faces.split(",")))
    assert run_json("roll", len(dice), "--tn", tn, "--faces", faces) == {
        "dice": dice,
        "rerolls": [],
        "successes": successes,
        "success": success,
        "mishap": mishap,
        "seed": None,
    }


def test_an_empty_pool_rolls_nothing_unless_a_house_rule_says_so():
    empty = run_json("roll", 0)
    assert (empty["dice"], empty["success"], empty["mishap"]) == ([], False, None)
    assert run_json(
        "roll", 0, "--faces", "4", "--set", "rules.minimum_pool=1", "--set", "rules.success_on=4"
    )["success"]


def test_an_extended_roll_counts_its_rolls_and_time():
    found = run_json("roll", 2, "--tn", "3/5 minutes", "--faces", "5 2 3 4 6 6")
    assert found == {
        "successes": 3,
        "success": True,
        "mishap": None,
        "rolls": 3,
        "seconds": 900,
        "seed": None,
    }


def test_a_check_in_66_lists_its_rerolls_and_counts_advantage():
    found = run_json("roll", 3, "--ruleset", 66, "--difficulty", 3, "--advantage", -1, "--faces", "6,2,3,6,4")
    assert (found["dice"], found["rerolls"], found["successes"], found["success"]) == (
        [6, 2, 3],
        [6, 4],
        2,
        False,
    )
    assert run_json("roll", 2, "--ruleset", 66, "--faces", "1,1")["mishap"] == "spectacular"


def test_a_fresh_seed_is_shown_and_gives_the_same_roll_again():
    first = run_json("roll", 20)
    assert run_json("roll", 20, "--seed", first["seed"]) == first
    assert run_cli("roll", 20, "--seed", 4).stdout.endswith("Seed 4.\n")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("3 --faces 5,4", "needs 3 dice"),
        ("1 --faces 5,4", "needs 1 die"),
        ("2 --faces 5,7", "faces from 1 to 6"),
        ("3 --tn soon", "is not a TN"),
        ("0 --tn 4/round", "impossible"),
        ("3 --advantage 1", "no advantage"),
        ("7 --ruleset 66", "from 1 to 6"),
        ("3 --ruleset 66 --tn 4/round", "no extended tests"),
        ("3 --ruleset 67", "no rule set called '67'"),
        ("3 --set rules.tye=graze", "did you mean 'tie'"),
    ],
)
def test_bad_input_is_explained(args, message):
    result = run_cli("roll", *args.split(), status=2)
    assert message in result.stderr and not result.stdout


def test_a_pool_may_be_written_with_d6_or_be_negative():
    assert run_json("roll", "2d6", "--faces", "5,1")["dice"] == [5, 1]
    assert run_json("roll", "-2")["dice"] == []
    assert run_json("odds", "roll", "-1")["success"] == 0


@pytest.mark.parametrize(("game", "sides"), [("fistfulla6", 6), ("66", 6), ("tens", 10), ("d20", 20)])
def test_the_story_shows_each_die_of_the_games_own_kind(game, sides):
    assert "[5 2 3]" in run_cli("roll", f"3d{sides}", "--ruleset", game, "--faces", "5,2,3").stdout
    assert "not d8s" in run_cli("roll", "3d8", "--ruleset", game, status=2).stderr
