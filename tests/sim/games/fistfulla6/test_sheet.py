"""The numbers that a sheet comes to."""

from fistful.sim.story.sheets import sheet_fields
from tests.helpers import start
from tests.sim.arena import attack, bout, pools, track

ARMED = {"armour": "mail", "shield": "kite"}


def numbers(fight, who="bor"):
    return sheet_fields(fight.state, fight.state.fighters[who])


def test_a_blank_sheet_has_twos_and_no_magic():
    fight = start({"fighters": {"bor": {}}})
    assert numbers(fight) == {
        "hp": 2 + 2 * 2,
        "mp": 2 + 2 + 0,
        "initiative": 2 + 2,
        "penalty": 0,
        "av": {"edge": 0, "blunt": 0},
        "attack": {"unarmed": 2},
        "defence": {"dodge": 2, "block": None, "parry": None},
    }
    assert (fight.state.fighters["bor"].ap, fight.state.fighters["bor"].movement) == (2, 5)


def test_armour_and_shield_add_their_values_and_their_burdens():
    assert numbers(bout(bor={**ARMED, "natural": {"edge": 1, "blunt": 4}})) == {
        "hp": 4 + 2 * 4,
        "mp": 2 + 2 + 2,
        "initiative": 3 + 2 - 1,
        "penalty": 0,
        "av": {"edge": 3 + 2 + 1, "blunt": 1 + 1 + 4},
        "attack": {"sword": 3 + 4 + 1, "unarmed": 4},
        "defence": {"dodge": 3 + 2 - (2 + 1) - 1, "block": 3 + 2 + 1 - 1, "parry": 3 + 3 + 1 - 1},
    }


def test_a_monsters_numbers_are_set_outright():
    found = numbers(bout(bor={"hp": 40, "mp": 0, "initiative": -1, **ARMED}))
    assert (found["hp"], found["mp"], found["initiative"]) == (40, 0, -1)


def test_wounds_cost_dice_on_every_roll_but_never_go_below_none():
    found = numbers(bout(bor={"wounds": {"lethal": 4, "nonlethal": 5}}))
    assert (found["penalty"], found["attack"]) == (6, {"sword": 2, "unarmed": 0})
    assert found["defence"] == {"dodge": 0, "block": None, "parry": 1}


def test_ability_damage_lowers_rolls_and_damage_to_no_less_than_nothing():
    lost = {"wounds": {"ability": {"strength": 9, "dexterity": 1, "reflexes": 2, "body": 2, "magic": 1}}}
    fight = bout(attack(2), ann=lost, bor=lost)
    assert (pools(fight), track(fight)) == ([7, 5], (2 + 2 + 0, 0))
    assert [numbers(fight)[key] for key in ("hp", "mp", "initiative")] == [12, 6, 5]
