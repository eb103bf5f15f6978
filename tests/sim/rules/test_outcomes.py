"""Exact odds through the real rules, against sums worked out another way."""

from collections import namedtuple
from itertools import product

import icepool
import pytest

from fistful.sim.engine.forecasts import making, staged_attack_odds
from fistful.sim.games.scenes import Check
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.duel_steps import NotExact
from fistful.sim.model.commands import Act, Attack
from fistful.sim.model.dice import Pool
from fistful.sim.model.die import Die
from fistful.sim.rules import roll_odds as exact
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.plain_tests import lone_test
from fistful.sim.rules.roll_odds import TooManyWays
from fistful.sim.rules.rolls import Roll
from fistful.sim.story.previews import preview
from tests.helpers import played, run_json, scenario
from tests.sim.arena import arena, bout, end_turn
from tests.sim.rules.own import ROUND, doing, having

DiceRule = namedtuple("DiceRule", "success_on reroll explode")


def die(rule):
    """The successes and the 1s that one die of a pool comes to."""
    d6 = icepool.d6
    first = d6.map(lambda face: d6 if face <= rule.reroll and face < rule.success_on else face)
    added = d6.map(
        lambda face: 1 + icepool.Again if face == 6 else int(face >= rule.success_on),
        again_depth=20,
        again_end=0,
    )
    more = added if rule.explode else icepool.Die([0])
    return first.map(
        lambda face: (more if face == 6 else icepool.Die([0])).map(
            lambda n: icepool.Vector((n + (face >= rule.success_on), int(face == 1)))
        )
    )


@pytest.mark.parametrize("rule", [DiceRule(*each) for each in product((2, 5, 6), (0, 1, 5), (False, True))])
def test_the_chances_of_a_pool_under_each_rule(rule):
    pool = 3 @ die(rule)
    rerolled = frozenset(range(1, min(rule.reroll + 1, rule.success_on)))
    own = Die(success_on=rule.success_on, reroll=rerolled, explode=frozenset([6] * rule.explode))
    roll = Roll("test", 0, "test", "test", (Pool((), 3, own),), ("hits", "ones"))
    found = exact.roll_odds(roll, roll.readings, None, 10**6)
    for way in product(range(7), range(4)):
        assert found.get(way, 0) == pytest.approx(float(pool.probability(icepool.Vector(way))), abs=1e-12)


def hits(dice):
    return dice @ icepool.d6.map(lambda face: int(face >= 5))


NET = hits(8) - hits(7)


def odds(fight, using=None):
    state = fight.state
    return staged_attack_odds(state, "ann", "bor", using)


def test_the_odds_of_an_attack_count_its_triggers_and_their_tests():
    save = {"test": {"roll": 6, "tn": 1, "fail": [{"apply": "dazed"}, {"damage": 1}]}}
    found = odds(
        having(ann={"a": {"on": {"hit": save}}}, conditions={"dazed": {}}, sheets={"bor": {"hp": 99}})
    )
    dazed = float(NET.probability(">", 0)) * (2 / 3) ** 6
    assert found.conditions == pytest.approx({"dazed": dazed})
    assert found.mean_damage == pytest.approx(
        float(NET.map(lambda net: net + 5 if net > 0 else 0).mean()) + dazed
    )


def test_rolls_are_told_apart_once_a_formula_reads_their_successes():
    fight = having(ann={"a": {"on": {"miss": {"damage": "successes - net"}}}}, sheets={"bor": {"hp": 99}})
    dealt = icepool.map(lambda mine, theirs: mine - theirs + 5 if mine > theirs else theirs, hits(8), hits(7))
    assert odds(fight).damage == pytest.approx({n: float(dealt.probability(n)) for n in dealt.outcomes()})


def test_a_mishap_is_counted_when_something_comes_of_it():
    action = {"roll": 2, "tn": 1, "hit": {"say": "so"}}
    slip = {"slip": {"on": {"fumble": {"damage": 1, "to": {"within": 1}}}}}
    found = odds(doing(action, traits=slip, ann={"traits": "slip"}), "it")
    assert (found.hit, found.mean_damage) == pytest.approx((1 - (4 / 6) ** 2, 7 / 36))


def test_a_preview_gives_the_chance_of_a_condition():
    fight = having(
        ann={"a": {"on": {"hit": {"apply": "dazed", "when": "net >= 2"}}}}, conditions={"dazed": {}}
    )
    summary = preview(fight.state, Attack("ann", "bor")).summary
    assert summary.endswith(f"{float(NET.probability('>=', 2)):.0%} that bor gains dazed")


def sweep_preview(thorns, **action):
    """Of ann's sweep, which falls on bor and then on cob."""
    fight = doing(
        {"target": "self", "area": {"burst": 1}, "affects": "enemies", **action},
        traits={"thorny": {"on": {"damaged": thorns}}},
        bor={"traits": "thorny"},
        others={"cob": {"team": "blue", "at": "B3", "initiative": 0}},
    )
    return preview(fight.state, Act("ann", using="it"))


def test_an_area_preview_allows_for_what_an_earlier_target_does_to_the_actor():
    fatal = {"test": {"roll": 3, "tn": 1, "pass": {"damage": 99, "to": "attacker"}}}
    preview = sweep_preview(fatal, effects={"damage": 3})
    # The wound leaves bor one die, so ann lives to reach cob on a 1 to 4.
    assert preview.details[:2] == (
        "bor: 3.0 damage, 33.0 damage to ann, 33% that ann falls",
        "cob: 2.0 damage",
    )
    assert preview.summary == "touches bor and cob: 5.0 damage expected"


def test_an_area_preview_says_about_when_its_exchanges_are_too_tangled_to_count(monkeypatch):
    monkeypatch.setattr("fistful.sim.engine.forecasts.GLANCE", 4)
    sweep = {"attack": "weapon"}
    assert "about" not in str(sweep_preview({"gain": {"mp": 1}}, **sweep))
    preview = sweep_preview({"damage": 3, "to": "attacker"}, **sweep)
    assert ": about " in preview.summary and preview.details[1].startswith("cob: about ")


def test_too_many_ways_are_refused_with_the_likeliest():
    with pytest.raises(TooManyWays, match="past the limit of 3") as refused:
        outcomes(bout().state, making(Attack("ann", "bor")), 3)
    assert refused.value.branches[0].chance == pytest.approx(float(NET.probability("<=", 0)))


def test_giving_up_hits_in_66_counts_the_charisma_check():
    fight = played(
        "{ruleset: 66, fighters: {ann: {proficiencies: {locks: {level: 3}, charisma: {level: 1}}}}}"
    )
    plain, less = (lone_test(fight.game, fight.state.rules, 3, tn, 0).odds().success for tn in ("2", "3"))
    summary = preview(fight.state, Check("ann", "locks", 2, give_up=1, charisma=True)).summary
    assert (summary, (plain + less) / 2) == ("41% to succeed", pytest.approx(0.406, abs=5e-4))


SMALL = {"hp": 5, "skills": {"swords": 0}}


@pytest.mark.parametrize("rules", [{}, {"initiative": "rolled", "fumble": "lose_ap"}])
def test_a_duel_with_a_constant_trait_equals_the_plain_duel_with_that_modifier(rules):
    plain = arena(ann=SMALL | {"modifiers": {"keen": {"attack": 1}}}, bor=SMALL, rules=rules, max_rounds=4)
    own = arena(
        ann=SMALL | {"traits": "keen"},
        bor=SMALL,
        rules=rules,
        max_rounds=4,
        traits={"keen": {"modify": {"attack": 1}}},
    )
    one, other = (solve_duel(scenario(each)) for each in (plain, own))
    assert (other.win, other.mean_rounds) == (pytest.approx(one.win), pytest.approx(one.mean_rounds))
    assert other.draw_causes == pytest.approx(one.draw_causes)


def test_a_duel_counts_what_depends_on_the_round():
    doom = {
        "doom": {"cannot": "act", "on": {"turn_end": {"test": {"roll": "round", "fail": {"damage": 99}}}}}
    }
    still = {"doom": doom["doom"], "still": {"cannot": "act"}}
    duel = solve_duel(
        scenario(arena(traits=still, ann={"traits": "doom"}, bor={"traits": "still"}, max_rounds=2))
    )
    lasts = (1 - 2 / 3) * (1 - 4 / 9)
    assert (duel.win["blue"], duel.draw, duel.mean_rounds) == pytest.approx((1 - lasts, lasts, 1 + 1 / 3))


def test_a_duel_refuses_a_push_by_name():
    with pytest.raises(NotExact, match="rough hands has a push effect"):
        solve_duel(
            scenario(
                arena(traits={"rough hands": {"on": {"hit": {"push": 1}}}}, ann={"traits": "rough hands"})
            )
        )


@pytest.mark.parametrize("command", [("odds", "duel"), ("matrix",)])
def test_an_exact_answer_names_what_it_leaves_out(tmp_path, command):
    (path := tmp_path / "duel.yaml").write_text(
        "{spells: {bolt: {damage: 5}}, weapons: {club: {}}, actions: {shout: {effects: {say: Boo}}},"
        " fighters: {mage: {at: A1, spells: bolt, actions: shout, weapons: club, mp: 0},"
        " brute: {at: B1, mp: 0}}}"
    )
    assert run_json(*command, path)["left_out"] == ["mage's spell bolt", "mage's action shout"]


WALLED = {"natural": {"edge": 30, "blunt": 30}, "spells": [], "mp": 0}


@pytest.mark.parametrize(
    ("modify", "ended"),
    [
        ({"attack": 1}, "stalemate"),
        ({"pierce": 30}, None),
        ({"pierce": 30, "when": "round > 5"}, None),
        ({"pierce": 30, "when": "target.size == large"}, "stalemate"),
        ({"explode": 1}, None),
    ],
)
def test_a_stalemate_allows_for_every_modifier_that_could_come(modify, ended):
    fight = having(*ROUND, ann={"a": {"modify": modify}}, sheets={"ann": WALLED, "bor": WALLED})
    assert fight.outcome.ended == ended


def test_no_stalemate_is_called_while_a_healer_could_raise_someone_who_can_fight():
    weak = {
        "attributes": {"strength": 0, "dexterity": 0},
        "skills": {"swords": 0},
        "weapons": [],
        "natural": {"blunt": 9},
    }
    down = {"cid": {"team": "red", "at": "A1", "wounds": {"nonlethal": 12}}}
    for spells, ended in ((["mend"], None), ([], "stalemate")):
        sheets = {"ann": weak | {"spells": spells, "mp": 2}, "bor": weak | {"spells": [], "mp": 0}}
        assert bout(end_turn(), end_turn("bor"), others=down, **sheets).outcome.ended == ended


def test_a_bonus_in_66_keeps_a_fight_going():
    text = """
    ruleset: 66
    templates: {archer: {guard: 4, proficiencies: {bows: {level: 3, moves: {shot: {range: 5}}}}}}
    fighters: {ann: {like: archer, at: A1, initiative: 1}, bor: {like: archer, at: D1}}
    script: [{who: ann, do: grant, value: %d, rounds: 5}, {do: end_turn}, {do: end_turn}]
    """
    assert [played(text % value).outcome.ended for value in (1, -1)] == [None, "stalemate"]
