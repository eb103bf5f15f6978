"""Moments, effects and the time of conditions."""

import pytest

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.model.commands import EndTurn, Move
from fistful.sim.model.dice import DiceWanted, TypedDice
from fistful.sim.model.die import Counts
from fistful.sim.rules.stages import opening_state
from fistful.sim.util import limits
from tests.helpers import events, scenario, story
from tests.sim.arena import attack, bout, end_turn, refuses, step, turns
from tests.sim.rules.own import ROUND, act, conditions, doing, having, hp, said

POISON = {"poisoned": {"lasts": "2 turns", "stacks": 3, "on": {"turn_start": {"damage": "stacks"}}}}
VENOM = {"venom": {"on": {"hit": {"apply": "poisoned"}}}}


def on(**moments):
    return {"knack": {"on": moments}}


def saying(name, *moments):
    return {name: {"on": {moment: {"say": f"{name} {moment}"} for moment in moments}}}


def test_poison_stacks_ticks_and_ends():
    script = [attack(1, nonlethal=True), attack(1, nonlethal=True), *ROUND, *ROUND]
    fight = having(*script, ann=VENOM, conditions=POISON, sheets={"bor": {"hp": 40}})
    assert (hp(fight), conditions(fight)) == ((12, 40 - 2 * 4 - 2 * 2), {})
    assert "bor takes 2 from poisoned" in story(fight)
    assert {event.by for event in events(fight, "hurt")} == {"ann"}


@pytest.mark.parametrize(
    ("lasts", "target", "present"),
    [
        ("turn", "ann", [1, 0, 0, 0, 0]),
        ("1 turn", "ann", [1, 1, 1, 0, 0]),
        ("1 turn", "bor", [1, 1, 0, 0, 0]),
        ("1 round", "ann", [1, 1, 0, 0, 0]),
        ("2 rounds", "bor", [1, 1, 1, 1, 0]),
        ("fight", "bor", [1, 1, 1, 1, 1]),
    ],
)
def test_how_long_a_condition_lasts_from_anns_turn(lasts, target, present):
    action = {"target": "anyone", "effects": {"apply": "marked"}}
    fight, seen = doing(action, act("it", target), conditions={"marked": {"lasts": lasts}}), []
    for _ in present:
        seen.append(conditions(fight, target).get("marked", 0))
        fight.apply(EndTurn())
    assert seen == present


def test_until_ignores_the_attack_that_applied_it():
    asleep = {"asleep": {"until": "was_hit"}}
    once = {"lull": {"on": {"hit": {"apply": "asleep", "when": "net == 1"}}}}
    sturdy = {"sheets": {"bor": {"hp": 40}}, "ann": once, "conditions": asleep}
    assert conditions(having(attack(1), **sturdy)) == {"asleep": 1}
    assert conditions(having(attack(1), attack(2), **sturdy)) == {}


def test_the_order_of_an_attacks_moments():
    action = {"attack": "weapon", "hit": {"say": "own hit"}, "effects": {"say": "effects"}}
    traits = saying("b", "hit") | saying("A", "hit", "oddity") | saying("c", "damaged", "was_hit", "fumble")
    dice = {"actor": {"successes": 1, "ones": 5}, "defender": {"successes": 0, "ones": 4}}
    fight = doing(
        action, act("it", "bor", dice=dice), traits=traits, ann={"traits": ["b", "A"]}, bor={"traits": "c"}
    )
    assert said(fight) == [
        "c damaged",
        "own hit",
        "A hit",
        "b hit",
        "c was_hit",
        "A oddity",
        "c fumble",
        "effects",
    ]


def test_the_dead_have_only_the_downed_that_killed_them():
    fight = having(attack(7), ann=saying("a", "downs"), bor=saying("b", "damaged", "downed", "was_hit"))
    assert said(fight) == ["b downed", "a downs"]


def test_two_coats_of_thorns_come_to_an_end():
    thorns = on(damaged={"damage": 1, "to": "attacker"})
    assert hp(having(attack(1), ann=thorns, bor=thorns)) == (12 - 1, 12 - 6 - 1)


def test_poison_has_no_attacker():
    fight = having(
        end_turn(),
        bor=on(damaged={"damage": 5, "to": "attacker"}),
        conditions=POISON,
        sheets={"bor": {"conditions": "poisoned"}},
    )
    assert hp(fight) == (12, 11)


def test_a_fighter_felled_as_its_turn_starts_has_none_and_one_raised_has():
    others = {"cid": {"team": "blue", "at": "H2", "initiative": -5}}
    fight = having(end_turn(), bor=on(turn_start={"damage": 12}), others=others)
    assert fight.state.active == "cid"
    fight = having(
        step("hurt", "bor", amount=12, nonlethal=True),
        end_turn(),
        bor=on(turn_start={"heal": 2}),
        others=others,
    )
    assert (turns(fight), hp(fight)) == (["ann", "bor"], (12, 2))


def test_a_blast_that_fells_both_sides_is_a_stalemate():
    fight = having(attack(7), bor=on(downed={"damage": 12, "to": {"within": 1}}))
    assert (fight.outcome.ended, fight.outcome.winner) == ("stalemate", None)


def test_a_long_chain_stops_at_the_limit_and_says_so():
    fuses = {f"fuse {n:04}": {"on": {"damaged": [{"heal": 1}, {"damage": 1}]}} for n in range(200)}
    fight = having(step("hurt", "bor", amount=1), bor=fuses)
    assert len(events(fight, "hurt")) + len(events(fight, "mended")) == 1 + limits.EFFECTS
    assert said(fight) == ["This step has run 1,000 effects, which is the limit: the rest are dropped."]


def test_a_test_rolls_for_its_victim_with_their_wounds():
    save = {"test": {"roll": "target.constitution", "tn": 2, "fail": {"damage": "-net"}}}
    swing = step("attack", target="bor", defence="none", dice=[5] + [2] * 7)
    fight = having(swing, ann=on(hit=save))
    assert ([roll.dice for roll in events(fight, "rolled")], hp(fight)) == ([8, 0], (12, 12 - 6 - 2))


def test_typed_dice_are_wanted_for_a_turns_moments_and_nothing_changes_until_they_come():
    fight = having(bor=on(turn_start={"test": {"roll": 3, "tn": 1, "fail": {"damage": 2}}}))
    before = fight.state.copy()
    with pytest.raises(DiceWanted, match="bor must roll 3 dice"):
        fight.apply(EndTurn(), TypedDice({"bor"}))
    assert fight.state == before
    fight.apply(EndTurn(), TypedDice({"bor"}, [Counts(0)]))
    assert hp(fight) == (12, 10)


def test_a_free_attack_is_not_the_rounds_opportunity_attack():
    riposte = on(was_missed={"attack": "weapon", "to": "attacker"})
    fight = having(
        attack(0, 1),
        step("move", to="A5"),
        bor=riposte,
        rules={"opportunity_attacks": True},
        sheets={"ann": {"hp": 99}},
    )
    assert [(event.attacker, event.cause) for event in events(fight, "attacked")] == [
        ("ann", None),
        ("bor", "knack"),
        ("bor", None),
    ]


def test_gains_stop_at_0_and_at_full_mp():
    fight = doing(
        {"target": "self", "effects": {"gain": {"mp": 5, "fury": -9, "movement": 2}}},
        act("it"),
        numbers={"fury": 3},
        ann={"wounds": {"mp": 2}},
    )
    ann = fight.state.fighters["ann"]
    assert (ann.mp, ann.numbers, ann.movement) == (6, (("fury", 0),), 7)


TRAP = {"trap": {"mark": "^", "on": {"enter": {"apply": "snared"}}}}


@pytest.mark.parametrize(("to", "ends", "caught"), [((2, 0), (2, 0), {}), ((5, 0), (1, 0), {"snared": 1})])
def test_a_move_goes_round_harmful_ground_if_it_has_the_movement(to, ends, caught):
    rows = [".^....", ".^....", "......", "......"]
    fight = bout(
        rows=rows, terrain=TRAP, conditions={"snared": {"cannot": "move"}}, ann={"at": "A1"}, bor={"at": "A4"}
    )
    fight.apply(Move(to=to))
    assert (fight.state.fighters["ann"].at, conditions(fight, "ann")) == (ends, caught)


def test_a_move_stops_where_the_mover_can_no_longer_move():
    keys = {"terrain": TRAP, "conditions": {"snared": {"cannot": "move"}}}
    fight = bout(step("move", to="E1"), rows=["..^..."], ann={"at": "A1"}, bor={"at": "F1"}, **keys)
    assert fight.state.fighters["ann"].at == (2, 0)
    refuses(fight, Move(to=(3, 0)), "ann cannot move because of snared")


def test_numbers_and_run_conditions_go_on_to_the_next_fight():
    lasting = {"cursed": {"lasts": "run"}, "dazed": {}}
    action = {
        "target": "self",
        "uses": 1,
        "effects": [{"apply": "cursed"}, {"apply": "dazed"}, {"gain": {"fury": 2}}],
    }
    following = {"fighters": {"rat": {"team": "blue", "at": "H2"}}}
    script = act("it"), step("hurt", "bor", amount=12), step("next_fight", None)
    fight = doing(action, *script, conditions=lasting, numbers={"fury": 0}, next=following, party="red")
    ann = fight.outcome.fighters["ann"]
    assert (ann.conditions, ann.numbers, fight.state.fighters["ann"].used) == ({"cursed": 1}, {"fury": 2}, ())


def test_an_effect_reads_the_stacks_and_the_distance_that_the_last_one_left():
    fading = {"stacks": 3, "on": {"turn_start": [{"remove": "fading", "stacks": 1}, {"damage": "stacks"}]}}
    assert hp(
        bout(end_turn(), conditions={"fading": fading}, bor={"conditions": {"name": "fading", "stacks": 3}})
    ) == (12, 10)
    assert hp(doing({"effects": [{"push": 2}, {"damage": "distance"}]}, act("it", "bor"))) == (12, 9)


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("at", ["B1", "F1"])
@pytest.mark.parametrize(
    ("effects", "damage"),
    [
        ([{"damage": "distance"}], 1),
        ([{"push": 2}, {"damage": "distance"}], 3),
        ([{"push": -9}, {"damage": "distance"}], 1),
    ],
)
def test_odds_as_if_in_reach_follow_a_target_that_is_moved(ruleset, at, effects, damage):
    document = {
        "ruleset": ruleset,
        "map": {"size": [12, 1]},
        "actions": {"slam": {"effects": effects}},
        "fighters": {"ann": {"at": "A1", "actions": ["slam"]}, "bor": {"at": at, "hp": 12}},
    }
    state = opening_state(scenario(document))
    odds = staged_attack_odds(state, *state.fighters, "slam")
    assert {amount: chance for amount, chance in odds.damage.items() if chance} == {damage: 1}
