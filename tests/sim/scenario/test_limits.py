import sys

import pytest

from sim import limits
from tests.sim.scenario.helpers import load

if sys.platform != "linux":
    pytest.skip("only Linux enforces a cap on memory", allow_module_level=True)

from tests.sim.scenario.excesses import EXCESSES, run_capped


@pytest.mark.parametrize("limit", EXCESSES)
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, limit):
    words, files = EXCESSES[limit]
    done = run_capped(files, tmp_path)
    assert done.returncode == 2, done.stderr
    assert words in done.stderr
    assert ".yaml:" in done.stderr


def test_a_scenario_at_the_limits_loads():
    scenario = load(
        "map: {size: [200, 200]}\nmax_rounds: 10000\nfighters: {a: {count: 500}, b: {count: 500}}"
    )
    assert len({sheet.at for sheet in scenario.fighters}) == limits.FIGHTERS
