"""The format is a promise: docs/log-format.md states all of it, and logs already written stay good."""

import json
import re
from enum import Enum
from typing import get_args

import attrs
import pytest

from fistful.sim.engine.codec import spellings
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import commands_of, events_of
from fistful.sim.log.export import COLUMNS
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import Fighter
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.load import load_scenario
from tests.formats.make import FOLDER
from tests.helpers import ROOT
from tests.sim.log.helpers import records

MANUAL = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("logs.md", "log-format.md"))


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


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66", "push"])
@pytest.mark.parametrize(("noun", "kinds_of"), [("Commands", commands_of), ("Events", events_of)])
def test_every_command_and_event_is_documented_with_its_keys(ruleset, noun, kinds_of):
    game = game_named(ruleset)
    rows = entries(*(title for title in re.findall(r"(?m)^### (.*)", MANUAL) if title.startswith(noun)))
    assert rows.keys() == {name for each in bundled_games() for name in kinds_of(game_named(each))}
    for name, record in kinds_of(game).items():
        keys = re.findall(r"`(\w+)`", rows[name].split("|")[0])
        assert keys == list(spellings(record)), name
        assert_parts_documented(record)


def test_every_key_of_a_fighter_is_documented():
    assert [key for key in spellings(Fighter) if f"`{key}`" not in section("Fighters")] == []
    assert_parts_documented(Fighter)


def test_the_first_line_and_the_csv_are_documented():
    assert list(entries("The first line")) == list(records(FOLDER / "2/66.jsonl")[0])
    assert [column for column in COLUMNS if f"`{column}`" not in section("Export")] == []


def test_the_lines_shown_in_the_manual_are_real():
    shown = [json.loads(line) for line in re.findall(r'(?m)^\{"(?:step|undo)".*', MANUAL)]
    assert shown
    assert [line for line in shown if line not in records(FOLDER / "2/fistfulla6.jsonl")] == []


@pytest.mark.parametrize("path", sorted(FOLDER.glob("2/*.jsonl")), ids=lambda path: path.stem)
def test_a_frozen_log_opens_and_verifies(path):
    log = read_log(path)
    assert (log.warnings, verify(log)) == ((), None)


@pytest.mark.parametrize("format", "12")
@pytest.mark.parametrize(("game", "winner"), [("fistfulla6", "party"), ("66", "Zoë")])
def test_a_frozen_log_has_its_winner(format, game, winner):
    assert read_log(FOLDER / format / f"{game}.jsonl").outcome().winner == winner


def test_a_frozen_position_goes_on_where_it_was_saved():
    state = Fight(load_scenario(FOLDER / "position.yaml"), 1).state
    mage, orc = state.fighters["mage"], state.fighters["orc"]
    assert (state.round, state.active, list(state.fighters)) == (2, "orc", ["mage", "orc", "hound-1"])
    assert (mage.used[0][:2], orc.hp_left, orc.conditions[0].name) == (("nova", 1), 10, "dazed")
    assert state.fighters["hound-1"].summoner == "mage"


def test_the_frozen_logs_hold_every_kind_of_event():
    lines = [line for file in FOLDER.glob("2/*.jsonl") for line in records(file)]
    held = {event["event"] for line in lines for event in line.get("events", ())}
    assert held == {kind for game in bundled_games() for kind in events_of(game_named(game))}
