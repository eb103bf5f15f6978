"""The lab in games that are only a file."""

import pytest

from fistful.sim.lab import duel
from fistful.sim.lab.compare import CompareStudy, WorthStudy
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.duel_steps import RulesRead
from fistful.sim.lab.matrix import fill_matrix
from fistful.sim.lab.review.study import ReviewStudy
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import run_batch
from fistful.sim.lab.suggestions import suggestions
from tests.helpers import scenario
from tests.sim.lab.fights import answer
from tests.sim.lab.test_duel import assert_batch_agrees, exactly

pytestmark = pytest.mark.slow

SHEETS = {
    "push": ({"strength": 4}, {"bonus": 1}),
    "soak": ({"body": 1, "willpower": 1, "reaction": 1}, {"damage": 4}),
    "tens": ({"dexterity": 3}, {"damage": 2}),
    "sums": ({"might": 1}, {"damage": 2}),
    "volley": ({"vitality": 4}, {"attacks": 3, "lethal": 1}),
    "d20": ({"vitality": 8}, {"bonus": 3}),
}


def pair(game, *overrides):
    attributes, weapon = SHEETS[game]
    ann = {"at": "A1", "tactic": "simple", "attributes": attributes, "skills": {"arms": 2}, "weapons": "axe"}
    document = {
        "ruleset": game,
        "max_rounds": 6,
        "weapons": {"axe": {"skill": "arms", **weapon}},
        "armour": {"mail": {"rating": 4}},
        "fighters": {"ann": ann, "bor": ann | {"at": "B1", "armour": "mail", "skills": {"arms": 1}}},
    }
    return scenario(document, *overrides)


@pytest.mark.parametrize("game", SHEETS)
def test_a_batch_agrees_with_the_exact_duel(game):
    assert_batch_agrees(pair(game), 600)


@pytest.mark.parametrize("game", SHEETS)
def test_setting_wounds_aside_changes_no_figure(game, monkeypatch):
    quick = solve_duel(pair(game, "max_rounds=2"))
    monkeypatch.setattr(duel, "_reads", lambda opening: RulesRead())
    slow = solve_duel(pair(game, "max_rounds=2"))
    assert (quick.win, quick.draw, quick.mean_rounds) == tuple(
        map(exactly, (slow.win, slow.draw, slow.mean_rounds))
    )


def test_initiative_that_is_rolled_once_decides_the_first_blow():
    """Each fells on 11 or more. Ann's d20 + 1 is ahead in 210 rolls of 400, and level in 19."""
    changes = "weapons.axe.bonus=-1", "fighters.bor.armour=null", "fighters.ann.attributes.dexterity=1"
    frail = [f"fighters.{name}.hp=1" for name in ("ann", "bor")]
    ahead = (210 + 19 / 2) / 400
    solved = solve_duel(pair("d20", *changes, *frail, "max_rounds=1000"))
    assert solved.win["ann"] == exactly(ahead * 2 / 3 + (1 - ahead) / 3)


def test_worth_tries_the_games_own_numbers():
    labels = [setup.label for setup in WorthStudy(Setup(pair("d20")), "bor").setups[1:]]
    numbers = (
        "ac, vitality, dexterity, advantage, arms skill, speed, axe bonus, axe dice, axe sides, axe damage"
    )
    assert labels == [f"+1 {each}" for each in (*numbers.split(", "), "axe reach", "mail rating")]


@pytest.mark.parametrize("game", SHEETS)
def test_every_idea_loads_and_every_question_is_answered(game):
    for axis, _ in suggestions(pair(game)):
        pair(game, axis.setting(axis.values[-1]))
    setup = Setup(pair(game))
    assert any(point.unlike for point in answer(WorthStudy(setup, "ann"), 10).points)
    assert answer(ReviewStudy(setup), 20).summary


def test_the_matrix_has_the_games_weapons_and_armour():
    """A d20 + 3 hits ac 10 on 7 or more, and ac 14 on 11 or more. A 20 rolls a second d6."""
    *_, matrix = fill_matrix(Setup(pair("d20")), "ann", None, False)
    found = {(each.weapon, each.armour): each.damage_per_ap for each in matrix.matchups}
    assert found == exactly({("axe", "no armour"): 15 / 20 * 3.5, ("axe", "mail"): 11 / 20 * 3.5})


def test_compare_changes_the_game_itself_on_any_worker():
    before = Setup(pair("d20"))
    after = before.varied(["game.tracks.hp.size=10 * vitality"])
    assert answer(CompareStudy(before, after), 40, jobs=2).after.draws == 40


def test_a_batch_counts_the_choices_that_are_taken():
    uses = run_batch(pair("push"), 50, 1).fighters["ann"]["uses"]
    assert uses.keys() == {"axe", "push", "dodge"} and uses["push"] < uses["axe"]
