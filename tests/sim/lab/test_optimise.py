from itertools import product
from random import Random

import pytest

from fistful.sim.bots.autoplay import choose
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.optimise import search
from fistful.sim.lab.optimise.search import OptimiseStudy
from fistful.sim.lab.stats import Sums
from fistful.sim.lab.study import run_batch
from fistful.sim.util.errors import InputError
from tests.helpers import run_cli, run_json, scenario
from tests.sim.lab.fights import DUEL, answer, saved, varied

pytestmark = pytest.mark.slow

PRICES = """\
budget: 3
skills.swords: 3..5
armour: {none: 0, mail: 2}
speed: {5: 0, 9: 1}
"""
APART = "fighters.bor={team: raiders, at: B1, tactic: simple, skills: {swords: 4}, weapons: [sword]}"
YARD = DUEL.replace("{like: ann, team: raiders, at: B1}", APART.partition("=")[2])


@pytest.fixture
def study(tmp_path):
    def of(prices=PRICES, *overrides, text=YARD, bots=choose, **how):
        return OptimiseStudy(
            varied(*overrides, text=text, bots=bots), "ann", saved(tmp_path, prices, "prices.yaml"), **how
        )

    return of


@pytest.fixture(scope="module")
def every_build():
    """The exact chance of each build within the budget."""
    return {
        (swords, armour, speed): solve_duel(
            scenario(YARD, f"fighters.ann.skills.swords={swords}", f"fighters.ann.armour={armour}")
        ).win["town"]
        for swords, armour, speed in product((3, 4, 5), ("none", "mail"), (5, 9))
        if swords - 3 + 2 * (armour == "mail") + (speed == 9) <= 3
    }


def key(build):
    return tuple(value or "none" for value in build["values"].values())


def played_out(*args):
    """The usual bots under another name, for which the lab has no exact odds."""
    return choose(*args)


@pytest.mark.parametrize("minimise", [False, True])
def test_an_exact_search_agrees_with_trying_every_build(study, every_build, minimise):
    found = answer(study(minimise=minimise), None).fields()
    assert (found["exact"], found["possible"], found["fights"]) == (True, len(every_build), 0)
    means = [build["measure"]["mean"] for build in found["builds"]]
    assert means == pytest.approx(sorted(every_build.values(), reverse=not minimise)[:5])
    assert means == pytest.approx([every_build[key(build)] for build in found["builds"]])


def test_a_race_finds_the_best_build_and_measures_it_afresh(study, every_build):
    found = answer(study(bots=played_out), 1600).fields()
    assert not found["exact"] and found["fights"] <= 1600
    assert every_build[key(found["builds"][0])] > max(every_build.values()) - 0.03
    for build in found["builds"]:
        low, high = build["measure"]["interval"]
        assert low <= every_build[key(build)] <= high and build["cost"] <= 3


def test_the_final_plays_no_seed_that_a_heat_did(study, monkeypatch):
    seeds, real = [], search.play
    monkeypatch.setattr(search, "play", lambda task: seeds.append(task.seed) or real(task))
    answer(study(bots=played_out), 400, seed=7)
    assert seeds[0] != 7 and set(seeds[seeds.index(7) :]) == {7}


def test_exact_odds_are_not_used_for_other_bots_or_measures(study):
    assert not answer(study(PRICES, "fighters.bor.tactic=smart"), 20).exact
    assert not answer(study(measure="hp_lost"), 20).exact


def test_it_searches_millions_of_builds_within_its_budget(study, monkeypatch):
    """Four of twelve skills count, and the dice are a stand-in's."""
    names = [f"lore{letter}" for letter in "abcdefghijkl"]
    question = study(
        "budget: 16\n" + "".join(f"skills.{name}: 0..4\n" for name in names), measure="deaths >= 1"
    )

    def chance(build):
        return 0.1 + 0.05 * sum(build[::3])

    def played(task):
        rolls = (Random(task.seed * 1000 + n + hash(task.label or 0)).random() for n in task.numbers)
        return Sums.of([int(roll < chance(task.label or ())) for roll in rolls])

    monkeypatch.setattr(search, "_played", played)
    found = answer(question, 20_000)
    assert found.possible is None and found.fights <= 20_000
    assert chance(found.best[0]) >= 0.85


def test_it_says_what_is_always_and_never_bought(study):
    prices = "budget: 4\nweapons: {sword: 1}\nskills.swords: 3..6\nspeed: 5..6\nskills.mauls: {0: 0, 1: 4}\n"
    found = answer(study(prices, "fighters.ann.weapons=[]"), None).fields()
    assert "weapons: sword" in found["always"] and found["never"] == ["skills.mauls"]


def test_a_build_reaches_nobody_who_is_like_the_fighter(study):
    found = answer(study("budget: 2\nskills.swords: 4..6", text=DUEL), None)
    assert found.means[found.best[0]].value == pytest.approx(
        solve_duel(scenario(YARD, "fighters.ann.skills.swords=6")).win["town"]
    )


def test_the_command_gives_the_same_for_any_jobs_and_its_figure_can_be_played_again(tmp_path):
    flags = (
        "optimise",
        saved(tmp_path, YARD),
        "--prices",
        saved(tmp_path, PRICES, "p.yaml"),
        "-n120",
        "--seed",
        2,
    )
    flags += "--measure", "hp_lost", "--minimise"
    found = run_json(*flags, "-j1")
    assert found == run_json(*flags, "-j2")
    best = found["builds"][0]
    again = scenario(YARD, *(f"fighters.ann.{path}={value}" for path, value in best["values"].items()))
    batch = run_batch(again, found["fresh_fights"], 2, measures=["hp_lost"])
    assert batch.mean().value == best["measure"]["mean"]
    assert "The least hp_lost for town on a budget of 3." in run_cli(*flags, "-j1").stdout


@pytest.mark.parametrize(
    ("prices", "line", "why"),
    [
        ("skills.swords: 2..6", 1, "needs a 'budget'"),
        ("budget: lots\nspeed: 1..2", 1, "a number of points"),
        ("budget: 3", 1, "nothing to buy"),
        ("budget: 1\narmour: {mail: 2}", 1, "the cheapest build costs 2"),
        ("budget: 3\narmor_class: 1..2", 2, "a sheet has no"),
        ("budget: 3\nskills.swordz: 1..2", 2, "did you mean 'swords'"),
        ("budget: 3\narmour:\n  none: 0\n  male: 1", 4, "did you mean 'mail'"),
        ("budget: 3\nweapons: [sword]", 2, "items with their prices"),
        ("budget: 3\nhp: 1..1000000000", 2, "limit of 400"),
        ("budget: 3\nteam: {town: 0}", 2, "not something that a fighter can buy"),
    ],
)
def test_a_bad_prices_file_is_explained_at_its_line(study, prices, line, why):
    with pytest.raises(InputError, match=why) as caught:
        study(prices)
    assert caught.value.problems[0].line == line


def test_a_build_shows_its_drawbacks_and_not_what_it_only_keeps(study):
    prices = "budget: 0\nskills.swords: 3..6\nspeed: {1: -1, 5: 0}\ntraits: {vain: -2}"
    text = YARD + "traits: {vain: {description: Preens.}, proud: {description: Struts.}}\n"
    builds = answer(study(prices, "fighters.ann.traits=[proud]", text=text), 100)
    assert builds.bought(builds.best[0]) == ["swords 6", "speed 1", "vain"]
    assert builds.cost(builds.best[0]) == 3 - 1 - 2
    assert "speed" not in builds.purchases()[1]


def test_a_skill_with_a_dot_in_its_name_can_be_bought(study):
    text = YARD.replace("swords", "k.o")
    builds = answer(study("budget: 2\nskills.k.o: 3..6", text=text), 100)
    assert builds.bought(builds.best[0]) == ["k.o 5"]
