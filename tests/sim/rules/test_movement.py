import pytest

from fistful.sim.model.commands import EndTurn, Flee, Move, Sprint
from fistful.sim.rules.movement import destinations
from tests.sim.arena import attack, bout, end_turn, refuses, step

FAR = {"at": "J5"}


def move(to, who="ann"):
    return step("move", who, to=to)


def corridor(*script, others=(), **bor):
    """ann at one end of a passage one cell wide, with bor next to her."""
    return bout(*script, rows=["......"], ann={"at": "A1"}, bor={"at": "B1", **bor}, others=others)


def reachable(fight):
    return {cell[0]: cost for cell, cost in destinations(fight.state, fight.state.fighters["ann"]).items()}


def test_movement_is_free_and_can_be_split_around_an_action():
    fight = bout(move("B3"), attack(0), move("F3"))
    ann = fight.state.fighters["ann"]
    assert (ann.at, ann.movement, ann.ap) == ((5, 2), 0, 1)
    refuses(fight, Move("ann", to=(6, 2)), "G3 costs 1 to reach, and ann has 0 left")


def test_each_ap_buys_one_more_cell_for_that_round_only():
    fight = bout(step("sprint"), step("sprint"), move("I2"), bor=FAR)
    refuses(fight, Sprint("ann"), "needs 1 AP, and ann has 0")
    assert bout(step("sprint"), end_turn("bor")).state.fighters["ann"].movement == 5


def test_rough_ground_and_cover_cost_two_to_enter():
    fight = bout(rows=[".~+...."], ann={"at": "A1"}, bor={"at": "G1"})
    assert reachable(fight) == {1: 2, 2: 4, 3: 5}


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ((1, 0), "B1 is a wall"),
        ((0, 1), "A2 is a chasm"),
        ((9, 9), "off the map"),
        ((0, 0), "already at A1"),
        ((2, 0), "no path to C1"),
        ((2, 1), "occupied by bor"),
    ],
)
def test_a_move_that_cannot_be_made_says_why(cell, reason):
    refuses(bout(rows=[".#.", "_.."], ann={"at": "A1"}), Move("ann", to=cell), reason)


def test_one_passes_through_allies_but_not_enemies():
    assert reachable(corridor()) == {}
    assert reachable(corridor(team="red")) == {2: 2, 3: 3, 4: 4, 5: 5}


def test_creatures_of_different_sizes_share_a_cell_but_an_enemy_still_blocks_the_way():
    assert reachable(corridor(size="large")) == {1: 1}


def test_the_down_block_nothing():
    fight = corridor(attack(7), others={"cy": {"team": "blue", "at": "D1"}})
    assert reachable(fight) == {1: 1, 2: 2}


def test_alternating_diagonals_are_counted_over_the_turn_and_afresh_in_the_next():
    keys = {"rules": {"diagonals": "alternating"}, "ann": {"at": "A1"}, "bor": FAR}
    script = [move("B2"), move("C3"), move("D4")]
    assert bout(*script, **keys).state.fighters["ann"].movement == 5 - (1 + 2 + 1)
    assert bout(*script, end_turn("bor"), move("E5"), **keys).state.fighters["ann"].movement == 4


def test_a_fighter_flees_from_the_edge_only():
    refuses(bout(), Flee("ann"), "must reach the map's edge")
    outcome = bout(move("A2"), step("flee")).outcome
    assert (outcome.winner, outcome.fighters["ann"].status, outcome.fighters["ann"].at) == (
        "blue",
        "fled",
        None,
    )


def test_whoever_enters_an_enemys_cell_can_leave_only_the_way_that_it_came():
    fight = bout(step("move", to="C1"), rows=["....."], ann={"at": "B1", "size": "small"}, bor={"at": "C1"})
    refuses(fight, Move(to=(3, 0)), "ann cannot pass through the enemy bor")
    assert set(destinations(fight.state, fight.state.fighters["ann"])) == {(0, 0), (1, 0)}
    for command in (EndTurn(), EndTurn(), Move(to=(4, 0))):
        fight.apply(command)
    assert fight.state.fighters["ann"].at == (4, 0)
