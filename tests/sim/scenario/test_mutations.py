"""However a scenario is damaged, it plays or is refused with a place and a reason."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.layout import layout_of, sheet_of
from fistful.sim.scenario.load import load_document, load_scenario
from fistful.sim.scenario.validate import validate_text
from fistful.sim.util.errors import FistfulError, InputError
from fistful.sim.util.words import printable
from tests.sim.scenario.helpers import BRIDGE, load

pytestmark = pytest.mark.slow

EVERYTHING = (
    BRIDGE
    + """\
spells: {spark: {mp: 1, damage: 2, range: 9}, mend: {mp: 1, heal: 2, range: 1}}
seeds: 1..3
victory: {town: {survive: 3, reach: "H1:J1", down: bandit-1}}
script:
  - {who: knight, do: move, to: D2}
  - {who: knight, do: attack, target: bandit-1, defence: dodge, dice: {actor: {successes: 3}}}
camp: 1 hour
expect: {winner: town, fighters: {knight: {at: A1}}, win_rate: {town: 10%..90%}}
next: {fighters: {mage: {spells: [spark, mend], arrives: 2, flees_at: 1, task: {tn: 4/round, at: B2}}}}
"""
)
SCRAPS = [
    *"\n\t :-[]{},#&*!|>'\"%@?~\\\x00\x1b\u2028李",
    *(
        "<<: ",
        "&a ",
        "*a",
        "!!map ",
        "---\n",
        "\n  ",
        "0",
        "-1",
        "1e9",
        "null",
        "[]",
        "{}",
        "A1:B2",
        "..",
        '"\\U',
    ),
]
GAME = game_named("fistfulla6")
KEYS = [*layout_of(GAME).fields, *sheet_of(GAME).fields, "rows", "size", "do", "dice", "knight", ""]
VALUES = st.sampled_from(
    [
        *(
            None,
            True,
            0,
            1,
            2,
            3,
            7,
            -1,
            100,
            10**40,
            2.5,
            float("inf"),
            "",
            "x",
            "A1",
            "B2:A1",
            "1..2",
            "none",
        ),
        *("knight", "town", "bandit", "longsword", "large", "hex", "66", "rest", "\x1b", "#"),
        *(
            [],
            [None],
            [0, 0],
            [[]],
            ["A1", "B1"],
            {},
            {"": None},
            {"like": "knight"},
            {"fighters": {"x": None}},
        ),
    ]
)
QUICK = {"derandomize": True, "database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}


@cache
def documents():
    originals = [load(EVERYTHING), *map(load_scenario, bundled_scenarios())]
    return [json.dumps(scenario.document) for scenario in originals]


def slots(data):
    """Every container in the data, with each of its keys."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from slots(value)


def shortened(scenario):
    return scenario and evolve(
        scenario, max_rounds=min(scenario.max_rounds, 2), next=shortened(scenario.next)
    )


def play(scenario):
    assert load_document(json.loads(json.dumps(scenario.document))) == scenario
    with suppress(FistfulError):
        play_out(Fight(shortened(scenario), 1))


def assert_clear(problems):
    for problem in problems:
        assert problem.file
        assert problem.message == printable(problem.message) != ""


@settings(max_examples=80, **QUICK)
@given(st.randoms(use_true_random=True), st.lists(st.sampled_from(SCRAPS), min_size=1, max_size=2))
def test_damaged_text(random, scraps):
    text = EVERYTHING
    for scrap in scraps:
        start = random.randrange(len(text))
        text = text[:start] + scrap + text[start + random.choice((0, 0, 1, 3, 20)) :]
    found = validate_text(text, Path("fight.yaml"))
    assert_clear(found.problems)
    assert all(problem.line for problem in found.problems)
    if found.scenario:
        play(found.scenario)


@settings(max_examples=100, **QUICK)
@given(st.randoms(use_true_random=True), st.lists(VALUES, min_size=1, max_size=2))
def test_damaged_values(random, values):
    document = json.loads(random.choice([documents()[0], random.choice(documents())]))
    for value in json.loads(json.dumps(values)):
        container, key = random.choice(list(slots(document)))
        change = random.choice(("replace", "replace", "remove", "add"))
        if change == "remove":
            del container[key]
        else:
            container[random.choice(KEYS) if change == "add" and isinstance(container, dict) else key] = value
    try:
        scenario = load_document(document, file="fight.jsonl")
    except InputError as error:
        assert_clear(error.problems)
    else:
        play(scenario)


@settings(max_examples=100, **QUICK)
@given(
    st.sampled_from(["", "fighters.knight.", "next.", "script.1."]),
    st.lists(st.sampled_from(KEYS), max_size=2),
    VALUES,
)
def test_any_override(start, keys, value):
    try:
        scenario = load_document(
            json.loads(documents()[0]), [f"{start}{'.'.join(keys)}={json.dumps(value)}"], file="fight"
        )
    except InputError as error:
        assert_clear(error.problems)
    else:
        play(scenario)
