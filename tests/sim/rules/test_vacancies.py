"""A fighter whom the GM removes keeps its place for durations, as one who flees does."""

from itertools import product

import pytest

from fistful.sim.model.commands import EndTurn, RemoveFighter
from tests.helpers import played

HEXED = """
conditions: {hexed: {lasts: %d rounds, on: {turn_start: {damage: 3}}}}
actions: {hex: {range: 9, effects: {apply: hexed}}}
fighters:
  knight: {at: A1, initiative: 5, hp: 20}
  witch: {team: coven, at: C1, initiative: %d, actions: hex}
  imp: {team: coven, at: E1, initiative: %d}
  cat: {team: coven, at: H8, initiative: 3}
script: [{who: witch, do: action, with: hex, target: knight}]
"""


@pytest.mark.parametrize(("rounds", "place", "wait"), [*product((1, 3), (9, 4, 1), (0, 1, 2))])
@pytest.mark.parametrize("removed", [["witch"], ["witch", "imp"]])
def test_a_hex_bites_once_for_each_round_that_it_lasts(rounds, place, wait, removed):
    fight = played(HEXED % (rounds, place, place - 1 - (place == 4)))
    for _ in range(wait):
        fight.apply(EndTurn())
    for name in removed:
        fight.apply(RemoveFighter(name))
    while fight.state.round < 7:
        fight.apply(EndTurn())
    assert fight.state.fighters["knight"].hp_left == 20 - 3 * rounds
