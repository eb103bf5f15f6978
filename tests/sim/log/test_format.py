"""The format is a promise: docs/logs.md states all of it, and logs that are already written stay good."""

import json
import re
from enum import Enum
from typing import get_args

import attrs
import pytest

from fistful.sim.engine.codec import spellings
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import commands_of, events_of
from fistful.sim.log.export.rolls import COLUMNS
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import Fighter
from fistful.sim.rules.registry import PACKAGES, game_named
from fistful.sim.scenario.load import load_scenario
from tests.formats.make import FOLDER, GAMES, SAMPLES, play
from tests.helpers import ROOT
from tests.sim.log.helpers import records

MANUAL = (ROOT / "docs" / "logs.md").read_text("utf-8")


def section(title):
    return re.search(rf"^#+ {title}\n(.*?)(?=^#)", MANUAL + "#", re.MULTILINE | re.DOTALL)[1]


def entries(*titles):
    """The text of each table row in these sections, by the name in its first cell."""
    return dict(
        row for title in titles for row in re.findall(r"(?m)^\| `(\w+)` \|(.*)$(?!\n\|-)", section(title))
    )


def inner_types(kind):
    yield kind
    for argument in get_args(kind):
        yield from inner_types(argument)


def assert_parts_documented(record):
    """Each word that a field can hold, and each key of a record within it, is somewhere on the page."""
    for field in spellings(record).values():
        for kind in inner_types(field.type):
            if isinstance(kind, type) and issubclass(kind, Enum):
                assert [member.value for member in kind if f"`{member.value}`" not in MANUAL] == []
            elif attrs.has(kind) and not issubclass(kind, Sheet | Fighter):
                assert [key for key in spellings(kind) if f"`{key}`" not in MANUAL] == []
                assert_parts_documented(kind)


@pytest.mark.parametrize("ruleset", PACKAGES)
@pytest.mark.parametrize(("noun", "kinds_of"), [("Commands", commands_of), ("Events", events_of)])
def test_every_command_and_event_is_documented_with_its_keys(ruleset, noun, kinds_of):
    game = game_named(ruleset)
    rows = entries(f"{noun} of every game", f"{noun} of {game.title}")
    rows |= entries("Events of mechanics") if noun == "Events" else {}
    assert sorted(rows) == sorted(kinds_of(game))
    for name, record in kinds_of(game).items():
        keys = re.findall(r"`(\w+)`", rows[name].split("|")[0])
        assert keys == list(spellings(record)), name
        assert_parts_documented(record)


@pytest.mark.parametrize("ruleset", PACKAGES)
def test_every_key_of_a_fighter_is_documented(ruleset):
    fighter = game_named(ruleset).fighter_type
    assert [key for key in spellings(fighter) if f"`{key}`" not in section("Fighters")] == []
    assert_parts_documented(fighter)


def test_the_first_line_and_the_csv_are_documented():
    assert list(entries("The first line")) == list(records(FOLDER / "66.jsonl")[0])
    assert [column for column in COLUMNS if f"`{column}`" not in section("Export")] == []


def test_the_lines_shown_in_the_manual_are_real():
    shown = [json.loads(line) for line in re.findall(r'(?m)^\{"(?:step|undo)".*', MANUAL)]
    assert shown
    assert [line for line in shown if line not in records(FOLDER / "fistfulla6.jsonl")] == []


@pytest.mark.parametrize(("game", "winner"), [("fistfulla6", "party"), ("66", "Zoë")])
def test_a_frozen_log_opens_and_verifies(game, winner):
    log = read_log(FOLDER / f"{game}.jsonl")
    assert (log.outcome().winner, log.warnings, verify(log)) == (winner, (), None)


@pytest.mark.parametrize("game", SAMPLES[2:])
def test_a_frozen_log_with_mechanics_opens_and_verifies(game):
    log = read_log(FOLDER / f"{game}.jsonl")
    assert (log.warnings, verify(log)) == ((), None)


@pytest.mark.parametrize("game", SAMPLES)
def test_a_frozen_scenario_gives_the_bytes_of_its_frozen_log(tmp_path, game):
    play(game, path := tmp_path / "again.jsonl")
    caught = re.compile(rb',\{"event":"caught","who":[^}]*\}')  # the earlier samples have none
    again, frozen = (caught.sub(b"", file.read_bytes()) for file in (path, FOLDER / f"{game}.jsonl"))
    assert again.splitlines() == frozen.splitlines()


def test_a_frozen_position_goes_on_where_it_was_saved():
    state = Fight(load_scenario(FOLDER / "position.yaml"), 1).state
    mage, orc = state.fighters["mage"], state.fighters["orc"]
    assert (state.round, state.active, list(state.fighters)) == (2, "orc", ["mage", "orc", "hound-1"])
    assert (mage.used[0][:2], orc.hp_left, orc.conditions[0].name) == (("nova", 1), 10, "dazed")
    assert state.fighters["hound-1"].summoner == "mage"


def test_the_frozen_logs_hold_every_kind_of_event():
    lines = [line for file in FOLDER.glob("*.jsonl") for line in records(file)]
    held = {event["event"] for line in lines for event in line.get("events", ())}
    assert held == {kind for game in GAMES for kind in events_of(game_named(game))}
