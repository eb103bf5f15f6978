import sys

import pytest

from fistful.sim.util import limits
from tests.sim.scenario.helpers import load

if sys.platform != "linux":
    pytest.skip("only Linux enforces a cap on memory", allow_module_level=True)

from tests.sim.scenario.excesses import COMMAND_EXCESSES, EXCESSES, PAIR, run_capped


@pytest.mark.slow
@pytest.mark.parametrize("limit", EXCESSES)
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, limit):
    words, files = EXCESSES[limit]
    done = run_capped(files, tmp_path)
    assert done.returncode == 2, done.stderr
    assert words in done.stderr
    assert ".yaml:" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("limit", COMMAND_EXCESSES)
def test_a_command_past_a_limit_is_refused_under_a_memory_cap(tmp_path, limit):
    words, command, files = COMMAND_EXCESSES[limit]
    done = run_capped({"fight.yaml": PAIR, **files}, tmp_path, command.split())
    assert done.returncode == 2, done.stderr
    assert words in done.stderr


def test_an_extended_test_is_given_up_at_its_limit_of_rolls(tmp_path):
    script = "script: [{who: ann, do: test, skill: a, tn: 1000/round, dice: {actor: {successes: 0}}}]"
    done = run_capped("fighters: {ann: {skills: {a: 1}}}\n" + script, tmp_path)
    assert done.stdout.count("Progress: 0 of 1000") == limits.TEST_ROLLS - 1
    assert "Failure: 0 of 1000" in done.stdout


def test_a_scenario_at_the_limits_loads():
    scenario = load(
        "map: {size: [200, 200]}\nmax_rounds: 10000\nfighters: {a: {count: 500}, b: {count: 500}}"
    )
    assert len({sheet.at for sheet in scenario.fighters}) == limits.FIGHTERS
