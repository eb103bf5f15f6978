"""What holds for every fight, in both games, on random maps, with random gear and random house rules."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.sim.bots.autoplay import play_out
from fistful.sim.bots.tactics import choose
from fistful.sim.engine import choices
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import refusal
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record
from fistful.sim.model.state import Status
from fistful.sim.util.errors import IllegalAction
from tests.helpers import story
from tests.sim.random_fights import every_form, filled, gm_forms, random_scenario, wild_command

pytestmark = pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
any_seed = given(seed=st.integers(0, 2**32))


def attempt(fight, command):
    """Apply a command if it is legal. If not, it is refused for the reason foretold and leaves no mark."""
    before, steps = fight.state.copy(), len(fight.steps)
    reason = refusal(fight.state, command)
    assert fight.state == before
    if reason is None:
        fight.game.preview(fight.state, command)
        assert fight.state == before
        fight.apply(command)
        return
    with pytest.raises(IllegalAction) as refused:
        fight.apply(command)
    assert str(refused.value) == reason
    assert (fight.state, len(fight.steps)) == (before, steps)


def ramble(seed, ruleset, decisions=40):
    """Yields a fight after each decision, made by a bot, a random player, the GM or a bad script."""
    rng = Random(seed)
    fight = Fight(random_scenario(rng, ruleset), seed)
    for _ in range(decisions):
        state, luck = fight.state, rng.random()
        if luck < 0.4 and (command := choose(state)):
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
            assert state.board.is_passable(fighter.at)
            assert (fighter.status is Status.UP) == (fighter.hp_left > 0)
        if hasattr(fighter, "lethal"):
            assert fighter.lethal + fighter.nonlethal + fighter.hp_left == fighter.hp
            assert min(fighter.lethal, fighter.nonlethal, fighter.ap, fighter.mp) >= 0
            holders = [other for other in state.fighters.values() if other.holding == fighter.name]
            assert sorted(fighter.held_by) == sorted(holder.name for holder in holders)
            assert all(holder.at == fighter.at and holder.status is Status.UP for holder in holders)


@any_seed
def test_folding_the_steps_gives_the_live_state_and_it_is_always_sane(ruleset, seed):
    live = {0: Fight(random_scenario(Random(seed), ruleset), seed).state}
    for fight in ramble(seed, ruleset):
        check_sanity(fight.state)
        live[fight.timeline.last] = fight.state.copy()
    for step, state in fight.timeline.walk():
        assert state == live[step.number]
    assert fight.timeline.state_at(fight.timeline.last) == fight.state
    assert story(fight)


@any_seed
def test_a_log_folds_to_the_live_state_and_verifies(ruleset, tmp_path, seed):
    *_, fight = ramble(seed, ruleset, 25)
    record(fight, tmp_path / "fight.jsonl", force=True).close()
    log = read_log(tmp_path / "fight.jsonl")
    assert (log.timeline.steps, log.fight().state) == (fight.steps, fight.state)
    assert verify(log) is None


@any_seed
def test_undoing_and_deciding_again_gives_the_same_steps(ruleset, seed):
    *_, fight = ramble(seed, ruleset, 25)
    steps, end = list(fight.steps), fight.state.copy()
    if len(steps) > 1:
        fight.undo(back_to := seed % (len(steps) - 1))
        for step in steps[back_to + 1 :]:
            fight.apply(step.command)
    assert (fight.steps, fight.state) == (steps, end)


@any_seed
def test_every_form_can_be_judged_and_every_sheet_shown_in_any_state(ruleset, seed):
    rng = Random(seed)
    for count, fight in enumerate(ramble(seed, ruleset, 30)):
        if count % 3:
            continue
        state, game, before = fight.state, fight.game, fight.state.copy()
        for form in every_form(rng, state):
            if refusal(state, form.command) is None:
                game.preview(state, form.command)
        for fighter in state.fighters.values():
            assert len("".join(game.card(fighter).track)) == fighter.hp
            assert game.sections(state, fighter)
            game.downtime_notes(state, fighter)
        assert state == before


@any_seed
def test_every_fight_ends_with_bots_making_only_legal_choices(ruleset, seed):
    fight = Fight(random_scenario(Random(seed), ruleset), seed)

    def bots(state):
        assert len(fight.steps) < 3000
        return choose(state)

    state = play_out(fight, bots=bots).state
    assert state.ended or not state.contested
    assert state.round <= state.scenario.max_rounds
    check_sanity(state)
