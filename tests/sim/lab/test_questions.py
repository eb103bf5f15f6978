"""Sweeps, comparisons, worth and the matrix, each against plain batches or exact odds."""

import json

import pytest

from fistful.sim.lab.compare import CompareStudy, WorthStudy
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.matrix import fill_matrix
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import Sampling, ask, run_batch
from fistful.sim.lab.sweep import BalanceStudy, SweepStudy
from fistful.sim.lab.variations import Axis, parse_axis, parse_precision, parse_share, plain
from fistful.sim.lab.workers import Workers
from fistful.sim.util.errors import FistfulError
from tests.helpers import scenario
from tests.sim.lab.fights import DUEL, GANG, RUN, saved
from tests.sim.lab.test_duel import sixty_six

pytestmark = pytest.mark.slow


@pytest.fixture
def yard(tmp_path):
    return Setup.load(saved(tmp_path))


def answer(question, fights, jobs=1, **effort):
    return ask(question, Sampling(fights=fights, seed=1, **effort), Workers(jobs))


def town_wins(fights, *overrides, text=DUEL):
    return run_batch(scenario(text, *overrides), fights, seed=1).wins["town"]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("1..4", [1, 2, 3, 4]),
        ("2..-1", [2, 1, 0, -1]),
        ("0..10:5", [0, 5, 10]),
        ("1..2, 8, 2", [1, 2, 8]),
        ("mail,plate,null", ["mail", "plate", None]),
        ("[true, false]", [True, False]),
        ("[sword],[axe, bow]", [["sword"], ["axe", "bow"]]),
        ("{edge: 1, blunt: 2},'a, b',Zoë's,Al's", [{"edge": 1, "blunt": 2}, "a, b", "Zoë's", "Al's"]),
    ],
)
def test_reads_ranges_and_lists(typed, values):
    assert list(map(plain, parse_axis(f"a.b={typed}").values)) == values


@pytest.mark.parametrize("typed", ["a.b", "a.b=", "=1..2", "a=1..", "a=0.5..2", "a=1..5:0", "a=1..999999999"])
def test_refuses_what_is_not_a_variation(typed):
    with pytest.raises(FistfulError, match="--vary"):
        parse_axis(typed)


def test_reads_shares_as_people_type_them():
    assert {parse_share(text) for text in ("70%", "0.7", ".7", "70", " 70 % ")} == {0.7}
    assert parse_precision("0.5%") == 0.005
    for text in ("1", "0", "-1%", "nan", "lots", "101%"):
        with pytest.raises(FistfulError):
            parse_precision(text)


def test_each_point_of_a_sweep_is_the_batch_with_those_values(yard):
    axes = ["fighters.bor.skills.swords=1,6", "fighters.bor.armour=null,mail"]
    sweep = answer(SweepStudy(yard, axes, "TOWN"), 30)
    assert [sample.values for sample in sweep.samples] == [
        ("1", "null"),
        ("1", "mail"),
        ("6", "null"),
        ("6", "mail"),
    ]
    for values, batch in sweep.samples:
        assert batch.wins["town"] == town_wins(30, *map(Axis.setting, map(parse_axis, axes), values))


@pytest.mark.parametrize(
    ("vary", "team", "why"),
    [
        (["max_rounds=1..2"] * 2, None, "varied twice"),
        (["max_rounds=1..2", "seed=1..2", "name=a,b"], None, "twice for a heat map"),
        (["max_rounds=1..30", "seed=1..30"], None, "past the limit"),
        (["max_rounds=1..2"], "twon", "did you mean 'town'"),
        (["fighters.ann.armour=male"], None, "mail"),
    ],
)
def test_refuses_a_sweep_that_cannot_be_played(yard, vary, team, why):
    with pytest.raises(FistfulError, match=why):
        SweepStudy(yard, vary, team)


def test_balance_finds_the_closest_value_and_drops_hopeless_ones_early(yard):
    axis = parse_axis("fighters.bor.skills.swords=0,4,16")
    exact = {v: solve_duel(scenario(DUEL, axis.setting(v))).win["town"] for v in axis.values}
    balance, again = (answer(BalanceStudy(yard, str(axis), "town", "47%"), 300, jobs) for jobs in (1, 2))
    assert balance.best.values == (min(exact, key=lambda value: abs(exact[value] - 0.47)),) == ("4",)
    assert [sample.batch.fights for sample in balance.sweep.samples] == [100, 300, 100]
    assert json.dumps(balance.fields()) == json.dumps(again.fields())


def test_a_comparison_is_tighter_than_two_batches_and_holds_the_exact_change(yard):
    change = "fighters.bor.skills.swords=6"
    town, raiders = answer(CompareStudy(yard, yard.varied([change])), 400).teams
    truth = solve_duel(scenario(DUEL, change)).win["town"] - 0.5
    assert town.change.low < truth < town.change.high < 0
    assert town.change.value == pytest.approx(town.after.value - town.before.value)
    assert town.change.margin < town.before.margin
    assert raiders.change.value == -town.change.value


def test_a_change_that_cannot_matter_changes_no_fight(yard):
    comparison = answer(CompareStudy(yard, yard.varied(["rules.sprint_cells=3"])), 40)
    assert (comparison.flipped, comparison.beyond_noise) == (0, False)


def test_two_scenarios_match_their_teams_by_name(yard):
    other = Setup(scenario(DUEL.replace("town", "Town").replace("raiders", "wolves")))
    town, raiders, wolves = answer(CompareStudy(yard, other), 40).teams
    assert town.change.value == 0
    assert (raiders.after.value, wolves.before.value) == (0, 0)
    assert wolves.after == raiders.before


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_point_goes_to_one_fighter_and_not_to_those_like_it_or_with_its_gear(yard, jobs):
    worth = answer(WorthStudy(yard, "ann"), 25, jobs)
    after = {shift.label: round(25 * shift.wins.after.value) for shift in worth.points}
    assert after["swords skill"] == town_wins(
        25, "fighters.ann.skills.swords=5", "fighters.bor.skills.swords=4"
    )
    keen = "weapons.keen={skill: swords, type: edge, damage: 3}"
    assert after["sword damage"] == town_wins(
        25, keen, "fighters.ann.weapons=[keen]", "fighters.bor.weapons=[sword]"
    )
    assert after["dodge skill"] == after["charisma"] == town_wins(25)
    changes = [shift.wins.change.value for shift in worth.points]
    assert changes == sorted(changes, reverse=True)


def test_a_point_goes_to_a_whole_group_and_through_a_whole_run():
    gang = WorthStudy(Setup(scenario(GANG, "fighters.bor.count=2")), "bor")
    boosted = next(setup for setup in gang.setups if setup.label == "+1 HP")
    assert [sheet.hp for sheet in boosted.scenario.fighters] == [None, 3, 3]
    run = WorthStudy(Setup(scenario(RUN, "next.fighters.ann={at: A1}")), None)
    boosted = next(setup for setup in run.setups if setup.label == "+1 strength")
    assert [s.attributes.strength for f in boosted.scenario.chain for s in f.fighters if s.name == "ann"] == [
        3,
        3,
    ]


def test_points_in_66_start_from_the_defaults_and_stop_at_level_6():
    question = WorthStudy(Setup(scenario(sixty_six((6, 3), (2, 2), 4))), "ann")
    sheets = {setup.label: setup.scenario.fighters[0] for setup in question.setups}
    assert "+1 fencing level" not in sheets
    assert sheets["+1 lunge damage"].proficiencies["fencing"].moves["lunge"].damage == 2
    assert sheets["+1 guard"].guard == 3


def matchups(setup, fighter=None, against=None, own_skills=False):
    *_, matrix = fill_matrix(setup, fighter, against, own_skills)
    return {(matchup.weapon, matchup.armour): matchup for matchup in matrix.matchups}


def test_a_matchup_is_the_duel_with_that_weapon_and_armour(yard):
    found = matchups(yard, "ann", "bor")
    assert {weapon for weapon, _ in found} == {"sword", "maul", "unarmed"}
    changes = "fighters.ann.weapons=[maul]", "fighters.ann.skills.mauls=4", "fighters.bor.weapons=[sword]"
    for lead, field in ((9, "first"), (0, "second")):
        order = f"fighters.ann.initiative={lead}", "fighters.bor.initiative=4", "fighters.bor.armour=mail"
        duel = solve_duel(scenario(DUEL, *changes, *order))
        assert getattr(found["maul", "mail"], field) == pytest.approx(duel.win["town"], abs=1e-12)
    mirror = found["sword", "no armour"]
    assert mirror.first + mirror.second == pytest.approx(1)


def test_damage_is_per_ap_and_skills_can_be_the_sheets_own(yard):
    one_die = yard.varied(["fighters.ann.attributes.dexterity=1", "fighters.bor={attributes: {reflexes: 0}}"])
    maul = matchups(one_die, "ann", "bor", own_skills=True)["maul", "mail"]
    assert (maul.hit, maul.damage_per_ap) == pytest.approx((1 / 3, (4 + 1 + 2 - 1) / 3 / 2))


def test_the_matrix_of_66_tries_moves_against_guards():
    found = matchups(Setup(scenario(sixty_six((1, 3), (2, 2), 3))))
    assert [found["lunge", f"guard {guard}"].hit for guard in (1, 2)] == pytest.approx([1 / 2, 0])


def test_the_matrix_says_when_there_is_no_weapon_to_try():
    with pytest.raises(FistfulError, match="no weapon"):
        matchups(Setup(scenario("{ruleset: d20, fighters: {ann: {}, bor: {}}}")))
