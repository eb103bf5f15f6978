"""A fight played at random, and what must hold at each step of it."""

from random import Random

import pytest

from fistful.sim.engine import choices
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import refusal
from fistful.sim.model.state import Status
from fistful.sim.story.previews import preview
from fistful.sim.util.errors import IllegalAction
from tests.helpers import simply
from tests.sim.random_fights import every_form, filled, gm_forms, random_scenario, wild_command


def attempt(fight, command):
    """Apply a command if it is legal. If not, it is refused for the reason foretold and leaves no mark."""
    before, steps = fight.state.copy(), len(fight.steps)
    reason = refusal(fight.state, command)
    assert fight.state == before
    if reason is None:
        preview(fight.state, command)
        assert fight.state == before
        fight.apply(command)
        return
    with pytest.raises(IllegalAction) as refused:
        fight.apply(command)
    assert str(refused.value) == reason
    assert (fight.state, len(fight.steps)) == (before, steps)


def ramble(seed, ruleset, decisions=40, make=random_scenario):
    """Yields a fight after each decision, made by a bot, a random player, the GM or a bad script."""
    rng = Random(seed)
    fight = Fight(make(rng, ruleset), seed)
    for _ in range(decisions):
        state, luck = fight.state, rng.random()
        if luck < 0.35 and (command := simply(state)):
            fight.apply(command)
        elif luck < 0.45 and (legal := choices.legal_commands(state)):
            fight.apply(rng.choice(legal))
        elif luck < 0.75:
            attempt(fight, filled(rng, state, rng.choice(choices.forms(state) or every_form(rng, state))))
        elif luck < 0.87:
            attempt(fight, filled(rng, state, rng.choice(gm_forms(rng, state))))
        else:
            attempt(fight, wild_command(rng, state))
        yield fight


def check_sanity(state):
    assert sorted(state.order) == sorted(state.fighters)
    assert len(set(state.queue)) == len(state.queue) and state.active not in state.queue
    if state.active is None:
        assert state.pending is None and (state.ended or not state.standing())
    else:
        assert not state.ended and state.fighters[state.active].status is Status.UP
    for fighter in state.fighters.values():
        assert 0 <= fighter.hp_left <= fighter.hp and fighter.movement >= 0
        assert (fighter.at is None) == (fighter.status in (Status.FLED, Status.WAITING))
        if fighter.at:
            assert state.board.is_passable(fighter.at) or fighter.status is Status.DEAD
            assert (fighter.status is Status.UP) == (fighter.hp_left > 0)
        if hasattr(fighter, "lethal"):
            assert fighter.lethal + fighter.nonlethal + fighter.hp_left == fighter.hp
            assert min(fighter.lethal, fighter.nonlethal, fighter.ap, fighter.mp) >= 0
            holders = [other for other in state.fighters.values() if other.holding == fighter.name]
            assert sorted(fighter.held_by) == sorted(holder.name for holder in holders)
            assert all(holder.at == fighter.at and holder.status is Status.UP for holder in holders)
