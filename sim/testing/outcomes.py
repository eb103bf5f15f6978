"""What a test takes from a scenario: its seeds, its outcome and exact odds as text, and its `expect:`."""

import json
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

from attrs import evolve

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.grid import label
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules import stages
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.story.report import columns
from fistful.sim.util.errors import FistfulError


def seeds_of(scenario: Scenario) -> tuple[int, ...]:
    """The seeds that a scenario is tested over. A test never takes a fresh one."""
    return scenario.seeds or (seed_of(scenario),)


def seed_of(scenario: Scenario) -> int:
    return 1 if scenario.seed is None else scenario.seed


def format_field(name: str, value: Any) -> str:
    """A value of an outcome as `expect:` would give it."""
    if name == "at" and value:
        return label((value[0], value[1]))
    return value if isinstance(value, str) else json.dumps(value)


def outcome_text(outcome: Mapping[str, Any]) -> str:
    lines = [f"{name}: {format_field(name, value)}" for name, value in outcome.items() if name != "fighters"]
    lines.append("fighters:")
    for who, fields in outcome["fighters"].items():
        pairs = (f"{name}: {format_field(name, value)}" for name, value in fields.items())
        lines.append(f"  {who}: {{{', '.join(pairs)}}}")
    return "\n".join(lines)


def _alike(state: State) -> list[list[Fighter]]:
    """The fighters, with those whose sheets differ only in name and cell put together."""
    blanks = [evolve(fighter.sheet, name="", at=None) for fighter in state.fighters.values()]
    groups: dict[int, list[Fighter]] = {}
    for fighter, blank in zip(state.fighters.values(), blanks, strict=True):
        groups.setdefault(blanks.index(blank), []).append(fighter)
    return list(groups.values())


def _attack_rows(state: State, attacker: Fighter, target: Fighter) -> Iterator[tuple[str, ...]]:
    for name in (option.name for option in attack_options(state, attacker)):
        try:
            odds = staged_attack_odds(state, attacker.name, target.name, name)
        except FistfulError as error:
            yield name, str(error), "", ""
        else:
            yield name, f"hit {odds.hit:7.2%}", f"damage {odds.mean_damage:6.3f}", f"down {odds.down:7.2%}"


def odds_text(scenario: Scenario) -> str:
    """Each attack of each fighter on each enemy, in reach and in the open, for every fight of a run."""
    lines = []
    for fight in scenario.chain:
        state = stages.opening_state(fight)
        lines += ["", f"{fight.name}: exact odds of one attack"]
        for attackers, targets in permutations(_alike(state), 2):
            if attackers[0].team != targets[0].team:
                sides = (", ".join(fighter.name for fighter in side) for side in (attackers, targets))
                lines += ["", " against ".join(sides)]
                lines += [f"  {row}" for row in columns(_attack_rows(state, attackers[0], targets[0]))]
    return "\n".join(lines[1:])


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
