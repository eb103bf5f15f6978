import pytest

from fistful.sim.rules.enlisting import enlist
from fistful.sim.rules.tracks import Wounds, marked
from fistful.sim.scenario.games import game_named
from tests.helpers import start

GAME = game_named("fistfulla6")
Rules = GAME.rules_type


def wounded(hp, rules, *wounds):
    return enlist(GAME, GAME.sheet_type(hp=hp), rules, Wounds(*wounds))


def tiers(hp, rules):
    return [wounded(hp, rules, lost // 2, lost - lost // 2).tier for lost in range(hp + 1)]


def test_the_tier_is_the_whole_quarters_of_hp_lost():
    assert tiers(10, Rules()) == [0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 4]
    for hp in range(1, 30):
        assert tiers(hp, Rules()) == [4 * lost // hp for lost in range(hp + 1)]


def test_rounded_quarters_still_end_at_tier_four():
    rules = Rules(tiers="rounded_quarter")
    assert tiers(10, rules) == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4]
    assert tiers(5, rules) == [0, 0, 1, 1, 2, 4]


@pytest.mark.parametrize(
    ("before", "damage", "nonlethal", "after", "status"),
    [
        ((2, 3), 4, False, (6, 3), "up"),
        ((2, 3), 4, True, (2, 7), "up"),
        ((2, 3), 30, True, (2, 8), "down"),
        ((2, 6), 4, False, (6, 4), "down"),
        ((9, 1), 5, True, (9, 1), "down"),
        ((0, 10), 9, False, (9, 1), "down"),
        ((2, 3), 30, False, (10, 0), "dead"),
    ],
)
def test_lethal_damage_overwrites_a_full_track_and_non_lethal_does_not(
    before, damage, nonlethal, after, status
):
    state = start({"fighters": {"ann": {}}}).state
    assert marked(state, wounded(10, Rules(), 0), Wounds(*before), damage, nonlethal, None)[:2] == after
    assert wounded(10, Rules(), *after).status == status
