"""The present position of a fight, as a new scenario."""

from collections.abc import Container, Iterable
from typing import Any

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.model.scenario import Objective, Scenario
from fistful.sim.model.sheet import BaseRules, BaseSheet
from fistful.sim.model.state import AnyState, Status
from fistful.sim.rules.game import AnyGame
from fistful.sim.rules.placement import nearest_free
from fistful.sim.rules.registry import game_named
from fistful.sim.scenario.layout import FORMAT
from fistful.sim.scenario.shapes import record_of
from fistful.sim.scenario.write import drawn_rows, yaml_text
from fistful.sim.util.durations import spell_duration
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold


def position_text(state: AnyState, hidden: Container[str] = ()) -> str:
    """YAML that needs no other file, and starts a new round with everyone where and as they are now."""
    game, scenario = game_named(state.scenario.ruleset), state.scenario
    past = max(0, state.round - 1)
    victory = {
        team: evolve(goal, survive=goal.survive and max(1, goal.survive - past))
        for team, goal in scenario.victory.items()
    }
    present = evolve(scenario, fighters=tuple(_sheets(state, game, past, hidden)), victory=victory)
    if not present.fighters:
        raise FistfulError("everyone has fled, so there is no position to save")
    return yaml_text(
        _fight(present, game, game.rules_type(), {}, set()),
        f"The position in round {state.round} of {scenario.name}.",
        "It starts a fresh round: turn order, holds and passing bonuses are not kept.",
    )


def _sheets(state: AnyState, game: AnyGame, past: int, hidden: Container[str]) -> Iterable[BaseSheet]:
    fighters = [fighter for fighter in state.fighters.values() if fighter.status is not Status.FLED]
    occupied = {fighter.at or fighter.sheet.at for fighter in fighters}
    held: set[tuple[Cell, str, int]] = set()
    sheets = {}
    # A file cannot start two of one size in a cell, as a grapple or a fall can leave them.
    for fighter in sorted(fighters, key=lambda fighter: fighter.status is not Status.UP):
        sheet = game.current_sheet(fighter)
        arrives = max(1, sheet.arrives - past) if fighter.status is Status.WAITING else 1
        cell = fighter.at or sheet.at
        if cell and (cell, sheet.size, arrives) in held:
            cell = nearest_free(state.board, cell, occupied)
            occupied.add(cell)
        if cell:
            held.add((cell, sheet.size, arrives))
            sheets[fighter.name] = evolve(
                sheet,
                name=fighter.name,
                team=fighter.team,
                control=fighter.control,
                at=cell,
                arrives=arrives,
                hidden=fighter.name in hidden,
                surprised=sheet.surprised and not past,
            )
    return (sheets[fighter.name] for fighter in fighters if fighter.name in sheets)


def _fight(
    scenario: Scenario, game: AnyGame, inherited: BaseRules, teams: dict[str, None], names: set[str]
) -> dict[str, Any]:
    """`teams` and `names` gather those of the run so far, which are all that an objective may name."""
    returning = names & {sheet.name for sheet in scenario.fighters}
    teams.update(dict.fromkeys(sheet.team for sheet in scenario.fighters))
    names.update(sheet.name for sheet in scenario.fighters)
    rules, board, gear = record_of(game.rules_type), scenario.board, _Gear(game)
    before = rules.write(inherited, defaults=True)
    fighters = {sheet.name: gear.sheet(sheet, sheet.name in returning) for sheet in scenario.fighters}
    templates = {name: gear.sheet(sheet) for name, sheet in scenario.templates.items()}
    data = {
        "fistful": FORMAT,
        "name": scenario.name,
        "ruleset": scenario.ruleset,
        "max_rounds": scenario.max_rounds,
        "rules": {
            k: value for k, value in rules.write(scenario.rules, defaults=True).items() if value != before[k]
        },
        "map": {
            "grid": board.grid,
            "rows": "".join(f"{row}\n" for row in drawn_rows(board.rows, board.grid)),
        },
        **gear.sections(),
        "templates": templates,
        "fighters": fighters,
        "victory": {
            team: record_of(Objective).write(goal if goal.down in names else evolve(goal, down=None))
            for team, goal in scenario.victory.items()
            if team in teams
        },
    }
    if scenario.next and scenario.party in teams:
        data["party"] = scenario.party
        data["camp"] = scenario.camp and spell_duration(scenario.camp)
        data["next"] = _fight(scenario.next, game, scenario.rules, teams, names)
    return {key: value for key, value in data.items() if value}


class _Gear:
    """Collects the records that sheets carry."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._records: dict[str, dict[str, Any]] = {section: {} for section in game.libraries}

    def sheet(self, sheet: BaseSheet, in_full: bool = False) -> dict[str, Any]:
        """`in_full` keeps the defaults, for a sheet that would otherwise inherit from an earlier fight."""
        carried: dict[str, Any] = {}
        for attribute, note in keys_of(type(sheet)).values():
            if note.refers and (value := getattr(sheet, attribute.name)):
                many = isinstance(value, tuple)
                kept = tuple(self._kept(record, note.refers) for record in (value if many else [value]))
                carried[attribute.name] = kept if many else kept[0]
        return record_of(type(sheet)).write(evolve(sheet, **carried), defaults=in_full)

    def _kept(self, record: Any, section: str) -> Any:
        """Gear carried from an earlier fight may share its name with different gear in this one."""
        records, name, number = self._records[section], record.name, 1
        while records.setdefault(fold(record.name), record) != record:
            number += 1
            record = evolve(record, name=f"{name} {number}")
        return record

    def sections(self) -> dict[str, dict[str, Any]]:
        return {
            section: {
                record.name: record_of(kind).write(record) for record in self._records[section].values()
            }
            for section, kind in self._game.libraries.items()
        }
