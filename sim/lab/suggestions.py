"""Things worth varying in a scenario, for someone who does not yet know the paths."""

import json
import re
from collections.abc import Iterator
from enum import Enum
from typing import Any

from fistful.sim.lab import measures, tweaks
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.variations import Axis
from fistful.sim.mechanics import definition_set, in_play
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet, Tactic
from fistful.sim.scenario.measures import measure_name
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import match

Suggestion = tuple[Axis, str]
"""Some values to try, and the present one."""


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    text = str(value) if isinstance(value, str) else json.dumps(value)
    return text if text.replace("_", "").replace("-", "").replace(" ", "").isalnum() else json.dumps(value)


def _idea(path: str, values: Any, now: Any) -> Suggestion:
    return Axis(path, tuple(map(_written, values))), _written(now)


def _around(now: int, low: int, high: int) -> range:
    return range(max(low, now - 2), min(high, now + 2) + 1)


def _rules(scenario: Scenario) -> Iterator[Suggestion]:
    for key, (attribute, note) in keys_of(type(scenario.rules)).items():
        now = getattr(scenario.rules, attribute.name)
        if isinstance(now, bool | Enum):
            yield _idea(f"rules.{key}", (False, True) if isinstance(now, bool) else type(now), now)
        elif isinstance(now, int):
            yield _idea(f"rules.{key}", _around(now, note.low, note.high), now)


def _fighter(scenario: Scenario, path: str, sheet: Sheet) -> Iterator[Suggestion]:
    shared = {key: note.refers for key, (_, note) in keys_of(type(sheet)).items() if note.refers}
    for key, section in shared.items():
        held, names = getattr(sheet, key), list(scenario.library.get(section, ()))
        if not isinstance(held, tuple) and names:
            yield _idea(f"{path}.{key}", [None, *names], held and held.name)
        elif len(names) > 1 and held:
            yield _idea(f"{path}.{key}", ([name] for name in names), [item.name for item in held])
    for point in tweaks.points_of(scenario.game, sheet):
        if point.path[0] not in shared:
            now = tweaks.number_at(sheet, point)
            values = _around(now, min(now, 1), max(6, now + 2 * (now > 6)))
            yield _idea(".".join((path, *point.path)), values, now)
    yield _idea(f"{path}.tactic", Tactic, sheet.tactic)


def _amounts(path: str, value: Any) -> Iterator[Suggestion]:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _amounts(f"{path}.{key}", each)
    elif re.fullmatch(r"-?[0-9]{1,2}", str(value)):
        now = int(value)
        yield _idea(path, range(now - 2 if now < 0 else max(min(now, 1), now - 2), now + 2), now)


def _mechanics(scenario: Scenario) -> Iterator[Suggestion]:
    """The plain numbers in the definitions that are in play, and each trait as a rule for everyone."""
    defined, usual = scenario.mechanics, list(scenario.rules.traits)
    found = in_play.reach(scenario)
    for section in definition_set.SECTIONS:
        for name, definition in getattr(defined, section).items():
            if definition in (*found.traits, *found.actions):
                yield from _amounts(f"{section}.{name}", scenario.document[section][name])
    for name in defined.traits:
        other = [each for each in usual if each != name] if name in usual else [*usual, name]
        yield _idea("rules.traits", (usual, other), usual)


def suggestions(scenario: Scenario) -> list[Suggestion]:
    """Each entry under `fighters`, the designer's own definitions, and then the house rules."""
    sheets = {sheet.name: sheet for sheet in scenario.fighters}
    found: list[Suggestion] = []
    for entry in scenario.document["fighters"]:
        name, size = match(entry, sheets), sum(each.rpartition("-")[0] == entry for each in sheets)
        if name is None and size:
            found.append(_idea(f"fighters.{entry}.count", _around(size, 1, size + 2), size))
        if sheet := sheets.get(name or f"{entry}-1"):
            found += _fighter(scenario, f"fighters.{entry}", sheet)
    return [*found, *_mechanics(scenario), *_rules(scenario)]


def measures_to_try(setup: Setup) -> list[str]:
    fight = setup.scenario
    party = (measure_name(sheet.name) for sheet in fight.fighters if sheet.team == fight.party)
    each = (f"{name}.{what}" for name in party if name.isidentifier() for what in ("dead", "hp_left"))
    return ["win", "deaths >= 1", "win and deaths == 0", *measures.COSTS, "rounds", "draw", *each]
