"""What a snapshot holds besides a story: an outcome in its fixed names, or exact odds."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve

from fistful.sim.engine.staging import staged_attack_odds
from fistful.sim.grid import label
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.enlisting import attack_options
from fistful.sim.rules.stages import opening_state
from fistful.sim.story.report import columns
from fistful.sim.util.errors import FistfulError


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
    groups: list[tuple[object, list[Fighter]]] = []
    for fighter in state.fighters.values():
        sheet = evolve(fighter.sheet, name="", at=None)
        group = next((members for known, members in groups if known == sheet), None)
        if group is None:
            groups.append((sheet, [fighter]))
        else:
            group.append(fighter)
    return [members for _, members in groups]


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
        state = opening_state(fight)
        groups = _alike(state)
        lines += ["", f"{fight.name}: exact odds of one attack"]
        for attackers in groups:
            for targets in groups:
                if attackers[0].team != targets[0].team:
                    sides = (", ".join(fighter.name for fighter in side) for side in (attackers, targets))
                    lines += ["", " against ".join(sides)]
                    lines += [f"  {row}" for row in columns(_attack_rows(state, attackers[0], targets[0]))]
    return "\n".join(lines[1:])
