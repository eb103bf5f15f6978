"""The present position of a fight, as a new scenario."""

from collections.abc import Container, Iterable
from typing import Any

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet, StartingCondition
from fistful.sim.model.state import Affliction, Fighter, State, Status
from fistful.sim.rules.enlisting import current_sheet
from fistful.sim.rules.placement import nearest_free
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario import load, saved_state
from fistful.sim.scenario.document import document_of, yaml_text
from fistful.sim.util.words import count


def position_text(state: State, hidden: Container[str] = (), source: Scenario | None = None) -> str:
    """YAML that needs no other file, and goes on from this very moment.

    Its sheets show everyone where and as they are, for people to read and change. `state` has the rest.
    `source` is the scenario that was started, which has the scripts in full.
    """
    scenario = state.scenario
    present = evolve(scenario, fighters=tuple(_sheets(state, hidden)), board=state.board)
    document, live = document_of(present), state.copy()
    for fighter in live.fighters.values():
        fighter.sheet = evolve(fighter.sheet, hidden=fighter.name in hidden)
    if scenario.party in state.teams:
        document["party"] = scenario.party
    rest = saved_state.state_text(live, opening_state(load.load_document(document)))
    if source:
        _add_scripts(document, source.chain[state.stage], state.script_left)
    title = f"The position in round {state.round} of {scenario.name}."
    note = "Change anything but `state`. Without that, these fighters start a fresh fight."
    return yaml_text(document | {"state": rest}, title, note)


def _add_scripts(document: dict[str, Any], scenario: Scenario, left: int) -> None:
    """The steps that are left of this fight's script, and the scripts of the fights that follow."""
    if left:
        document["script"] = scenario.document["script"][-left:]
        document["after_script"] = scenario.document.get("after_script")
    if scenario.next and "next" in document:
        _add_scripts(document["next"], scenario.next, len(scenario.next.script))


def _sheets(state: State, hidden: Container[str]) -> Iterable[Sheet]:
    fighters = state.fighters.values()
    occupied = {cell for fighter in fighters if (cell := fighter.at or fighter.sheet.at)}
    held: set[tuple[Cell, str, int]] = set()
    sheets = {}
    # A file cannot start two of one size in a cell, as a grapple can leave them, or a body in a chasm.
    for fighter in sorted(fighters, key=lambda fighter: fighter.status is not Status.UP):
        sheet = _with_own(current_sheet(state.game, fighter), fighter, state.mechanics, set(state.fighters))
        arrives = sheet.arrives if fighter.status is Status.WAITING else 1
        cell = fighter.at or fighter.sheet.at
        assert cell
        if (cell, sheet.size, arrives) in held or not state.board.is_passable(cell):
            cell = nearest_free(state.board, cell, occupied) or nearest_free(state.board, cell, ()) or cell
            occupied.add(cell)
        while (cell, sheet.size, arrives) in held:  # on a full map, only latecomers may share a cell
            arrives += 1
        held.add((cell, sheet.size, arrives))
        sheet = evolve(sheet, team=fighter.team, control=fighter.control, hidden=fighter.name in hidden)
        sheets[fighter.name] = evolve(sheet, at=cell, arrives=arrives)
    return (sheets[name] for name in state.fighters)


def _with_own(sheet: Sheet, fighter: Fighter, defined: Definitions, present: set[str]) -> Sheet:
    """The sheet that starts with a fighter's conditions and own numbers as they stand."""

    def entry(each: Affliction) -> str | StartingCondition:
        lasts = count(each.left, each.clock.removesuffix("s")) if each.left else each.clock.value
        own_lasts = None if lasts == defined.conditions[each.name].lasts else lasts
        source = each.source if each.source in present - {fighter.name} else None
        lingering = StartingCondition(name=each.name, stacks=each.stacks, lasts=own_lasts, source=source)
        return each.name if lingering == StartingCondition(name=each.name) else lingering

    conditions = tuple(entry(each) for each in fighter.conditions if each.name in defined.conditions)
    numbers = {name: value for name, value in fighter.numbers if value != defined.numbers.get(name, value)}
    return evolve(sheet, conditions=conditions, numbers=numbers)
