"""The CPU time of previews in each bundled scenario, from cold: `python -m tests.bench.previews`."""

import gc
import time
from statistics import median

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.choices import forms
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import refusal
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.story.previews import preview

STEPS, ALLOWED = 150, 0.05


def costs(path):
    """Bots decide in a second copy of the fight, so that their work warms none of the scenario's caches."""
    seen, played = (Fight(load_scenario(path, ["tactic=simple", "script=[]"]), 1) for _ in range(2))
    for _ in range(STEPS):
        for form in forms(seen.state):
            start = time.process_time()
            if not refusal(seen.state, form.command) and preview(seen.state, form.command):
                yield time.process_time() - start
        if (command := choose(played.state)) is None:
            return
        seen.apply(command)
        played.apply(command)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # as the command does
    for name, path in bundled_scenarios().items():
        if times := list(costs(path)):
            late = sum(each > ALLOWED for each in times)
            spread = f"median {median(times) * 1e3:4.1f} ms, worst {max(times) * 1e3:4.0f}"
            print(f"{name:20} {spread}, {late} of {len(times)} late")
