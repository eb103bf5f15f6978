import pytest

from fistful.sim.games.spells import Cast
from tests.sim.arena import attack, bout, pools, refuses, track

CY = {"cy": {"team": "blue", "at": "H4"}}


def cast(spell, successes, against=0, **keys):
    return attack(successes, against, do="cast", with_=spell, **keys)


@pytest.mark.parametrize(("spell", "dice", "damage"), [("spark", 2 + 3 + 1, 3 + 1), ("hail", 2, 3 + 1 - 1)])
def test_a_harmful_spell_is_dodged_and_adds_no_attribute_to_its_damage(spell, dice, damage):
    fight = bout(cast(spell, 2, 1), bor={"armour": "mail"})
    assert (pools(fight), track(fight)) == ([dice, 5 - 2 - 1], (damage, 0))


def test_a_miss_costs_its_ap_and_mp_too():
    fight = bout(cast("spark", 0, mp=3))
    assert (pools(fight)[0], fight.state.fighters["ann"].mp, fight.state.fighters["ann"].ap) == (9, 1, 1)
    refuses(fight, Cast("ann", "bor", "spark"), "needs 2 MP, and ann has 1")


def test_a_spell_needs_range_and_ignores_cover():
    refuses(bout(bor={"at": "G2"}), Cast("ann", "bor", "spark"), "beyond spark's range of 4")
    refuses(bout(bor={"at": "D2"}), Cast("ann", "bor", "mend"), "beyond mend's range of 1")
    assert pools(bout(cast("spark", 0), rows=["....", "..+."]))[0] == 6


def test_healing_is_unopposed_takes_only_the_casters_penalty_and_removes_lethal_first():
    keys = {"ann": {"wounds": {"lethal": 3}}, "bor": {"wounds": {"lethal": 3, "nonlethal": 6}}}
    fight = bout(cast("mend", 2), **keys)
    assert (pools(fight), track(fight)) == ([2 + 3 - 2], (0, 5))


def test_healing_raises_the_down_but_not_the_dead():
    fight = bout(cast("mend", 0), bor={"wounds": {"lethal": 11, "nonlethal": 1}}, others=CY)
    assert (track(fight), fight.outcome.fighters["bor"].status) == ((9, 1), "up")
    refuses(bout(attack(7), others=CY), Cast("ann", "bor", "mend"), "the dead do not heal")


def test_after_the_fight_healing_needs_no_ap_and_no_range():
    friend = {"cy": {"team": "red", "at": "H4", "wounds": {"lethal": 5}}}
    assert track(bout(attack(0), attack(7), cast("mend", 1, target="cy"), others=friend), "cy") == (2, 0)
