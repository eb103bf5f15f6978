"""The cost of a cursor move on a small map and on a large, crowded one: `python -m tests.bench.cursor`."""

import asyncio
import time
from itertools import cycle, islice
from statistics import median

from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.load import load_document
from fistful.tui.app import FistfulApp
from fistful.tui.session import Session

MOVES, ROUNDS, ALLOWED = 200, 1, 2.0


def session(grid, width, height, a_side):
    """Two ranks of people's fighters on broken ground. The first to act stands at C4."""
    rows = "\n".join(
        "".join("~+#....."[(x * x + 3 * y) % 8] if x > 7 else "." for x in range(width))
        for y in range(height)
    )
    fighters = {
        "first": {"team": "red", "control": "human", "at": "C4", "attributes": {"reflexes": 20}},
        "red": {"team": "red", "control": "human", "count": a_side - 1, "at": "A1:B8"},
        "blue": {"team": "blue", "control": "human", "count": a_side, "at": "F1:H8"},
    }
    return Session(Fight(load_document({"map": {"grid": grid, "rows": rows}, "fighters": fighters}), 1))


async def cost(played, size, route):
    """CPU seconds for each move, from the key's action to the text for the terminal."""
    app = FistfulApp(lambda app: app.open_play(played))
    app.outlined = False
    # A headless app skips the last step, of turning what changed into escape codes.
    app._display = lambda _, update: update is not None and update.render_segments(app.console)
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        view, times = app.screen.panels.map, []
        for _ in range(ROUNDS):
            start = time.process_time()
            for step in islice(cycle(route), MOVES):
                view.action_step(*step)
                await asyncio.sleep(1 / 50)  # long enough for a frame to be drawn
            times.append((time.process_time() - start) / MOVES)
    return median(times)


def lap(across, down):
    return [(1, 0)] * across + [(0, 1)] * down + [(-1, 0)] * across + [(0, -1)] * down


async def main():
    worst = 0
    print("grid    window   12x8, 2 fighters   60x60, 40 fighters   the same, scrolling")
    for grid in ("square", "hex"):
        for size in ((80, 24), (140, 45)):
            small = await cost(session(grid, 12, 8, 1), size, lap(7, 3))
            large = await cost(session(grid, 60, 60, 20), size, lap(7, 3))
            far = await cost(session(grid, 60, 60, 20), size, lap(50, 50))
            worst = max(worst, large / small, far / small)
            costs = (f"{each * 1000:6.1f} ms ({each / small:.2f}x)" for each in (small, large, far))
            print(f"{grid:7} {size[0]:3}x{size[1]}  " + "    ".join(costs), flush=True)
    print(f"worst: {worst:.2f}x, against {ALLOWED}x allowed")
    return worst <= ALLOWED


if __name__ == "__main__":
    raise SystemExit(0 if asyncio.run(main()) else 1)
