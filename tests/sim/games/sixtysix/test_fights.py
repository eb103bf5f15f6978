import pytest

from fistful.sim.games.moves import Use
from fistful.sim.model.commands import EndTurn
from tests.helpers import events, played, story
from tests.sim.arena import end_turn, refuses, step

MOVES = {
    "lunge": {"reach": 1},
    "dart": {"range": 4, "damage": 2},
    "flame": {"effect": "damage", "range": 4},
    "salve": {"effect": "heal", "reach": 1},
}
SHEET = {"proficiencies": {"craft": {"level": 4, "moves": MOVES}}}
THREE = [5, 5, 4, 2]


def bout(*script, ann=(), bor=(), rows="......\n......", **keys):
    fighters = {
        "ann": {**SHEET, "at": "A1", "initiative": 1, **dict(ann)},
        "bor": {**SHEET, "at": "B1", **dict(bor)},
    }
    return played(
        {"ruleset": 66, "map": {"rows": rows}, "fighters": fighters, "script": list(script), **keys}
    )


def use(move, dice=THREE, **keys):
    return step("use", target="bor", with_=move, dice=dice, **keys)


def lost(fight):
    return 6 - fight.outcome.fighters["bor"].hp_left


@pytest.mark.parametrize(
    ("move", "guard", "damage"),
    [("lunge", 2, 1 + 1), ("lunge", 3, 1), ("lunge", 4, 0), ("dart", 1, 2 + 2), ("flame", 9, 3)],
)
def test_an_attack_checks_against_guard_and_an_effect_does_not(move, guard, damage):
    assert lost(bout(use(move), bor={"guard": guard})) == damage


@pytest.mark.parametrize(("move", "damage"), [("dart", 2), ("flame", 2), ("lunge", 2)])
def test_cover_costs_a_ranged_move_one_hit(move, damage):
    assert lost(bout(use(move), rows=".+...")) == damage


def test_advantage_and_giving_up_change_the_damage():
    assert [lost(bout(use("lunge", **keys))) for keys in ({"advantage": 2}, {"give_up": 1})] == [4, 1]


@pytest.mark.parametrize(("wounds", "left"), [(5, 2), (1, 0)])
def test_healing_gives_a_point_a_hit_up_to_full(wounds, left):
    assert lost(bout(use("salve"), bor={"wounds": wounds})) == left


def test_a_turn_is_movement_and_one_move():
    fight = bout(step("move", to="B2"), use("lunge"), step("move", to="C1"))
    refuses(fight, Use("ann", "bor"), "already used this turn's one move")
    refuses(bout(bor={"at": "F1"}), Use("ann", "bor", "dart"), "beyond dart's range of 4")


def test_a_spectacular_failure_costs_a_hit_on_the_next_move():
    assert lost(bout(use("lunge", [1] * 4), end_turn("bor"), use("lunge"))) == 1


def test_at_no_hp_a_character_is_down_and_has_only_the_common_fields():
    outcome = bout(use("dart", advantage=5)).outcome
    assert outcome.winner == "ann"
    assert outcome.fighters["bor"] == {"team": "bor", "status": "down", "at": [1, 0], "hp": 6, "hp_left": 0}


@pytest.mark.parametrize(("rule", "damage"), [("normal", 2), ("none", 4)])
def test_the_surprised_may_have_no_guard(rule, damage):
    assert lost(bout(use("lunge"), bor={"surprised": True}, rules={"surprise_defence": rule})) == damage


@pytest.mark.parametrize(("rule", "cost"), [("one", 1), ("none", 2)])
def test_the_diagonal_rule_is_the_same(rule, cost):
    assert events(bout(step("move", to="B2"), rules={"diagonals": rule}), "moved")[0].cost == cost


@pytest.mark.parametrize(("guard", "ended"), [(3, "stalemate"), (2, None)])
def test_guards_that_no_roll_can_meet_are_a_stalemate(guard, ended):
    sheet = {"guard": guard, "proficiencies": {"craft": {"level": 2, "moves": {"lunge": {"reach": 1}}}}}
    fight = bout(end_turn(), ann=sheet, bor=sheet)
    fight.apply(EndTurn())
    assert fight.outcome.ended == ended


def test_the_story_says_that_fights_are_our_addition():
    assert "66 has no combat rules of its own" in story(bout())
