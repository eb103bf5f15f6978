"""The present position of a fight, as a new scenario."""

from collections.abc import Container, Iterable
from typing import Any

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.mechanics.book import Book
from fistful.sim.mechanics.sums import SUMS, formulas_of, reckoned
from fistful.sim.model.scenario import Objective, Scenario
from fistful.sim.model.sheet import BaseSheet, Lingering
from fistful.sim.model.state import Affliction, AnyState, BaseFighter, Status
from fistful.sim.rules.game import AnyGame
from fistful.sim.rules.placement import nearest_free
from fistful.sim.rules.registry import game_named
from fistful.sim.scenario.layout import FORMAT
from fistful.sim.scenario.mechanics import written
from fistful.sim.scenario.shapes import record_of
from fistful.sim.scenario.write import drawn_rows, yaml_text
from fistful.sim.util.durations import spell_duration
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import count, fold


def position_text(state: AnyState, hidden: Container[str] = ()) -> str:
    """YAML that needs no other file, and starts a new round with everyone where and as they are now."""
    game, scenario = game_named(state.scenario.ruleset), state.scenario
    past = max(0, state.round - 1)
    victory = {
        team: evolve(goal, survive=goal.survive and max(1, goal.survive - past))
        for team, goal in scenario.victory.items()
    }
    present = evolve(
        scenario, fighters=tuple(_sheets(state, game, past, hidden)), victory=victory, board=state.board
    )
    if not present.fighters:
        raise FistfulError("everyone has fled, so there is no position to save")
    return yaml_text(
        _fight(present, game, None, {}, set()),
        f"The position in round {state.round} of {scenario.name}.",
        "It starts a fresh round: turn order, holds and passing bonuses are not kept.",
        *["Uses and cooldowns start afresh, and `fight_start` comes again."] * bool(scenario.mechanics),
    )


def document_of(scenario: Scenario) -> dict[str, Any]:
    """Keys that load as this scenario with no other file, but without its script."""
    return _fight(scenario, game_named(scenario.ruleset), None, {}, set())


def _sheets(state: AnyState, game: AnyGame, past: int, hidden: Container[str]) -> Iterable[BaseSheet]:
    fighters = [fighter for fighter in state.fighters.values() if fighter.status is not Status.FLED]
    occupied = {fighter.at or fighter.sheet.at for fighter in fighters}
    held: set[tuple[Cell, str, int]] = set()
    sheets = {}
    # A file cannot start two of one size in a cell, as a grapple can leave them, or a body in a chasm.
    for fighter in sorted(fighters, key=lambda fighter: fighter.status is not Status.UP):
        sheet = game.current_sheet(fighter)
        if book := state.scenario.mechanics:
            sheet = _with_own(sheet, fighter, book, {each.name for each in fighters})
        arrives = max(1, sheet.arrives - past) if fighter.status is Status.WAITING else 1
        cell = fighter.at or sheet.at
        if cell and ((cell, sheet.size, arrives) in held or not state.board.is_passable(cell)):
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


def _with_own(sheet: BaseSheet, fighter: BaseFighter, book: Book, present: set[str]) -> BaseSheet:
    """The sheet that starts with a fighter's conditions and own numbers as they stand."""

    def entry(each: Affliction) -> str | Lingering:
        lasts = count(each.left, each.clock.removesuffix("s")) if each.left else each.clock.value
        lingering = Lingering(
            name=each.name,
            stacks=each.stacks,
            lasts=None if lasts == book.conditions[each.name].lasts else lasts,
            source=each.source if each.source in present - {fighter.name} else None,
        )
        return each.name if lingering == Lingering(name=each.name) else lingering

    return evolve(
        sheet,
        conditions=tuple(entry(each) for each in fighter.conditions if each.name in book.conditions),
        numbers={name: value for name, value in fighter.numbers if value != book.numbers.get(name, value)},
    )


def _fight(
    scenario: Scenario, game: AnyGame, earlier: Scenario | None, teams: dict[str, None], names: set[str]
) -> dict[str, Any]:
    """`teams` and `names` gather those of the run so far, which are all that an objective may name."""
    returning = names & {sheet.name for sheet in scenario.fighters}
    teams.update(dict.fromkeys(sheet.team for sheet in scenario.fighters))
    names.update(sheet.name for sheet in scenario.fighters)
    rules, board, gear = record_of(game.rules_type), scenario.board, _Gear(game, scenario)
    before = rules.write(earlier.rules if earlier else game.rules_type(), defaults=True)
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
        **_anew(written(scenario, game), written(earlier, game) if earlier else {}),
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
        data["next"] = _fight(scenario.next, game, scenario, teams, names)
    return {key: value for key, value in data.items() if value}


def _anew(sections: dict[str, Any], inherited: dict[str, Any]) -> dict[str, Any]:
    """Without the definitions that come unchanged from the fight before."""
    for key in sections.keys() & inherited:
        if isinstance(old := inherited[key], dict):
            sections[key] = {name: each for name, each in sections[key].items() if old.get(name) != each}
    return sections


class _Gear:
    """Collects the records that sheets carry."""

    def __init__(self, game: AnyGame, scenario: Scenario) -> None:
        self._game, self._scenario = game, scenario
        self._records: dict[str, dict[str, Any]] = {section: {} for section in game.libraries}

    def sheet(self, sheet: BaseSheet, in_full: bool = False) -> dict[str, Any]:
        """`in_full` keeps the defaults, for a sheet that would otherwise inherit from an earlier fight."""
        carried: dict[str, Any] = {}
        for attribute, note in keys_of(type(sheet)).values():
            if note.refers and (value := getattr(sheet, attribute.name)):
                many = isinstance(value, tuple)
                kept = tuple(self._kept(record, note.refers) for record in (value if many else [value]))
                carried[attribute.name] = kept if many else kept[0]
        keys = record_of(type(sheet)).write(evolve(sheet, **carried), defaults=in_full)
        rules, book = self._scenario.rules, self._scenario.mechanics
        afresh = reckoned(sheet, rules, book)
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
        for section, records in self._scenario.library.items() if self._scenario.mechanics else ():
            for name, record in records.items():
                self._records[section].setdefault(fold(name), record)
        return {
            section: {
                record.name: record_of(kind).write(record) for record in self._records[section].values()
            }
            for section, kind in self._game.libraries.items()
        }
