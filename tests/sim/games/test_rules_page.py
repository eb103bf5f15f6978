"""docs/rules.md says what the code does."""

import re
import shlex

import pytest

from fistful.sim.scenario.games import game_named
from fistful.sim.util.keys import dials_of
from tests.helpers import ROOT, run_cli
from tests.test_docs import blocks

PAGE = ROOT / "docs" / "rules.md"
EXAMPLES = [
    example.splitlines()
    for language, _, text in blocks(PAGE)
    if language == "console"
    for example in text.split("$ fistful ")[1:]
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example[0])
def test_a_worked_example_prints_the_lines_shown_in_that_order(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _, title, text in blocks(PAGE):
        if title:
            (tmp_path / title).write_text(text, "utf-8")
    command, *shown = map(str.strip, example)
    printed = map(str.strip, run_cli(*shlex.split(command)).stdout.splitlines())
    assert shown and [line for line in shown if line not in printed] == []


def test_every_house_rule_is_listed_with_its_game_its_default_and_its_values():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (\w+) \| `(\w+)` \| (.*)", PAGE.read_text("utf-8"))
    for game in map(game_named, ("fistfulla6", "66")):
        listed = {name: (default, rest) for name, of, default, rest in rows if of in (game.title, "both")}
        keys = dials_of(game.rules_type)
        assert set(listed) == set(keys)
        for name, (attribute, note) in keys.items():
            default, rest = listed[name]
            assert default == ("null" if attribute.default is None else str(attribute.default).lower())
            others = {*getattr(type(attribute.default), "__members__", {}).values(), *note.words} - {default}
            assert all(f"`{value}`" in rest for value in others)
