"""More is never worse: what one more point, weapon or action does to a side's wins, in each bundled game.

python -m tests.bench.more [MAPS] [SEEDS] [GAME...]

Planners play mirrored fights of three a side, and again on the same seeds with the west improved. A loss that
is beyond noise is marked, and is folly in the planner unless the rules cause it.
"""

import sys
from math import sqrt
from statistics import fmean, stdev

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.load import load_document
from fistful.sim.util.memo import seldom_sweeping
from tests.bench.mirrors import GAMES, three_a_side

BY_THE_RULES = {("volley", "aim"), ("volley", "save")}
"""These are faces to reach, so more is worse."""
OWN = {
    "conditions": {"braced": {"lasts": "1 round", "modify": {"damage_taken": -1}}},
    "actions": {
        "brace": {"target": "self", "effects": {"apply": "braced"}},
        "potion": {"target": "self", "uses": 1, "effects": {"heal": 2}},
    },
}


def improvements(game):
    def raised(section, name):
        return lambda was, arms: (was | {section: was[section] | {name: was[section][name] + 1}}, arms)

    attributes, skills, _ = GAMES[game]
    yield from ((name, raised("attributes", name)) for name in attributes)
    yield from ((name, raised("skills", name)) for name in skills)
    yield "initiative", lambda sheet, arms: (sheet | {"initiative": 50}, arms)
    yield "speed", lambda sheet, arms: (sheet | {"speed": sheet["speed"] + 1}, arms)
    yield "a weapon", lambda sheet, arms: (sheet, [*arms, "blade" if "bow" in arms else "bow"])
    for action in OWN["actions"]:
        yield action, lambda sheet, arms, action=action: (sheet | {"actions": [action]}, arms)


def scores(game, maps, seeds, *improve):
    """The west's result in each fight. A draw counts half."""
    for number in range(1000, 1000 + maps):
        scenario = load_document(three_a_side(game, number, "planner", "planner", *improve) | OWN)
        for seed in range(seeds):
            winner = play_out(Fight(scenario, 1000 * number + seed), hurry=True).state.winner
            yield 0.5 if winner is None else float(winner == "west")


def main(maps=10, seeds=20, *games):
    losses = 0
    for game in games or GAMES:
        before = list(scores(game, int(maps), int(seeds)))
        print(f"{game}: the west wins {fmean(before):.0%} of {len(before)}")
        for name, improve in improvements(game):
            after = scores(game, int(maps), int(seeds), improve)
            changes = [now - was for was, now in zip(before, after, strict=True)]
            gain, noise = fmean(changes), 1.96 * stdev(changes) / sqrt(len(changes))
            is_folly = gain + noise < 0 and (game, name) not in BY_THE_RULES
            losses += is_folly
            print(f"  {name}: {gain:+.0%} ± {noise:.0%}{'  WORSE' * is_folly}", flush=True)
    return losses


if __name__ == "__main__":
    with seldom_sweeping():
        sys.exit(bool(main(*sys.argv[1:])))
