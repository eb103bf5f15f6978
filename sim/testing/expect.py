"""A scenario's `expect:` block, checked against what really happens."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from fistful.sim.scenario.includes import joined
from fistful.sim.scenario.nodes import Report
from fistful.sim.scenario.text import read_text
from fistful.sim.testing.texts import format_field
from fistful.sim.util.errors import Problem

Miss = tuple[tuple[str, ...], str]
"""The keys under `expect` that lead to a wrong expectation, and what happened instead."""


def _wrong(keys: tuple[str, ...], wanted: Mapping[str, Any], found: Mapping[str, Any]) -> Iterator[Miss]:
    for name, value in wanted.items():
        if isinstance(value, Mapping):  # conditions or own numbers: those that are named, or none at all
            held = found.get(name, {})
            named = value or (dict.fromkeys(held, 0) if name == "conditions" else {})
            yield from _wrong((*keys, name), named, {each: held.get(each, 0) for each in named})
        elif found[name] != (list(value) if isinstance(value, tuple) else value):
            expected, got = format_field(name, value), format_field(name, found[name])
            yield (*keys, name), f"expected {'.'.join((*keys, name))} to be {expected}, but it is {got}"


def outcome_misses(expect: Mapping[str, Any], outcome: Mapping[str, Any]) -> Iterator[Miss]:
    plain = {name: value for name, value in expect.items() if name in outcome and name != "fighters"}
    yield from _wrong((), plain, outcome)
    for who, fields in expect.get("fighters", {}).items():
        if who in outcome["fighters"]:
            yield from _wrong(("fighters", who), fields, outcome["fighters"][who])
        else:
            yield ("fighters", who), f"{who} is not in the last fight that was played"


def located(file: Path, misses: list[Miss]) -> list[Problem]:
    """Each miss at its line. A loaded scenario keeps no lines, so the file is read again."""
    if not misses:
        return []
    tree = joined(read_text(file), file, Report())
    return [tree.at("expect", *keys).problem(message) for keys, message in misses]
