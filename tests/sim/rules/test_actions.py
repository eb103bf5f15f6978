"""A designer's own actions, and the GM's changes."""

import pytest

from fistful.sim.engine.choices import legal_commands
from fistful.sim.model.commands import Act, Amend, Attack, Defend, Heal, Paint
from fistful.sim.util import limits
from tests.helpers import events, played
from tests.sim.arena import attack, bout, pools, refuses, scores, step
from tests.sim.rules.own import ROUND, act, conditions, doing, hp

CROWD = {"cid": {"team": "blue", "at": "E2"}, "dot": {"team": "red", "at": "D3"}}
BLAST = {
    "target": "cell",
    "range": 5,
    "area": {"burst": 1},
    "attack": "spell",
    "roll": 4,
    "hit": {"damage": "net"},
}


def at(fight, who="bor"):
    return fight.state.fighters[who].at


@pytest.mark.parametrize(
    ("action", "before", "command", "reason"),
    [
        ({"cost": {"mp": 7}}, 0, Act(target="bor"), "it needs 7 MP, and ann has 6"),
        ({"cost": {"fury": 1}}, 0, Act(target="bor"), "it needs 1 fury, and ann has 0"),
        ({"cost": {"ap": 2}}, 1, Act(target="bor"), "it needs 2 AP, and ann has 0"),
        ({"uses": 1}, 1, Act(target="bor"), "it has no uses left"),
        ({"cooldown": 1}, 1, Act(target="bor"), "it is not ready until round 3"),
        ({"when": "target.tier > 0"}, 0, Act(target="bor"), "target.tier > 0"),
        ({}, 0, Act(target="cid"), "cid is 3 cells away, beyond it's range of 1"),
        ({}, 0, Act(target="dot"), "aimed at an enemy, not dot"),
        ({}, 0, Act(target="bor", mp=1), "no roll to spend MP on"),
        ({"target": "cell", "effects": {"place": "cell"}}, 0, Act(target="C2"), "occupied by bor"),
        ({"cost": {"ap": 0}}, limits.EXERTIONS, Act(target="bor"), "past the limit of 50"),
    ],
)
def test_a_refusal_names_what_forbids_it(action, before, command, reason):
    fight = doing(
        {"effects": {"say": "so"}} | action, *[act("it", "bor")] * before, numbers={"fury": 0}, others=CROWD
    )
    refuses(fight, Act("ann", "it", command.target, mp=command.mp), reason)


def test_a_weapon_action_is_an_ordinary_attack_with_more_on_top():
    action = {
        "attack": "weapon",
        "modify": {"attack": -2, "damage": 3},
        "hit": {"heal": "damage / 2", "to": "self"},
    }
    fight = doing(action, act("it", "bor", dice=scores(1)), ann={"wounds": {"lethal": 2}, "hp": 20})
    assert (pools(fight), hp(fight)) == ([6, 7], (20, 12 - 9))


def test_damage_modifiers_count_once_in_an_exchange():
    action = {"effects": [{"damage": 1}, {"damage": 1}], "modify": {"damage": 3}}
    assert hp(doing(action, act("it", "bor"))) == (12, 12 - 4 - 1)


@pytest.mark.parametrize(("mine", "theirs", "cell"), [(3, 1, (4, 1)), (2, 2, (2, 1))])
def test_an_opposed_roll_fails_on_a_tie(mine, theirs, cell):
    shove = {"roll": "strength + grapple", "opposed": "target.body", "hit": {"push": "net"}}
    fight = doing(
        shove, act("it", "bor", dice=scores(mine, theirs), mp=1, defence_mp=2), rules={"tie": "graze"}
    )
    assert (pools(fight), at(fight)) == ([6, 6], cell)


@pytest.mark.parametrize(
    ("row", "cell", "status"), [("....#.", (3, 1), "up"), ("...._.", (4, 1), "dead"), ("....", (3, 1), "up")]
)
def test_a_push_stops_at_a_wall_or_the_edge_and_kills_in_a_chasm(row, cell, status):
    fight = doing({"effects": {"push": 9}}, act("it", "bor"), rows=["." * len(row), row])
    assert (at(fight), fight.state.fighters["bor"].status) == (cell, status)


def test_all_in_an_area_answer_before_any_die_and_mp_is_paid_once():
    fight = doing(BLAST | {"cost": {"mp": 2}}, others=CROWD, rules={"repeat_defence_penalty": 1})
    fight.apply(Act("ann", "it", "D2", mp=1))
    asked = []
    while fight.state.pending:
        assert events(fight, "rolled") == []
        asked.append(fight.state.pending.who)
        fight.apply(Defend())
    assert sorted(asked) == ["bor", "cid", "dot"]
    assert (pools(fight), fight.state.fighters["ann"].mp) == ([5, 5] * 3, 3)


def test_what_runs_once_comes_last_even_with_nobody_there():
    action = BLAST | {"effects": [{"terrain": "rough"}, {"gain": {"fury": 1}, "to": "self"}]}
    for cell in ("D2", "G4"):
        fight = doing(action, act("it", cell), numbers={"fury": 0}, others=CROWD)
        assert ("".join(fight.state.board.rows).count("~"), fight.outcome.fighters["ann"].numbers) == (
            9,
            {"fury": 1},
        )


def test_the_rest_of_an_area_is_dropped_if_the_bearer_falls():
    thorns = {"thorns": {"on": {"was_hit": {"damage": 12, "to": "attacker"}}}}
    fight = doing(
        BLAST, act("it", "C2", dice=scores(1)), traits=thorns, bor={"traits": "thorns"}, others=CROWD
    )
    assert [event.target for event in events(fight, "struck")] == ["bor"]


def test_a_door_is_opened_by_an_action_and_cannot_shut_on_anyone():
    door = {"door": {"mark": "D", "blocks": ["movement", "sight"]}}
    action = {"target": "cell", "when": "cell == door", "effects": {"terrain": "open"}}
    fight = doing(action, rows=["#####", "..D..", "#####"], terrain=door, bor={"at": "E2"})
    assert [each for each in legal_commands(fight.state) if isinstance(each, Act)] == [Act("ann", "it", "C2")]
    fight.apply(Act("ann", "it", "C2"))
    fight.apply(Paint(at=((1, 1), (0, 1)), terrain="door"))
    assert fight.state.board.rows[1] == "D...."


def test_a_summons_joins_the_bearers_team_up_to_the_limit():
    action = {"target": "self", "cost": {"ap": 0}, "effects": [{"summon": "soldier"}] * 51}
    fight = doing(action, act("it"), act("it"), rows=["." * 12] * 12)
    summoned = [event.fighter for event in events(fight, "fighter_added")]
    assert (len(summoned), {each.team for each in summoned}) == (limits.SUMMONED, {"red"})


def test_a_weapon_spends_its_ammunition():
    bow = {"bow": {"range": 5, "cost": {"arrows": 1}}, "sword": {}}
    fight = bout(attack(0), *ROUND, weapons=bow, numbers={"arrows": 1}, ann={"weapons": "bow"})
    refuses(fight, Attack("ann", "bor", "bow"), "bow needs 1 arrows, and ann has 0")
    assert fight.apply(Attack("ann", "bor")).events[0].weapon == "unarmed"


def test_the_gm_hurts_and_heals_several_past_any_armour():
    script = step("hurt", ["ann", "bor"], amount=5), step("heal", "ann", amount=2)
    fight = bout(
        *script, bor={"armour": "mail", "traits": "tough"}, traits={"tough": {"modify": {"damage_taken": -9}}}
    )
    assert hp(fight) == (9, 7)
    refuses(bout(), Heal(("ann",), 1), "no damage to heal")


def test_the_gm_cannot_apply_what_a_fighter_is_immune_to():
    keys = {
        "conditions": {"dazed": {"stacks": 3}},
        "traits": {"calm": {"immune": "dazed"}},
        "bor": {"traits": "calm"},
    }
    fight = bout(step("apply", ["ann", "bor"], with_="dazed", stacks=5), **keys)
    assert (conditions(fight, "ann"), conditions(fight)) == ({"dazed": 3}, {})


def test_an_amended_sheet_keeps_its_wounds_and_its_turn():
    change = step("amend", set={"skills.swords": 6, "hp": 24})
    fight = bout(attack(0), step("hurt", amount=5), change, attack(0))
    assert (hp(fight), pools(fight)[2], fight.state.fighters["ann"].ap) == ((19, 12), 11, 0)
    refuses(fight, Amend("ann", "{hp: 24}"), "changes nothing")


SIXTY_SIX = """
ruleset: 66
traits: {keen: {modify: {attack: 1}}, wary: {modify: {defence: 1}}, clumsy: {on: {fumble: {damage: 2}}}}
actions:
  trip: {attack: melee, roll: blades + 9, hit: {push: net}}
  rally: {target: self, cost: {ap: 0}, uses: 1, effects: {gain: {ap: 1}}}
templates: {fencer: {proficiencies: {blades: {level: 3, moves: {cut: {reach: 1}}}}}}
fighters:
  ann: {like: fencer, at: A1, initiative: 2, traits: [keen, clumsy], actions: [trip, rally]}
  bor: {like: fencer, at: B1, traits: wary}
script: [%s]
"""


def test_in_66_modifiers_are_advantage_and_guard():
    assert hp(played(SIXTY_SIX % "{do: use, target: bor, dice: [4, 4, 4]}")) == (6, 6 - 1 - (3 + 1 - 3))


def test_in_66_a_roll_is_a_level_of_at_most_6():
    fight = played(SIXTY_SIX % "{do: action, with: trip, target: bor, dice: [4, 4, 4, 4, 2, 2]}")
    assert at(fight) == (1 + (4 + 1 - 3), 0)


def test_in_66_a_gain_of_ap_is_another_move_and_all_ones_is_a_fumble():
    use = "{do: use, target: bor, dice: [1, 1, 1]}"
    fight = played(SIXTY_SIX % f"{{do: action, with: rally}}, {use}, {use}")
    assert (hp(fight), fight.state.fighters["ann"].ap) == ((2, 6), 0)
