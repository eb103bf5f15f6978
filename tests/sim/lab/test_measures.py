import pytest

import fistful
from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.lab.batch import Costs
from fistful.sim.lab.compare import CompareStudy, WorthStudy
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.stats import Sums
from fistful.sim.lab.study import BatchStudy, run_batch
from fistful.sim.lab.sweep import BalanceStudy, SweepStudy
from fistful.sim.util.errors import FistfulError, InputError
from tests.helpers import run_cli, run_json, scenario
from tests.sim.lab.fights import DUEL, GANG, RUN, WIZARD, answer, saved, varied


def means(batch):
    return {text: estimate["mean"] for text, estimate in batch.measure_fields().items()}


def test_each_name_is_what_the_same_fights_end_with():
    gang = scenario(GANG, "fighters.bor.count=2", "fighters.bor.hp=7", "fighters.bor.tactic=smart")
    by_hand = {
        "win": lambda end, us: end["winner"] == "raiders",
        "draw": lambda end, us: end["winner"] is None,
        "rounds / 4": lambda end, us: end["rounds"] / 4,
        "deaths": lambda end, us: sum(f["status"] == "dead" for f in us),
        "fallen >= 2": lambda end, us: all(f["status"] in ("dead", "down") for f in us),
        "hp_lost": lambda end, us: 1 - sum(f["hp_left"] for f in us) / 14,
        "hp_lost > 75%": lambda end, us: sum(f["hp_left"] for f in us) < 3.5,
        "mp_spent": lambda end, us: 1 - sum(f["mp"] for f in us) / 8,  # intelligence 2 + charisma 2, each
        "ann.hp_left": lambda end, us: end["fighters"]["ann"]["hp_left"],
        "bor_1.mp": lambda end, us: us[0]["mp"],
        "win and not bor-2.dead": lambda end, us: end["winner"] == "raiders" and us[1]["status"] != "dead",
        "town.deaths": lambda end, us: end["fighters"]["ann"]["status"] == "dead",
    }
    batch = run_batch(gang, 40, 3, team="raiders", measures=[*by_hand])
    ends = [play_out(Fight(gang, batch.seed_of(n))).outcome.as_dict() for n in range(40)]
    sides = [(end, [end["fighters"][name] for name in ("bor-1", "bor-2")]) for end in ends]
    expected = {text: sum(read(*side) for side in sides) / 40 for text, read in by_hand.items()}
    assert means(batch) == pytest.approx(expected)


def test_measures_agree_with_the_exact_odds():
    duel = scenario(DUEL, "fighters.bor.skills.swords=3", "max_rounds=2")
    exact = solve_duel(duel)
    truths = {"win": exact.win["town"], "draw": exact.draw, "rounds": exact.mean_rounds}
    truths |= {"ann.fallen": exact.win["raiders"], "win - fallen": exact.win["town"] - exact.win["raiders"]}
    for text, mean in run_batch(duel, 1000, 1, measures=[*truths]).measure_fields().items():
        low, high = mean["interval"]
        assert abs(mean["mean"] - truths[text]) < 0.7 * (high - low) < 0.1, text


def test_measures_are_the_same_for_any_number_of_jobs():
    question = BatchStudy(varied(), measures=["hp_lost / rounds", "deaths >= 1"])
    assert answer(question, 150, jobs=3).fields() == answer(question, 150).fields()


def test_a_run_is_measured_over_all_its_fights():
    run = scenario(RUN, "fighters.bor.hp=1", "fighters.ann.hp=99", "fighters.bor.skills.swords=0")
    batch = run_batch(run, 10, 1, measures=["win", "bor.fallen + cyd.fallen", "rounds >= 2"])
    assert [*means(batch).values()] == [1, 2, 1]


def test_hp_lost_and_removed_are_cut_to_what_was_there():
    fighters = run_batch(
        scenario(GANG, "weapons.sword.damage=50", "fighters.bor.weapons=[]", "fighters.ann.hp=99"), 20, 1
    ).fighters
    assert (fighters["ann"]["hp_removed"], fighters["bor-1"]["hp_lost"]) == (2, 2)
    assert fighters["ann"]["dealt"] > 50
    assert fighters["ann"]["uses"]["sword"] == fighters["ann"]["attacks"]
    assert fighters["bor-1"]["uses"]["dodge"] == fighters["ann"]["attacks"]


@pytest.mark.parametrize(
    ("wins", "fatal", "hp_lost", "word"),
    [
        (0.09, 0, 0, "hopeless"),
        (1, 25, 0, "deadly"),
        (1, 5, 0, "hard"),
        (0.74, 0, 0, "hard"),
        (0.75, 4, 0.25, "moderate"),
        (1, 0, 0.05, "easy"),
        (1, 0, 0.04, "trivial"),
    ],
)
def test_difficulty_follows_the_stated_thresholds(wins, fatal, hp_lost, word):
    assert Costs(wins, {0: 100 - fatal, 1: fatal}, Sums.of([hp_lost]), Sums.of([0])).difficulty == word


def test_spent_mp_alone_makes_a_fight_no_harder_than_easy():
    assert Costs(1, {0: 100}, Sums.of([0]), Sums.of([1])).difficulty == "easy"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("death", "did you mean 'deaths'"),
        ("ann", "write ann.dead"),
        ("anne.dead", "did you mean 'ann'"),
        ("ann.strength", "ann has no 'strength'"),
        ("ann.has(luck)", "no trait or condition called 'luck'"),
        ("deaths = 1", "write =="),
        ("rounds % 2", "'%' is not part of formulas"),
        (" ", "empty"),
    ],
)
def test_a_bad_measure_says_why(text, why):
    with pytest.raises(FistfulError, match=why):
        BatchStudy(varied(), measures=[text])


def test_expected_measures_are_checked_when_loaded_and_by_a_batch(tmp_path):
    with pytest.raises(InputError, match="did you mean 'rounds'"):
        scenario(DUEL + "expect: {measures: {round: 1..2}}")
    yard = saved(tmp_path, DUEL + 'expect: {fights: 40, measures: {"deaths >= 1": 0%..10%, rounds: 1..6}}')
    (unmet,) = run_json("batch", yard, "-j1", status=1)["unmet"]
    assert "'deaths >= 1' was" in unmet and "expected 0% to 10%" in unmet


def test_the_python_batch_has_the_commands_figures(tmp_path):
    yard = saved(tmp_path)
    ours = fistful.batch(yard, 20, 1, measures="hp_lost", team="raiders").as_dict()
    printed = run_json("batch", yard, "-n20", "-j1", "--seed", 1, "--measure", "hp_lost", "--team", "raiders")
    assert "hp_lost" in ours["measures"] and ours.items() <= printed.items()


def test_a_pinned_win_rate_does_not_hide_a_change_in_deaths():
    base, armoured = varied(*WIZARD), "fighters.wizard.hp=30"
    compared = answer(CompareStudy(base, base.varied([armoured])), 60)
    assert (compared.pinned, compared.flipped, compared.beyond_noise) == (True, 0, True)
    assert compared.fields()["teams"]["town"]["deaths"]["after"] == 0
    swept = answer(SweepStudy(base, ["fighters.wizard.hp=1,30"], None), 60)
    assert swept.measures[swept.mover].text == "deaths"


def test_the_reports_say_what_moves_when_wins_are_pinned(tmp_path):
    flags = saved(tmp_path), "-n60", "-j1", "--seed", 1

    def said(*words):
        return " ".join(run_cli(*words, *flags).stdout.split())

    sets = [word for each in WIZARD for word in ("--set", each)]
    assert 'try --measure "deaths >= 1"' in said("batch", *sets)
    base = [word.replace("--set", "--base") for word in sets]
    assert "noise: deaths for town is down" in said("compare", *base, "--set", "fighters.wizard.hp=30")


def test_a_side_that_always_loses_is_measured_by_the_harm_it_does():
    base = varied(
        "fighters.bor.hp=60", "fighters.ann.hp=2", "fighters.ann.initiative=9", "fighters.bor.initiative=1"
    )
    worth = answer(WorthStudy(base, "ann"), 40)
    moving = worth.base.measures[worth.mover]
    assert (moving.team, moving.text) == ("raiders", "hp_lost")


def test_balance_aims_for_any_measure():
    axis, base = "max_rounds=1..4", varied("fighters.ann.hp=99")
    balance = answer(BalanceStudy(base, axis, None, "3", "rounds"), 10).fields()
    assert (balance["value"], balance["target"], balance["measure"]["mean"]) == (3, 3, 3)
    with pytest.raises(FistfulError, match="say what 'rounds' should be"):
        BalanceStudy(base, axis, None, None, "rounds")
