"""`run` and `show`."""

from contextlib import ExitStack
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import Any

import click

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.grid import Cell, label
from fistful.sim.model.scenario import AfterScript
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.enlisting import threatened_cells
from fistful.sim.rules.movement import destinations
from fistful.sim.rules.scope import turn_number
from fistful.sim.rules.stages import opening_state
from fistful.sim.story.report import fight_text, map_lines
from fistful.sim.story.sheets import explained, full_sheet, own_fields, sheet_fields
from fistful.sim.util.errors import InputError
from fistful.tui.cli.changes import changed_scenario
from fistful.tui.cli.options import force_option, json_option, log_option, seed_option, set_option
from fistful.tui.cli.output import print_json, say


@click.command("run")
@click.argument("scenario")
@seed_option
@log_option
@force_option
@set_option
@json_option
def run_command(
    scenario: str, seed: int | None, log: Path | None, force: bool, overrides: tuple[str, ...], as_json: bool
) -> None:
    """Let bots play a scenario, and print the story and outcome.

    SCENARIO is a file, or the name of a bundled one.
    """
    fight = Fight(changed_scenario(scenario, overrides), seed)
    with ExitStack() as stack:
        if log is not None:
            from fistful.sim.log.writer import record

            stack.enter_context(record(fight, log, force=force))
        play_out(fight, AfterScript.STOP)
    if as_json:
        print_json(fight.outcome.as_dict())
    else:
        say(fight_text(fight.scenario, fight.seed, fight.steps, fight.state))


def _cells(cells: set[Cell]) -> list[list[int]]:
    return [list(cell) for cell in sorted(cells)]


def _sheet_fields(state: State, fighter: Fighter) -> dict[str, Any]:
    threatened = threatened_cells(state, fighter) - {fighter.cell} if fighter.status is UP else ()
    return {
        "team": fighter.team,
        "at": fighter.at and list(fighter.at),
        **sheet_fields(state, fighter),
        **({} if state.mechanics.is_empty else own_fields(state, fighter)),
        "moves": _cells(set(destinations(state, fighter, turn_number(state, fighter, "speed")))),
        "threatens": _cells(set(threatened)),
    }


def _row(key: str, text: str, width: int) -> str:
    return fill(
        f"{key}: {text}" if key else f"  {text}", width, initial_indent="    ", subsequent_indent="      "
    )


def _sheet_lines(state: State, number: int, fighter: Fighter, width: int) -> list[str]:
    sheet = fighter.sheet
    player = f"{sheet.control} ({sheet.tactic})"
    place = f"at {label(fighter.at)}" if fighter.at else f"arrives in round {sheet.arrives}"
    lines = [
        "",
        f"{number}. {fighter.name}: team {fighter.team}, {place}, {sheet.size}, {player}",
    ]
    for section in full_sheet(state, fighter):
        lines.append(f"  {section.title}")
        lines += (_row(key, text, width) for key, text in section.rows)
    return lines


@click.command("show")
@click.argument("scenario")
@set_option
@json_option
def show_command(scenario: str, overrides: tuple[str, ...], as_json: bool) -> None:
    """Print a scenario's map and sheets, with derived numbers, or list a library."""
    try:
        loaded = changed_scenario(scenario, overrides)
    except InputError:
        from fistful.tui.cli.library import show_library

        if show_library(scenario, overrides, as_json):
            return
        raise
    state = opening_state(loaded)
    if as_json:
        print_json(
            {"fighters": {name: _sheet_fields(state, fighter) for name, fighter in state.fighters.items()}}
        )
        return
    game, width = state.game, get_terminal_size().columns - 1
    about = (loaded.description, game.file.notice if state.contested else "")
    lines = [
        f"{loaded.name} ({game.title}, {state.board.grid} grid)",
        *(fill(text, width) for text in about if text),
    ]
    lines += ["", *map_lines(state)]
    if grounds := [state.mechanics.by_mark[ground.mark] for ground in state.board.own_shown]:
        lines += ["", "Terrain", *(_row(each.name, explained(state, each), width) for each in grounds)]
    for number, fighter in enumerate(state.fighters.values(), 1):
        lines += _sheet_lines(state, number, fighter, width)
    say("\n".join(lines))
