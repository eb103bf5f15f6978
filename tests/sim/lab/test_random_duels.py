"""The exact duel under random mechanics, against a plain walk through every state."""

from collections import defaultdict
from random import Random

import pytest

from fistful.sim.bots.autoplay import choose
from fistful.sim.bots.simple import THRIFTY
from fistful.sim.engine.loop import decide, settle
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.duel_steps import NotExact
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.stages import opening_state
from fistful.sim.util import limits
from tests.helpers import scenario
from tests.sim.lab.test_duel import exactly
from tests.sim.random_mechanics import designed_document

pytestmark = pytest.mark.slow

UNCOUNTED = ("push", "place", "summon", "terrain", "flee")
STRANGERS = ("fighters", "map", "victory", "next", "party", "script")


def tamed(value, wounds):
    """With no effect that a duel refuses. Without `wounds`, nothing reads them or heals them either."""
    if isinstance(value, list):
        return [tamed(item, wounds) for item in value]
    if isinstance(value, dict):
        if any(verb in value for verb in (*UNCOUNTED, *["heal"] * (not wounds))):
            return {"damage": 1}
        return {key: tamed(item, wounds) for key, item in value.items()}
    return (
        value.replace("hp_left", "hp").replace("tier", "ap")
        if isinstance(value, str) and not wounds
        else value
    )


def designed_duel(seed, ruleset):
    document = designed_document(Random(seed), ruleset)
    own = {section: tamed(document.get(section, {}), seed % 3 == 0) for section in ("traits", "conditions")}
    plain = {"tactic": "simple", "hp": 5, "arrives": 1, "flees_at": None}
    ann, bor = (
        {**sheet, **plain, "wounds": 0 if ruleset == "66" else {}}
        for sheet in list(document["fighters"].values())[:2]
    )
    ann.pop("count", 0), bor.pop("count", 0)
    pair = {"ann": ann | {"team": "red", "at": "A1"}, "bor": bor | {"team": "blue", "at": "B1"}}
    rest = {key: value for key, value in document.items() if key not in STRANGERS}
    return scenario(rest | own | {"fighters": pair, "max_rounds": 2})


def by_every_state(duel):
    def run(play):
        play.orders = [(("ann", "bor"), 1.0)]
        if play.state.round:
            decide(play, choose(play.state))
        settle(play)

    going, results = [(opening_state(duel), 1.0)], defaultdict(float)
    while going:
        merged = {}
        for state, weight in going:
            for chance, after, _ in outcomes(state, run, policy=THRIFTY):
                if after.ended:
                    results[after.winner] += weight * chance
                else:
                    key = after.round, after.key()
                    merged[key] = after, merged.get(key, (None, 0.0))[1] + weight * chance
        going = list(merged.values())
    return {side: results[side] for side in ("red", "blue", None)}


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
def test_most_duels_are_solved_and_agree_with_every_state(ruleset, monkeypatch):
    monkeypatch.setattr(limits, "DUEL_WAYS", 600)
    solved = 0
    for seed in range(30):
        duel = designed_duel(seed, ruleset)
        try:
            found = solve_duel(duel, "ann")
        except NotExact as error:
            assert "too many ways" in error.why or "must move" in error.why
            continue
        solved += 1
        assert {**found.win, None: found.draw} == exactly(by_every_state(duel)), seed
    assert solved > 15
