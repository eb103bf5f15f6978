"""What holds whatever traits, conditions, terrain and actions a designer writes, in both games."""

import re
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from heapq import heappop, heappush
from itertools import combinations_with_replacement, count
from math import factorial, prod
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fistful._position import read_action
from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine import choices
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.forecasts import making, staged_attack_odds
from fistful.sim.engine.loop import refusal
from fistful.sim.lab.study import run_batch
from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record
from fistful.sim.mechanics.traits import actions_of
from fistful.sim.model.commands import Place
from fistful.sim.model.dice import Dice, DiceWanted, TypedDice
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import Status
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.roll_odds import TooManyWays
from fistful.sim.rules.stages import opening_state
from fistful.sim.rules.step_odds import DEFAULTS
from fistful.sim.story.previews import preview
from fistful.sim.story.sheets import full_sheet, sheet_fields
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.memo import Memo
from tests.helpers import events, played, scenario, simply, without_pauses
from tests.sim.rambles import check_sanity, ramble
from tests.sim.random_mechanics import designed_document, designed_scenario

pytestmark = pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])


def some_seeds(test):
    """Each of these fights does much, so the quick profile takes few. `.ci/run` takes 100 of `many_seeds`."""
    examples = settings().max_examples
    return settings(max_examples=examples if examples >= 100 else 3)(given(seed=st.integers(0, 2**32))(test))


@some_seeds
def test_a_log_replays_to_every_live_state_verifies_and_exports(ruleset, tmp_path, seed):
    live = {}
    for fight in ramble(seed, ruleset, 30, designed_scenario):
        check_sanity(fight.state)
        live[fight.timeline.last] = fight.state.copy()
    record(fight, tmp_path / "fight.jsonl", force=True).close()
    log = read_log(tmp_path / "fight.jsonl")
    assert log.timeline.steps == fight.steps
    for step, state in log.timeline.walk():
        assert state == live.get(step.number, state)
    assert verify(log) is None
    assert all(export(log) for export in (*FORMATS.values(), *RECAPS.values()))


@some_seeds
def test_any_state_can_be_shown(ruleset, seed):
    *_, fight = ramble(seed, ruleset, 1 + seed % 25, designed_scenario)
    state, before = fight.state, fight.state.copy()
    for form in choices.forms(state):
        if refusal(state, form.command) is None:
            preview(state, form.command)
    for fighter in state.fighters.values():
        assert full_sheet(state, fighter) and sheet_fields(state, fighter)
    assert state == before


def test_a_body_in_a_chasm_is_moved_before_it_is_revived(ruleset):
    fight = played(f"""
        ruleset: {ruleset}
        map: {{rows: ".._."}}
        actions: {{shove: {{effects: {{push: 1}}}}}}
        fighters: {{ann: {{at: A1, initiative: 9, actions: shove}}, bor: {{at: B1}}}}
        script: {{do: action, with: shove, target: bor}}
    """)
    adjust = {"do": "adjust", "who": "bor", **({"hp_left": 1} if ruleset == "66" else {"lethal": 0})}
    revive, _ = read_action(fight.game, adjust)
    assert refusal(fight.state, revive) == "bor lies in the chasm; place it on open ground first"
    fight.apply(Place("bor", to=(3, 0)))
    fight.apply(revive)
    assert fight.state.fighters["bor"].status is Status.UP


def test_a_modifier_past_the_limit_of_a_pool_is_cut_to_it(ruleset):
    move = "proficiencies: {arms: {moves: {jab: {reach: 1}}}}" if ruleset == "66" else ""
    fight = played(f"""
        ruleset: {ruleset}
        traits: {{vast: {{modify: {{attack: 999 * 999}}}}}}
        fighters: {{ann: {{at: A1, initiative: 9, traits: vast, {move}}}, bor: {{at: B1}}}}
        script: [{{do: grant, value: 1}}, {{do: {"use" if move else "attack"}, target: bor}}]
    """)
    assert fight.state.winner == "ann"
    assert events(fight, "rolled")[0].dice == (1 if move else limits.POOL_DICE)


def played_by_bots(scenario, seed):
    fight = Fight(scenario, seed)

    def bots(state):
        assert len(fight.steps) < 5000
        return choose(state)

    return play_out(fight, bots=bots)


def with_few_dice(rng, ruleset, tactic=None):
    document = designed_document(rng, ruleset)
    for sheet in document["fighters"].values():
        sheet |= {"tactic": tactic} if tactic else {}
        if "attributes" in sheet:
            sheet["attributes"] = {name: rng.randint(1, 2) for name in sheet["attributes"]}
            sheet["skills"] = {name: rng.randint(0, 1) for name in sheet["skills"]}
    return scenario(document)


@contextmanager
def caches_off():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Memo, "SIZE", 0)  # as FISTFUL_CACHES=off does
        yield


@pytest.mark.many_seeds
@some_seeds
def test_bots_end_every_fight_and_it_plays_the_same_with_the_caches_off(ruleset, seed):
    tactic = None if seed % 10 == 0 else "simple"
    warm = with_few_dice(Random(seed), ruleset, tactic)
    fight = played_by_bots(warm, seed)
    assert fight.state.ended or not fight.state.contested
    check_sanity(fight.state)
    assert without_pauses(play_out(Fight(warm, seed), hurry=True)) == without_pauses(fight)
    with caches_off():
        cold = Fight(with_few_dice(Random(seed), ruleset, tactic), seed)
        for step in fight.steps[1:]:
            cold.apply(step.command)
        assert cold.steps == fight.steps


@pytest.mark.slow
@settings(max_examples=max(2, settings().max_examples // 40))
@given(seed=st.integers(0, 2**32))
def test_a_bot_chooses_the_same_whatever_it_remembers(ruleset, seed):
    warm = with_few_dice(Random(seed), ruleset)
    played_by_bots(warm, seed + 1)
    fight = played_by_bots(warm, seed)
    assert played_by_bots(with_few_dice(Random(seed), ruleset), seed).steps == fight.steps
    cold = Fight(with_few_dice(Random(seed), ruleset), seed)
    for step in fight.steps[1 : 2 + seed % 6]:
        if step.number == 1 + seed % 6:  # a bot's trials are slow with nothing remembered
            with caches_off():
                assert choose(cold.state) == step.command
        cold.apply(step.command)


@some_seeds
def test_the_lab_answers_or_says_why_not(ruleset, seed):
    document = designed_document(Random(seed), ruleset)
    assert run_batch(with_few_dice(Random(seed), ruleset), 1, seed)
    ann, bor, *_ = document["fighters"].values()
    pair = {"ann": ann | {"team": "red", "at": "A1"}, "bor": bor | {"team": "blue", "at": "B1"}}
    duel = scenario(document | {"fighters": pair, "map": None, "victory": None, "next": None, "party": "red"})
    state = opening_state(duel)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "OUTCOMES", 200)
        patch.setattr(outcomes, "__defaults__", (200, *outcomes.__defaults__[1:]))
        for using in (None, *actions_of(state, state.fighters["ann"])):
            with suppress(FistfulError):
                odds = staged_attack_odds(state, *state.fighters, using)
                assert sum(odds.damage.values()) == pytest.approx(1)


def throws(call):
    """The faces that a roll can show, with their chances. One stands for all that no rule tells apart."""
    die, alike = call.pool.die, defaultdict(list)
    for face in die.faces:
        alike[face == 1, face >= die.success_on, face == 6, face in die.reroll].append(face)
    shares = {faces[0]: len(faces) / 6 for faces in alike.values()}
    for faces in combinations_with_replacement(shares, call.pool.dice):
        orders = factorial(len(faces)) / prod(map(factorial, Counter(faces).values()))
        yield faces, orders * prod(map(shares.get, faces))


def enumerated(state, run, most=150):
    """The likeliest ways for typed dice to fall, each with its chance and the play that it makes."""
    ties = count()
    waiting = [(-1.0, next(ties), ())]
    for _ in range(most):
        if not waiting:
            return
        chance, _, answers = heappop(waiting)
        play = Play(state.copy(), Dice(0))
        play.dice = Dice(0, given=TypedDice(play.state.fighters, answers))
        play.policies = dict.fromkeys(Tactic, DEFAULTS)
        try:
            run(play)
            yield -chance, play
        except DiceWanted as wanted:
            for faces, share in throws(wanted.call) if wanted.call.pool.dice < 12 else ():
                heappush(waiting, (chance * share, next(ties), (*answers, faces)))


def chances_of_states(ways):
    found = Counter()
    for chance, state in ways:
        each = (
            (f.at, f.hp_left, f.status, f.ap, f.mp, f.conditions, f.numbers) for f in state.fighters.values()
        )
        found[(*each, state.board.rows, state.bonuses)] += chance
    return found


@pytest.mark.many_seeds
@some_seeds
def test_the_two_runners_agree_and_a_preview_says_what_they_come_to(ruleset, seed):
    fight, rng = Fight(with_few_dice(Random(seed), ruleset), seed), Random(seed)
    state, offered = fight.state, []
    while len(fight.steps) < 20 and not offered and (command := simply(state)):
        fight.apply(command)
        legal = choices.legal_commands(state) if len(fight.steps) > seed % 4 else ()
        offered = [each for each in legal if each.kind in ("attack", "cast", "use", "action")]
        offered = [each for each in offered if each.using != "mend"]
    for command in rng.sample(offered, min(2, len(offered))):
        ways = list(enumerated(state, making(command)))
        with suppress(TooManyWays):
            exact = chances_of_states(way[:2] for way in outcomes(state, making(command), 1000))
            assert sum(exact.values()) == pytest.approx(1)
            # No state is likelier than foreseen, so the two agree to within the ways that were not tried.
            for after, chance in chances_of_states((chance, play.state) for chance, play in ways).items():
                assert chance <= exact[after] + 1e-9
        summary = preview(state, command).summary
        said = re.search(r"([0-9.]+) damage expected", summary)
        if said and sum(chance for chance, _ in ways) > 1 - 1e-6 and not re.match("about|touches", summary):
            target = command.target or command.who
            blows = (
                chance * event.damage
                for chance, play in ways
                for event in play.events
                if hasattr(event, "damage") and getattr(event, "target", event.who) == target
            )
            assert float(said[1]) == pytest.approx(sum(blows), abs=0.051)
