from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from fistful.sim.scenario.bundled import bundled_files, bundled_games, bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.schema import json_schema
from fistful.sim.scenario.starter import starter_text
from tests.sim.scenario.helpers import BRIDGE, problems


@pytest.fixture(scope="module")
def faults():
    validator = Draft7Validator(json_schema())
    return lambda data: [error.message for error in validator.iter_errors(data)]


def data(text):
    return YAML(typ="safe").load(text)


def test_it_is_a_json_schema():
    Draft7Validator.check_schema(json_schema())


@pytest.mark.parametrize("name", bundled_files())
def test_every_bundled_file_passes(faults, name):
    assert faults(data(bundled_files()[name])) == []
    if name in bundled_scenarios():
        assert faults(load_scenario(name).document) == []


@pytest.mark.parametrize("ruleset", bundled_games())
def test_each_starter_passes(faults, ruleset):
    assert faults(data(starter_text(Path("new.yaml"), ruleset))) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("tie: graze", "tie: draw"),
        ("damage: 3", "damage: lots"),
        ("team: town", "guard: 2"),
        ("at: [0, 1]", "at: [0, 1, 2]"),
        ("seed: 7", "ruleset: 66"),
        ("seed: 7", "script: [{do: move}]"),
        ("seed: 7", "script: [{do: sprint, target: knight}]"),
        ("seed: 7", "next: {fighters: {orc: {ap: -1}}}"),
    ],
)
def test_the_schema_and_the_loader_refuse_the_same_mistakes(faults, old, new):
    assert faults(data(BRIDGE)) == []
    assert faults(data(BRIDGE.replace(old, new)))
    assert problems(BRIDGE.replace(old, new))
