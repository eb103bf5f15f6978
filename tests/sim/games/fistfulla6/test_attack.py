import pytest

from fistful.sim.model.commands import Attack
from fistful.sim.rules.attack_options import threatened_cells
from tests.helpers import events, story
from tests.sim.arena import GEAR, attack, bout, pools, refuses, step, track

MAIL = {"armour": "mail"}
ARSENAL = {"weapons": ["sword", "mace", "poleaxe", "bow", "crossbow", "bite"]}


@pytest.mark.parametrize(
    ("successes", "against", "damage"), [(3, 1, 7), (1, 0, 6), (2, 2, 0), (1, 2, 0), (0, 0, 0)]
)
def test_more_successes_hit_for_weapon_plus_net_plus_strength(successes, against, damage):
    assert track(bout(attack(successes, against))) == (damage, 0)


@pytest.mark.parametrize(
    ("weapon", "dice", "damage"),
    [
        ("sword", 3 + 4 + 1, 2 + 2 + 3 - 3),
        ("mace", 4, 2 + 2 + 3 - 1),
        ("poleaxe", 3, 3 + 2 + 3 - 1),
        ("bow", 3 + 4, 1 + 2 + 4 - 3),
        ("unarmed", 4, 0 + 2 + 3 - 1),
    ],
)
def test_each_weapon_has_its_skill_its_stat_and_the_av_that_it_meets(weapon, dice, damage):
    fight = bout(attack(2, with_=weapon), ann=ARSENAL, bor=MAIL)
    assert (pools(fight)[0], track(fight)) == (dice, (damage, 0))


def test_av_is_summed_for_each_type_before_the_lower_is_taken():
    hide = {**MAIL, "natural": {"edge": 0, "blunt": 4}}  # edge 3, blunt 5
    assert track(bout(attack(1, with_="poleaxe"), ann=ARSENAL, bor=hide)) == (3 + 1 + 3 - 3, 0)


def test_a_shield_counts_even_with_no_block():
    assert track(bout(attack(1, defence="none"), bor={"shield": "kite"})) == (2 + 1 + 3 - 2, 0)


def test_damage_never_goes_below_nothing():
    fight = bout(attack(1), bor={"natural": {"edge": 20}, "wounds": {"lethal": 1}})
    assert (events(fight, "struck")[0].hit, track(fight)) == (True, (1, 0))


@pytest.mark.parametrize(
    ("weapon", "dice", "damage"), [("sword", 8 - 2, 6 - 2), ("mace", 4, 6), ("poleaxe", 3, 7)]
)
def test_only_a_pure_edge_pays_to_be_non_lethal(weapon, dice, damage):
    fight = bout(attack(1, with_=weapon, nonlethal=True), ann=ARSENAL)
    assert (pools(fight)[0], track(fight)) == (dice, (0, damage))


def test_the_story_shows_the_arithmetic():
    told = story(bout(attack(3, 1), bor=MAIL))
    assert "8 dice = swords 3 + dexterity 4 + accuracy 1" in told
    assert "4 damage = 2 + 2 net + 3 strength - 3 edge AV" in told


def test_each_named_modifier_is_a_term_of_its_own():
    keen = {**GEAR["weapons"]["sword"], "modifiers": {"keen": {"attack": 2, "damage": 1}}}
    ann = {"modifiers": {"rage": {"attack": -1, "damage": 2}}, "weapons": ["sword", "mace"]}
    keys = {"weapons": {**GEAR["weapons"], "sword": keen}, "bor": {"modifiers": {"wary": {"defence": 1}}}}
    fight = bout(attack(1), attack(0, with_="mace"), ann=ann, **keys)
    assert (pools(fight)[:3], track(fight)) == ([8 + 2 - 1, 7 + 1, 4 - 1], (6 + 1 + 2, 0))
    assert "- rage 1 + keen 2" in story(fight)


def test_mp_buys_dice_on_both_sides_and_penalties_can_cancel_them():
    fight = bout(attack(0, mp=3, defence_mp=2), bor={"wounds": {"lethal": 9}, "weapons": []})
    assert pools(fight) == [8 + 3, 5 - 6 + 2]
    assert [each.mp for each in fight.state.fighters.values()] == [3, 4]
    refuses(fight, Attack("ann", "bor", mp=4), "needs 4 MP, and ann has 3")


@pytest.mark.parametrize(
    ("weapon", "at", "reason"),
    [
        ("sword", "D2", "2 cells away, beyond sword's reach of 1"),
        ("poleaxe", "E2", "beyond poleaxe's reach of 2"),
        ("bite", "C2", "beyond bite's reach of 0"),
        ("bow", "H2", "beyond bow's range of 5"),
        ("crossbow", "C2", "inside crossbow's minimum range of 2"),
        ("poleaxe", "B4", "a wall blocks the line of sight"),
        ("axe", "C2", "no weapon called 'axe'"),
    ],
)
def test_an_attack_that_cannot_reach_says_why(weapon, at, reason):
    fight = bout(ann=ARSENAL, bor={"at": at}, rows=["........"] * 2 + [".#......", "........"])
    refuses(fight, Attack("ann", "bor", weapon), reason)


def test_an_attack_costs_its_weapons_ap():
    fight = bout(step("sprint"), ann=ARSENAL, bor={"at": "E2"})
    refuses(fight, Attack("ann", "bor", "crossbow"), "needs 2 AP, and ann has 1")
    refuses(bout(attack(0), attack(0)), Attack("ann", "bor"), "needs 1 AP, and ann has 0")


def test_with_no_weapon_named_it_is_the_first_that_reaches():
    assert events(bout(attack(0), ann=ARSENAL, bor={"at": "E2"}), "struck")[0].weapon == "bow"


def test_cover_hinders_shots_at_whoever_is_in_it_and_nothing_else():
    keys = {"ann": ARSENAL, "bor": {"weapons": ["bow"]}, "rows": ["....", "..+."]}
    fight = bout(attack(0, with_="bow"), attack(0), attack(0, who="bor"), **keys)
    assert pools(fight)[::2] == [7 - 2, 8, 7]


def test_reach_threatens_every_cell_in_sight_out_to_its_length():
    fight = bout(rows=["..#...", "......"], ann={"at": "B1", "weapons": ["poleaxe", "bow"]}, bor={"at": "F2"})
    cells = threatened_cells(fight.state, fight.state.fighters["ann"])
    assert cells == {(0, 0), (1, 0), (0, 1), (1, 1), (2, 1)}


@pytest.mark.parametrize(
    ("thrust", "parry", "mishaps"),
    [
        ((1, 5), (0, 4), [("ann", "oddity"), ("bor", "fumble")]),
        ((1, 4), (0, 3), []),
        ((1, 4), (1, 4), [("ann", "fumble"), ("bor", "oddity")]),
        ((1, 3), (2, 3), []),
    ],
)
def test_an_attacker_fails_on_a_miss_and_a_defender_on_a_hit(thrust, parry, mishaps):
    sides = {"actor": thrust, "defender": parry}  # successes and 1s, in pools of 8 and 7
    dice = {side: {"successes": successes, "ones": ones} for side, (successes, ones) in sides.items()}
    fight = bout(step("attack", target="bor", dice=dice))
    assert [(event.who, event.mishap) for event in events(fight, "mishap")] == mishaps
