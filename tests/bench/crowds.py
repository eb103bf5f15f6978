"""How the bots' cost grows with the job: a round of a crowd at two sizes, and a whole fight in a maze.

python -m tests.bench.crowds
"""

from random import Random
from statistics import median
from time import process_time

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.load import load_document
from tests.bench.warrens import maze


def seconds(each_side, **keys):
    """To load the scenario and play it."""
    began = process_time()
    fighters = {team: {"team": team, "count": each_side} for team in ("red", "blue")}
    play_out(Fight(load_document({"fighters": fighters, **keys}), 1))
    return process_time() - began


if __name__ == "__main__":
    for grid in ("square", "hex"):
        field = {"max_rounds": 1, "map": {"grid": grid, "size": [200, 200]}}
        turns = [(seconds(100, **field), seconds(500, **field)) for _ in range(3)]
        few, many = map(median, zip(*turns, strict=True))
        ratio = median(many / few for few, many in turns)
        print(f"{grid}: a round of 100 a side: {few:.1f} s; of 500 a side: {many:.1f} s, {ratio:.1f} times")
    for loops in (0, 200):
        rows = "\n".join(maze(Random(1), 199, 199, loops))
        print(f"four a side in a 199 by 199 maze with {loops} loops: {seconds(4, map={'rows': rows}):.1f} s")
