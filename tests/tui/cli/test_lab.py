import csv
import shlex

import pytest
from rich.cells import cell_len

from tests.helpers import run_cli, run_json
from tests.sim.lab.fights import DUEL, GANG, RUN, saved

QUICK = "-n", 30, "--seed", 1, "--jobs", 1


@pytest.fixture
def yard(tmp_path):
    return saved(tmp_path)


def test_batch_gives_the_documented_fields(yard):
    batch = run_json("batch", yard, *QUICK)
    assert (
        batch["fights"] == 30 == sum(batch["wins"].values()) + batch["draws"] == sum(batch["rounds"].values())
    )
    low, high = batch["interval"]["town"]
    assert low < batch["wins"]["town"] / 30 < high
    assert batch["mean_rounds"] >= 1 and not batch["interrupted"]


def test_the_printed_commands_play_the_fights_again_past_a_script(tmp_path):
    file = saved(tmp_path, DUEL + "script: [{do: narrate, text: Begin.}]\n", "my yard.yaml")
    command = "batch", file, *QUICK, "--set", "fighters.bor.skills={swords: 2}"
    lines = [line for line in run_cli(*command).stdout.splitlines() if "fistful run" in line]
    typical, closest, upset = (run_json(*shlex.split(line.partition("fistful ")[2])) for line in lines)
    assert [each["seed"] for each in (typical, closest, upset)] == list(run_json(*command)["seeds"].values())
    assert (typical["winner"], closest["ended"], upset["winner"]) == ("town", "victory", "raiders")


def test_batch_exits_1_when_an_expected_win_rate_fails(yard):
    assert "hold" in run_cli("batch", yard, *QUICK, "--set", "expect.win_rate.town=20%..80%").stdout
    failed = run_cli("batch", yard, *QUICK, "--set", "expect.win_rate.town=90%..100%", status=1)
    assert "expected 90% to 100%" in failed.stderr


def test_batch_reports_a_run_of_fights(tmp_path):
    text = run_cli("batch", saved(tmp_path, RUN), *QUICK).stdout
    assert "How far town gets" in text and "2. Gate" in text


def test_sweep_draws_a_curve_for_numbers_and_a_heat_map_for_two_values(yard):
    skill, armour = ("--vary", "fighters.bor.skills.swords=1..3"), ("--vary", "fighters.bor.armour=null,mail")
    assert run_cli("sweep", yard, *QUICK, *skill).stdout.count("●") == 3
    assert "●" not in run_cli("sweep", yard, *QUICK, *armour).stdout
    points = run_json("sweep", yard, *QUICK, *skill, *armour)["points"]
    assert [point["values"] for point in points[:2]] == [[1, None], [1, "mail"]]
    row = next(
        line
        for line in run_cli("sweep", yard, *QUICK, *skill, *armour).stdout.splitlines()
        if line[:1] == "1"
    )
    assert [word for word in row.split() if "%" in word] == [
        f"{point['win_rate']:.0%}" for point in points[:2]
    ]


def test_balance_names_the_value_and_says_when_none_is_near(tmp_path):
    command = "balance", saved(tmp_path, GANG), *QUICK, "--vary", "fighters.bor.count=1,7", "--team", "town"
    assert run_json(*command, "--target", "99%")["value"] == 1
    text = " ".join(run_cli(*command, "--target", "0%", "--set", "fighters.bor.ap=0").stdout.split())
    assert "Every value wins more than 0%" in text


def test_compare_says_plainly_whether_it_is_noise(yard, tmp_path):
    assert "No difference" in run_cli("compare", yard, *QUICK, "--set", "rules.sprint_cells=2").stdout
    assert "more than noise" in run_cli("compare", yard, *QUICK, "--set", "fighters.bor.ap=0").stdout
    other = saved(tmp_path, DUEL + "rules: {tie: graze}\n", "graze.yaml")
    both = "fighters.bor.armour=mail"
    two_files = run_json("compare", yard, other, *QUICK, "--set", both)
    assert two_files == run_json("compare", yard, *QUICK, "--base", both, "--set", "rules.tie=graze")


def test_worth_ranks_points(yard):
    text = run_cli("worth", yard, "--fighter", "bor", *QUICK).stdout
    assert "With +1 for bor" in text
    assert text.index("reflexes") < text.index("No change from") < text.index("charisma")


HOSTILE = DUEL.replace("town", '"=[red]町町[/]"').replace("ann", '"@ann"')


@pytest.mark.parametrize("command", [("batch",), ("compare", "--set", "rules.tie=graze")])
def test_names_stay_text_in_tables_and_csv(tmp_path, command):
    table = tmp_path / "out.csv"
    lines = run_cli(*command, saved(tmp_path, HOSTILE), *QUICK, "--csv", table).stdout.splitlines()
    wide, narrow = (
        next(line for line in lines if line.startswith(team)) for team in ("=[red]町町[/]", "raiders")
    )
    assert cell_len(wide.partition("%")[0]) == cell_len(narrow.partition("%")[0])
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    assert rows[0]["team"] == "'=[red]町町[/]"


def test_csv_does_not_overwrite_without_force(yard, tmp_path):
    table = tmp_path / "out.csv"
    table.write_text("mine")
    assert "--force" in run_cli("batch", yard, "-n", 10**9, "--csv", table, status=2).stderr
    assert table.read_text() == "mine"
    run_json("batch", yard, *QUICK, "--csv", table, "--force")
    assert table.read_text().startswith("fighter,team,")


@pytest.mark.parametrize(
    ("args", "why"),
    [
        (("batch", "-n", 0), "-n"),
        (("batch", "--jobs", 0), "--jobs"),
        (("batch", "--precision", "tight"), "not a share"),
        (("batch", "--json", "--csv", "-"), "standard output"),
        (("compare",), "say what to compare"),
        (("sweep", "--vary", "rules.tei=miss,graze"), "tie"),
        (("balance", "--vary", "max_rounds=1..2", "--target", "170%"), "not a share"),
        (("sweep", "--vary", "hp=1..1000000000"), "past the limit of 400 values"),
        (("sweep", "--vary", "max_rounds=1,2", "--measure", "win", "--measure", "draw"), "takes one measure"),
        (("balance", "--vary", "max_rounds=1,2", "--measure", "hp_lost", "--target", "10"), "at most 100%"),
        (("optimise", "--prices", "absent.yaml"), "absent.yaml"),
        (("review", "--team", "twon"), "did you mean 'town'"),
        (("worth", "--fighter", "anne"), "did you mean 'ann'"),
    ],
)
def test_bad_input_is_explained(yard, args, why):
    assert why in run_cli(args[0], yard, *args[1:], status=2).stderr
