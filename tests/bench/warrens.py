"""Generated mazes and tunnels, and a search of them for fights in which bots stall.

python -m tests.bench.warrens [FIGHTS] [TACTIC]
"""

import sys
from random import Random

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.state import Ending
from fistful.sim.scenario.load import load_document
from tests.bench.fixtures import GEAR

QUIET = 30
"""A fight has stalled if it reaches the round limit with no die rolled in this many rounds."""


def maze(rng, width, height, loops=0):
    """Passages a cell wide between the cells of even column and row, with `loops` more walls opened."""
    rows = [["#"] * width for _ in range(height)]
    rows[0][0], trail = ".", [(0, 0)]
    while trail:
        x, y = trail[-1]
        ways = [(x + across, y + down) for across, down in ((2, 0), (-2, 0), (0, 2), (0, -2))]
        ways = [(a, b) for a, b in ways if 0 <= a < width and 0 <= b < height and rows[b][a] == "#"]
        if ways:
            a, b = rng.choice(ways)
            rows[b][a] = rows[(b + y) // 2][(a + x) // 2] = "."
            trail.append((a, b))
        else:
            trail.pop()
    between = [(x, y) for y in range(height) for x in range(width) if (x + y) % 2 and rows[y][x] == "#"]
    for x, y in rng.sample(between, min(loops, len(between))):
        rows[y][x] = "."
    return ["".join(row) for row in rows]


def warren(seed, tactic):
    """A few fighters, some of them spent and some on guard, in a tunnel, a ring or a small maze."""
    rng = Random(seed)
    width = rng.randrange(7, 20, 2)
    ring = ["." * width, "." + "#" * (width - 2) + ".", "." * width]
    rows = rng.choice([["." * width], ring, maze(rng, width, 7), maze(rng, width, 7, loops=4)])
    cells = [[x, y] for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "."]
    rng.shuffle(cells)
    fighters = {}
    for team in ("red", "blue"):
        for number in range(rng.randint(1, 3)):
            weapon = rng.choice(["sword", "sword", "spear", "bow"])
            sheet = {"team": team, "at": cells.pop(), "tactic": tactic, "hp": 8, "mp": 0, "weapons": [weapon]}
            if team == "red" and not number:
                sheet |= {"hp": 20, "skills": {GEAR["weapons"][weapon]["skill"]: 5}}
            elif rng.random() < 0.5:
                sheet["wounds"] = {"lethal": 7}
            elif team == "blue" and rng.random() < 0.5:
                sheet["tactic"] = "hold"
            fighters[f"{team}-{number}"] = sheet | {"speed": rng.randint(2, 6)}
    victory = {"red": {"reach": [cells.pop()]}} if rng.random() < 0.4 else {}
    grid = rng.choice(["square", "square", "hex"])
    document = {"map": {"grid": grid, "rows": "\n".join(rows)}, "fighters": fighters, "victory": victory}
    return {**GEAR, **document}


def stalled(fight):
    """Whether it ran out of rounds with nothing rolled for a long time, while someone could fight."""
    quiet = 0
    for event in (event for step in fight.steps for event in step.events):
        quiet = 0 if event.kind == "rolled" else quiet + (event.kind == "round_started")
    able = (f.tier < 2 and f.sheet.tactic != "hold" for f in fight.state.standing())
    return fight.state.ended is Ending.ROUND_LIMIT and quiet >= QUIET and any(able)


def main(fights, tactics):
    for tactic in tactics:
        played = (play_out(Fight(load_document(warren(seed, tactic)), seed)) for seed in range(fights))
        stalls = [seed for seed, fight in enumerate(played) if stalled(fight)]
        print(f"{tactic}: {len(stalls)} of {fights} stall", *stalls[:20])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500, sys.argv[2:] or ["smart", "expert", "planner"])
