from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.sim.model.commands import (
    AddFighter,
    Adjust,
    Attack,
    EndTurn,
    Grant,
    Impair,
    Narrate,
    Note,
    Place,
    RemoveFighter,
    Reorder,
)
from fistful.sim.story import tell_step
from tests.helpers import events
from tests.sim.arena import attack, bout, end_turn, pools, refuses, step, track, turns

OTHERS = {
    "cy": {"team": "blue", "at": "H4", "initiative": 3},
    "di": {"team": "red", "at": "H5", "initiative": 1},
}
"""The order is ann 9, bor 5, cy 3, di 1."""


def add(like, name="new", at=(5, 0), **keys):
    return AddFighter(like=like, name=name, at=at, **keys)


def round_of_turns(fight, *commands):
    """The turns from the start of round 1 to the end of round 2, with these commands made now."""
    for command in commands:
        fight.apply(command)
    while fight.state.round < 3:
        fight.apply(EndTurn())
    return " ".join(turns(fight)[:-1])


@pytest.mark.parametrize(
    "command",
    [
        add("soldier"),
        RemoveFighter("ann"),
        Place("bor", to=(7, 0)),
        Adjust("bor", lethal=4, nonlethal=1, ap=0, mp=9),
        Impair("bor", "strength", 2),
        Grant("bor", "blessed", 2, 3),
        Reorder("di", 2),
        Note("The bridge creaks."),
    ],
    ids=lambda command: command.kind,
)
def test_each_change_is_a_step_told_as_the_gms_doing_that_can_be_undone(command):
    fight = bout(others=OTHERS)
    before = fight.state.copy()
    made = fight.apply(command)
    assert tell_step(made, fight.game)[0].text.startswith("GM")
    assert fight.timeline.state_at(1) == fight.state
    assert (fight.state == before) is isinstance(command, Note)
    fight.undo(0)
    assert fight.state == before


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (add("ann"), "ann bor cy di ann new bor cy di"),
        (add("bor"), "ann bor new cy di ann bor new cy di"),
        (add("di"), "ann bor cy di new ann bor cy di new"),
        (RemoveFighter("ann"), "ann bor cy di bor cy di"),
        (RemoveFighter("bor"), "ann bor cy di ann cy di"),
        (RemoveFighter("cy"), "ann bor di ann bor di"),
        (Reorder("ann", 4), "ann bor cy di bor cy di ann"),
        (Reorder("di", 1), "ann bor di cy di ann bor cy"),
        (Adjust("bor", nonlethal=12), "ann bor cy di ann cy di"),
    ],
)
def test_changes_in_bors_turn_skip_and_repeat_nobody(command, expected):
    assert round_of_turns(bout(end_turn(), others=OTHERS), command) == expected


def test_a_newcomer_ahead_of_the_surprised_still_has_its_turn():
    fight = bout(bor={"surprised": True})
    assert round_of_turns(fight, add("ann")) == "ann new ann new bor"


@given(seed=st.integers(0, 2**32))
def test_whatever_the_gm_does_to_the_order_everyone_present_has_one_turn_a_round(seed):
    rng, fight = Random(seed), bout(others=OTHERS)
    state, free = fight.state, [(column, 0) for column in range(10)]
    while state.round == 1:
        name = rng.choice(state.order)
        options = [EndTurn(), Reorder(name, rng.randint(1, len(state.order)))]
        options += [add(name, f"new {len(free)}", free.pop())] if free else []
        options += [] if name in ("ann", "bor") else [RemoveFighter(name)]
        fight.apply(rng.choice(options))
    taken = Counter(turns(fight)[:-1])
    assert set(taken.values()) == {1}
    assert all(name in taken for name in state.fighters if not name.startswith("new"))


def test_removing_the_last_enemy_wins_and_adding_one_reopens_the_fight():
    fight = bout()
    fight.apply(RemoveFighter("bor"))
    assert fight.outcome.winner == "red"
    fight.apply(add("bor", name=""))
    assert (fight.outcome.ended, fight.state.active, fight.state.round) == (None, "bor-1", 1)


def test_an_enemy_turns_a_scene_into_a_fight():
    fight = bout(bor={"team": "red"})
    fight.apply(add("soldier", team="blue"))
    fight.apply(Adjust("new", lethal=12))
    assert fight.outcome.winner == "red"


def test_a_bonus_for_one_roll_is_a_named_term_and_then_gone():
    fight = bout(step("grant", name="high ground", value=2), attack(0), attack(0))
    assert pools(fight) == [10, 7, 8, 7]
    assert ("high ground", 2) in [(term.name, term.value) for term in events(fight, "rolled")[0].terms]


def test_a_penalty_for_two_rounds_counts_in_this_one_and_the_next():
    script = [attack(0), end_turn("bor")] * 3
    assert pools(bout(step("grant", "bor", value=-3, rounds=2), *script))[1::2] == [4, 4, 7]


def test_set_wounds_bring_their_penalty_and_can_raise_the_fallen():
    fight = bout(attack(7), step("adjust", "bor", lethal=4, nonlethal=2), others=OTHERS)
    assert (track(fight), fight.outcome.fighters["bor"].status, fight.state.fighters["bor"].penalty) == (
        (4, 2),
        "up",
        4,
    )


def test_placing_brings_in_a_waiting_fighter_once():
    fight = bout(step("place", "bor", to="J5"), bor={"arrives": 2})
    assert round_of_turns(fight) == "ann bor ann bor"
    assert fight.state.fighters["bor"].at == (9, 4)


@pytest.mark.parametrize("command", [Place("ann", to=(0, 0)), Place("bor", to=(0, 0)), RemoveFighter("bor")])
def test_moving_or_removing_either_party_ends_a_hold(command):
    fight = bout(attack(1, do="grapple"), others=OTHERS)
    fight.apply(command)
    assert not any(each.holding or each.held_by for each in fight.state.fighters.values())


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (add("dragon"), "no template or fighter is called 'dragon'"),
        (add("ann", "BOR"), "already a fighter"),
        (add("ann", at=(2, 1)), "occupied by bor"),
        (Place("ann", to=(40, 0)), "off the map"),
        (Reorder("ann", 3), "places 1 to 2"),
        (Adjust("ann", lethal=9, nonlethal=4), "12 boxes"),
        (Impair("ann", "body", -1), "leaves ann's body as it is"),
        (Grant("ann"), "changes nothing"),
        (Note("  "), "empty"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(command, reason):
    refuses(bout(), command, reason)


@pytest.mark.parametrize("command", [RemoveFighter("bor"), Place("bor", to=(0, 0)), Adjust("ann", lethal=12)])
def test_an_attack_is_answered_before_its_parties_change(command):
    fight = bout()
    fight.apply(Attack("ann", "bor"))
    refuses(fight, command, "must answer the attack first")


def test_a_reopened_fight_counts_its_rounds_on_the_clock_once():
    fight = bout()
    fight.apply(RemoveFighter("bor"))
    fight.apply(add("bor", name=""))
    fight.apply(RemoveFighter("bor-1"))
    assert (fight.state.round, fight.state.clock) == (1, 3)


@pytest.mark.parametrize(("who", "teller"), [("", None), ("GM", None), ("ANN", "ann")])
def test_the_gm_or_a_fighter_may_narrate(who, teller):
    assert bout().apply(Narrate("Rain.", who=who)).events[0].who == teller
