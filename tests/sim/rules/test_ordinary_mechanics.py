"""Mechanics that designers often want, each written as the manual shows. See `tests.sim.arena`."""

import pytest

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.model.state import Status
from fistful.sim.util.errors import InputError
from tests.helpers import events
from tests.sim.arena import attack, bout, end_turn, pools, step
from tests.sim.rules.own import ROUND, act, conditions, doing, having, hp


def test_a_trait_reads_faces_in_play_and_in_exact_odds():
    traits = {"brutal": {"on": {"hit": {"apply": "reeling", "when": "attack.count(6) >= 2"}}}}
    for faces, reeling in (([6, 6, 2, 2, 2, 2, 2, 2], {"reeling": 1}), ([6, 5, 5, 2, 2, 2, 2, 2], {})):
        blow = attack(0, dice={"actor": faces}, defence="none")
        assert conditions(having(blow, ann=traits, conditions={"reeling": {}})) == reeling
    state = having(ann=traits, conditions={"reeling": {}}, sheets={"bor": {"hp": 99}}).state
    two_sixes = 1 - (5 / 6) ** 8 - 8 * (5 / 6) ** 7 / 6
    assert staged_attack_odds(state, "ann", "bor", defence="none").conditions["reeling"] == pytest.approx(
        two_sixes
    )


def test_a_roll_of_luck_takes_no_wound_penalty():
    for luck, dice in ((True, 1), (False, 0)):
        recharge = {"target": "self", "effects": {"test": {"roll": 1, "luck": luck}}}
        assert pools(doing(recharge, act("it"), ann={"wounds": {"lethal": 6}})) == [dice]


def numbers(fight):
    return [each.resource("momentum") for each in fight.state.fighters.values()]


def test_a_team_shares_a_number_and_it_can_be_set():
    keys = {
        "numbers": {"momentum": 1},
        "shared_numbers": ["momentum"],
        "others": {"cid": {"team": "red", "at": "A1", "numbers": {"momentum": 3}}},
    }
    assert numbers(doing({"cost": {"momentum": 2}}, **keys)) == [3, 1, 3]
    newcomer = step("add_fighter", None, like="soldier", team="red", at="E5")
    assert numbers(doing({"cost": {"momentum": 2}}, act("it", "bor"), newcomer, **keys)) == [1, 1, 1, 1]
    reset = {"target": "self", "effects": {"set": {"momentum": "strength + 4"}}}
    assert numbers(doing(reset, act("it"), **keys)) == [7, 1, 7]
    with pytest.raises(InputError, match="no own number called 'momentom'"):
        bout(numbers={"momentum": 0}, shared_numbers=["momentom"])


def test_a_count_takes_a_condition():
    wall = {"shield wall": {"modify": {"attack": "allies(1, shield.carried)"}}}
    others = {"cid": {"team": "red", "at": "A2", "shield": "kite"}, "dag": {"team": "red", "at": "A1"}}
    assert pools(having(attack(1), ann=wall, others=others))[0] == 8 + 1


def test_a_chain_skips_those_already_struck():
    link = {"apply": "shocked", "to": {"within": 9, "of": "target", "affects": "enemies", "most": 1}}
    link["to"]["when"] = "not target.has(shocked)"
    others = {"cid": {"team": "blue", "at": "D2"}, "dag": {"team": "blue", "at": "F2"}}
    fight = doing({"effects": [link, link]}, act("it", "bor"), others=others, conditions={"shocked": {}})
    assert [event.who for event in events(fight, "afflicted")] == ["cid", "dag"]


def test_a_fighter_can_be_made_to_flee():
    fight = doing({"effects": {"flee": True}}, act("it", "bor"))
    assert (fight.state.fighters["bor"].status, fight.state.winner) == (Status.FLED, "red")


def test_a_condition_and_a_summons_end_when_their_source_falls():
    fight = doing(
        {"effects": [{"apply": "charmed"}, {"summon": "imp"}]},
        act("it", "bor"),
        step("hurt", "ann", amount=12),
        conditions={"charmed": {"until": "source_downed"}},
        traits={"bound": {"on": {"source_downed": {"flee": True}}}},
        templates={"soldier": {"attributes": {"body": 4, "constitution": 4}}, "imp": {"traits": "bound"}},
    )
    assert (conditions(fight), fight.state.fighters["imp-1"].status) == ({}, Status.FLED)
    assert fight.state.winner == "blue"


def grenade(*script, damage=5):
    action = {"target": "cell", "range": 5, "effects": {"terrain": "fuse", "lasts": "1 round"}}
    fuse = {"mark": "*", "on": {"expires": {"damage": damage}}}
    return doing(action, act("it", "C2"), *script, terrain={"fuse": fuse}, rows=[".....", "..~..", "....."])


def test_an_effect_waits_on_a_cell_and_the_ground_comes_back():
    waiting, exploded = grenade(end_turn()), grenade(*ROUND)
    assert (hp(waiting), waiting.state.board.rows[1]) == ((12, 12), "..*..")
    assert (hp(exploded), exploded.state.board.rows[1]) == ((12, 7), "..~..")
    assert events(exploded, "hurt")[0].by == "ann"
    assert hp(grenade(end_turn(), step("move", "bor", to="D2"), end_turn("bor"))) == (12, 12)
    assert grenade(*ROUND, damage=12).state.winner == "red"


def test_a_condition_can_do_something_as_it_runs_out():
    doom = {"doomed": {"lasts": "1 turn", "on": {"expires": {"damage": 4}}}}
    script = act("it", "bor"), end_turn()
    assert hp(doing({"effects": {"apply": "doomed"}}, *script, conditions=doom)) == (12, 12)
    fight = doing({"effects": {"apply": "doomed"}}, *script, end_turn("bor"), conditions=doom)
    assert (hp(fight), conditions(fight)) == ((12, 8), {})
