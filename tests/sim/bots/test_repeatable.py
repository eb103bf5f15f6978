"""Bots choose from the state alone, and `simple` keeps its choices."""

import json
from hashlib import sha256

import pytest

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.verify import FittedDice, decide_again
from fistful.sim.scenario.load import load_document, load_scenario
from fistful.sim.util.memo import Memo
from tests.bench import fixtures

HOUSE_RULES = [
    "rules.defence_cost=1",
    "rules.repeat_defence_penalty=1",
    "rules.surprise_defence=none",
    "rules.opportunity_attacks=true",
]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ambush", "archers", "mage", "skirmish", "wrestler"])
@pytest.mark.parametrize("overrides", [[], HOUSE_RULES], ids=["as written", "house rules"])
def test_what_is_remembered_never_changes_a_choice(name, overrides, monkeypatch):
    scenario = load_scenario(name, overrides)
    remembering = [play_out(Fight(scenario, seed)).steps for seed in range(6)][-1]
    assert play_out(Fight(load_scenario(name, overrides), 5)).steps == remembering
    monkeypatch.setattr(Memo, "SIZE", 0)
    forgetful = Fight(load_scenario(name, overrides), 5)
    for step in remembering[1:25]:
        assert step.number % 8 or choose(forgetful.state) == step.command
        forgetful.apply(step.command)


def test_the_state_holds_no_seed_or_scripted_dice():
    script = [{"who": "a", "do": "attack", "target": "b", "dice": [6, 6, 1, 1]}]
    scenario = load_document(
        {"seed": 7, "fighters": {"a": {"at": "A1"}, "b": {"at": "B1"}}, "script": script}
    )
    seen = Fight(scenario).state.scenario
    assert (seen.seed, seen.script[0].dice, seen.document) == (None, None, {})


def test_a_choice_does_not_depend_on_the_dice_to_come():
    """Two fights have different seeds, and the second is handed each roll of the first once it is made."""
    document = fixtures.skirmish("planner", "smart").document
    untied = [f"fighters.{name}.initiative={10 * n}" for n, name in enumerate(document["fighters"])]
    first, second = (Fight(load_document(document, [*untied, f"seed={seed}"])) for seed in (1, 2))
    for _ in range(40):
        assert choose(second.state) == choose(first.state)
        step = first.apply(choose(first.state))
        decide_again(second, step, FittedDice(step, second))
    assert (second.steps, second.state.scenario) == (first.steps, first.state.scenario)
    assert play_out(first).steps != play_out(second).steps


def fingerprint(tactic):
    scenario = fixtures.skirmish(tactic, "simple")
    steps = (step for seed in range(10) for step in play_out(Fight(scenario, seed)).steps[1:])
    made = [
        (s.command.kind, *(getattr(s.command, key, 0) for key in ("to", "target", "using", "mp")))
        for s in steps
    ]
    return sha256(json.dumps(made).encode()).hexdigest()


def test_simple_keeps_its_choices():
    """People snapshot what it does, and measure by it. Never update this record."""
    assert fingerprint("simple") == "c9d98207f4c95bc61a64a6c5ef8edecdeac32fba2b2a9780d20acaf768f8a6a3"
