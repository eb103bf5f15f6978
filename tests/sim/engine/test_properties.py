"""What holds for every fight, in both games, on random maps, with random gear and random house rules."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import refusal
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record
from fistful.sim.story.cards import card
from fistful.sim.story.previews import preview
from fistful.sim.story.sheets import downtime_notes, full_sheet
from tests.helpers import story, without_pauses
from tests.sim.rambles import check_sanity, ramble
from tests.sim.random_fights import every_form, random_scenario

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])]
any_seed = given(seed=st.integers(0, 2**32))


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
                preview(state, form.command)
        for fighter in state.fighters.values():
            assert len("".join(card(game, fighter).track)) == fighter.hp
            assert full_sheet(state, fighter)
            downtime_notes(state, fighter)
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
    hurried = play_out(Fight(fight.scenario, seed), hurry=True)
    assert without_pauses(hurried) == without_pauses(fight)
