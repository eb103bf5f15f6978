"""A scenario written out: as the keys of a file again, and as text that the loader reads back the same."""

import json
import re
from collections.abc import Iterable
from io import StringIO
from itertools import chain
from typing import Any

from attrs import evolve
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from fistful.sim.grid import Grid
from fistful.sim.mechanics import in_play, vocabulary
from fistful.sim.mechanics.definition_set import SECTIONS, Definitions
from fistful.sim.mechanics.definitions import WEAPON
from fistful.sim.mechanics.game_names import SITUATION
from fistful.sim.mechanics.sheet_names import SUMS, formulas_of, with_formula_values
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.scenario import bundled, games, layout, mechanics
from fistful.sim.scenario.shapes import plain, plain_keys
from fistful.sim.util.durations import format_duration
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold


def document_of(scenario: Scenario) -> dict[str, Any]:
    """Keys that load as this scenario with no other file, but without its script."""
    return _fight(scenario, None, set(), set()) | own_game(scenario.game)


def own_game(game: Game) -> dict[str, Any]:
    """The key `game`, unless the name of a bundled one says as much."""
    is_bundled = game.name in bundled.bundled_games() and game is games.game_named(game.name)
    return {} if is_bundled else {"game": json.loads(game.text)}


def _fight(scenario: Scenario, earlier: Scenario | None, teams: set[str], names: set[str]) -> dict[str, Any]:
    """`teams` and `names` gather those of the run so far, which are all that an objective may name."""
    returning = names & {sheet.name for sheet in scenario.fighters}
    teams.update(sheet.team for sheet in scenario.fighters)
    names.update(sheet.name for sheet in scenario.fighters)
    board, gear = scenario.board, _Gear(scenario)
    now = plain_keys(scenario.rules, defaults=True)
    before = plain_keys(earlier.rules if earlier else scenario.game.rules_type(), defaults=True)
    fighters = {sheet.name: gear.sheet(sheet, sheet.name in returning) for sheet in scenario.fighters}
    templates = {name: gear.sheet(sheet) for name, sheet in scenario.templates.items()}
    goals = [(team, goal) for team, goal in scenario.victory.items() if team in teams]
    victory = {team: goal if goal.down in names else evolve(goal, down=None) for team, goal in goals}
    data = {
        "fistful": layout.FORMAT,
        "name": scenario.name,
        "ruleset": scenario.ruleset,
        "max_rounds": scenario.max_rounds,
        "rules": {key: value for key, value in now.items() if value != before[key]},
        "map": {"grid": board.grid, "rows": "\n".join(drawn_rows(board.rows, board.grid)) + "\n"},
        **_anew(_definitions(scenario), _definitions(earlier) if earlier else {}),
        **gear.sections(),
        "templates": templates,
        "fighters": fighters,
        "victory": {team: plain_keys(goal) for team, goal in victory.items()},
    }
    if scenario.next and scenario.party in teams:
        data["party"] = scenario.party
        data["camp"] = scenario.camp and format_duration(scenario.camp)
        data["next"] = _fight(scenario.next, scenario, teams, names)
    return {key: value for key, value in data.items() if value}


def has_mechanics(scenario: Scenario) -> bool:
    """Whether it has anything that a formula may be part of."""
    gear = (item for items in scenario.library.values() for item in items.values())
    return mechanics.has_formulas(scenario.rules, gear) or scenario.mechanics != Definitions()


def _definitions(scenario: Scenario) -> dict[str, Any]:
    """The top-level keys that would make a fight's definitions again, given only its own sheets and gear."""
    own, game, names = scenario.mechanics, scenario.game, scenario.game.names
    if not has_mechanics(scenario):
        return {}
    conditions = {name: each for name, each in own.conditions.items() if name not in game.file.conditions}
    actions = {name: each for name, each in own.actions.items() if name not in game.file.actions}
    own = evolve(own, conditions=conditions, actions=actions)
    sheets = (*scenario.fighters, *scenario.templates.values())
    definitions = tuple(getattr(own, section) for section in SECTIONS)
    named = set(in_play.mentions((definitions, scenario.rules, scenario.library)))
    others = {*vocabulary.RESERVED, *names.attributes, *names.of_a_fighter, *names.tracks, *own.number_names}
    others |= {*SITUATION, *names.facts, *names.step_values, *chain(*names.words_of.values())} - own.shadows
    read = {name.removeprefix("skills.") for kind, name in named if kind == "names" and name not in others}
    read = {name for name in read if "." not in name}
    if "weapons" not in game.libraries:
        moves = {WEAPON, *(fold(item.name) for sheet in sheets for item in sheet.gear)}
        read |= {name for kind, name in named if kind == "weapons"} - moves
    listed = (*own.skills, *names.skills, *(name for each in sheets for name in each.skill_names))
    own = evolve(own, skills=(*own.skills, *sorted(read - set(map(fold, listed)))))
    return {key: plain(getattr(own, key)) for key in mechanics.KEYS}


def _anew(sections: dict[str, Any], inherited: dict[str, Any]) -> dict[str, Any]:
    """Without the definitions that come unchanged from the fight before."""
    for key in sections.keys() & inherited:
        if isinstance(old := inherited[key], dict):
            sections[key] = {name: each for name, each in sections[key].items() if old.get(name) != each}
    return sections


class _Gear:
    """Collects the records that sheets carry."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._records: dict[str, dict[str, Any]] = {section: {} for section in scenario.game.libraries}

    def sheet(self, sheet: Sheet, in_full: bool = False) -> dict[str, Any]:
        """`in_full` keeps the defaults, for a sheet that would otherwise inherit from an earlier fight."""
        carried: dict[str, Any] = {}
        for attribute, note in keys_of(type(sheet)).values():
            if note.refers and (value := getattr(sheet, attribute.name)):
                many = isinstance(value, tuple)
                kept = tuple(self._kept(record, note.refers) for record in (value if many else [value]))
                carried[attribute.name] = kept if many else kept[0]
        keys = plain_keys(evolve(sheet, **carried), defaults=in_full)
        rules = self._scenario.rules
        afresh = with_formula_values(sheet, rules, self._scenario.mechanics, self._scenario.game.names)
        for name in (name for name in formulas_of(rules) if name in SUMS):
            keys[name] = getattr(sheet, name)
            if name in sheet.by_formula and keys[name] == getattr(afresh, name) and not in_full:
                del keys[name]
        return keys

    def _kept(self, record: Any, section: str) -> Any:
        """Gear carried from an earlier fight may share its name with different gear in this one."""
        records, name, number = self._records[section], record.name, 1
        while records.setdefault(fold(record.name), record) != record:
            number += 1
            record = evolve(record, name=f"{name} {number}")
        return record

    def sections(self) -> dict[str, dict[str, Any]]:
        """A definition may name gear that nobody carries, so with mechanics all of it is kept."""
        for section, records in self._scenario.library.items() if has_mechanics(self._scenario) else ():
            for name, record in records.items():
                self._records[section].setdefault(fold(name), record)
        kept = self._records.items()
        return {section: {each.name: plain_keys(each) for each in gear.values()} for section, gear in kept}


_PLAIN = re.compile(r"\w(?:[\w .,'/+()-]*[\w.'+)])?")
"""Text that may go without quotes. The writer would leave them off more, which not every parser takes."""
_BLOCK = re.compile(r"(?: *\S(?:[\S ]*\S)?\n)+")
_FRAGILE = re.compile("[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]")
"""The loader would take these for spaces or line ends, or refuse them."""


def _escaped(text: str) -> str:
    return _FRAGILE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def json_text(data: Any) -> str:
    return _escaped(json.dumps(data, indent=2, ensure_ascii=False)) + "\n"


def in_quotes(text: str) -> str:
    """A string in the form that both YAML and JSON take."""
    return _escaped(json.dumps(text, ensure_ascii=False))


def yaml_text(data: dict[str, Any], *comments: str) -> str:
    yaml, stream = YAML(pure=True), StringIO()
    yaml.default_flow_style = None
    yaml.width = 1_000_000
    yaml.dump(_styled(data), stream)
    return _escaped("".join(f"# {comment}\n" for comment in comments) + stream.getvalue())


def _styled(data: Any, depth: int = 0) -> Any:
    """A copy, so that no value is written as an alias of another. A short record goes on one line."""
    if isinstance(data, dict):
        mapping = CommentedMap({_styled(str(key)): _styled(value, depth + 1) for key, value in data.items()})
        short = depth > 1 and len(repr(data)) < 120 and "\\n" not in repr(data)
        (mapping.fa.set_flow_style if short else mapping.fa.set_block_style)()
        return mapping
    if isinstance(data, list | tuple):
        return [_styled(item, depth + 1) for item in data]
    if isinstance(data, str):
        if _BLOCK.fullmatch(data) and not _FRAGILE.search(data):
            return LiteralScalarString(data)
        return str(data) if _PLAIN.fullmatch(data) else DoubleQuotedScalarString(data)
    return data


def drawn_rows(rows: Iterable[str], grid: Grid) -> list[str]:
    """Map rows as they are best typed: hexes are spaced out, and odd rows set half a cell to the right."""
    return [" " * (n % 2) + " ".join(row) for n, row in enumerate(rows)] if grid is Grid.HEX else list(rows)
