"""`play`, `run` and `show`. Textual is imported only once the app is to open."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.grid import label
from fistful.sim.model.scenario import AfterScript, Scenario
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules import movement, scope, stages
from fistful.sim.rules.attack_options import threatened_cells
from fistful.sim.scenario import bundled, load
from fistful.sim.story import report, sheets
from fistful.sim.util.errors import FistfulError, InputError
from fistful.sim.util.words import count
from fistful.tui.cli.options import force_option, json_option, log_option, seed_option, set_option
from fistful.tui.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from fistful.sim.scenario.catalogue import Listing

_NAME_COLUMN = 20


def changed_scenario(source: str, overrides: tuple[str, ...]) -> Scenario:
    """With a warning for each `--set` that looks like a slip."""
    if not overrides:
        return load.load_scenario(source)
    from fistful.sim.lab.setup import Setup  # slow to import

    setup = Setup.load(source, overrides)
    warn(setup.warnings())
    return setup.scenario


@click.command("play")
@click.argument("source", metavar="SCENARIO|LOG")
@seed_option
@log_option
@force_option
@set_option
def play_command(
    source: str, seed: int | None, log: Path | None, force: bool, overrides: tuple[str, ...]
) -> None:
    """Play a scenario in the app, or take up a fight from its log.

    SCENARIO is a file, or the name of a bundled one. The fight is logged as it happens, in your data
    directory unless --log is given.
    """
    from fistful.sim.log.lines import is_log
    from fistful.tui.app import require_terminal, run_app
    from fistful.tui.session import Session

    path = bundled.locate(source)
    if is_log(path) and (seed is not None or overrides):
        raise FistfulError("a log has its own seed and rules, so --seed and --set cannot be used with one")
    if is_log(path):
        require_terminal()
        session = Session.resume(path)
        if log is not None and not (log.exists() and log.samefile(path)):
            session.begin_log(log, force)
    else:
        session = Session.load(path, seed, overrides)
        require_terminal()  # after any fault in the file is reported, and before a log is made
        session.begin_log(log, force)
    if last_log := run_app(lambda app: app.open_play(session)):
        say(f"The log is {last_log}")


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
        say(report.fight_text(fight.scenario, fight.seed, fight.steps, fight.state))


def _sheet_fields(state: State, fighter: Fighter) -> dict[str, Any]:
    threatened = threatened_cells(state, fighter) - {fighter.cell} if fighter.status is UP else ()
    return {
        "team": fighter.team,
        "at": fighter.at,
        **sheets.sheet_fields(state, fighter),
        **({} if state.mechanics.is_empty else sheets.own_fields(state, fighter)),
        "moves": sorted(movement.destinations(state, fighter, scope.turn_number(state, fighter, "speed"))),
        "threatens": sorted(threatened),
    }


def _wrapped(text: str, **indents: Any) -> str:
    return fill(text, get_terminal_size().columns - 1, **indents)


def _row(key: str, text: str) -> str:
    row = f"{key}: {text}" if key else f"  {text}"
    return _wrapped(row, initial_indent="    ", subsequent_indent="      ")


@click.command("show")
@click.argument("scenario")
@set_option
@json_option
def show_command(scenario: str, overrides: tuple[str, ...], as_json: bool) -> None:
    """Print a scenario's map and sheets, with derived numbers, or list a library."""
    try:
        loaded = changed_scenario(scenario, overrides)
    except InputError:
        if _show_library(scenario, overrides, as_json):
            return
        raise
    state = stages.opening_state(loaded)
    if as_json:
        print_json({"fighters": {name: _sheet_fields(state, each) for name, each in state.fighters.items()}})
        return
    about = filter(None, (loaded.description, state.game.file.notice if state.contested else ""))
    say(f"{loaded.name} ({state.game.title}, {state.board.grid} grid)", *map(_wrapped, about))
    say("", *report.map_lines(state))
    if grounds := [state.mechanics.by_mark[ground.mark] for ground in state.board.own_shown]:
        say("", "Terrain", *(_row(each.name, sheets.explained(state, each)) for each in grounds))
    for number, fighter in enumerate(state.fighters.values(), 1):
        sheet = fighter.sheet
        place = f"at {label(fighter.at)}" if fighter.at else f"arrives in round {sheet.arrives}"
        player = f"{sheet.control} ({sheet.tactic})"
        say(f"\n{number}. {fighter.name}: team {fighter.team}, {place}, {sheet.size}, {player}")
        for section in sheets.full_sheet(state, fighter):
            say(f"  {section.title}", *(_row(key, text) for key, text in section.rows))


def _section_lines(section: str, listings: list["Listing"]) -> Iterator[str]:
    room = min(_NAME_COLUMN, max(len(each.name) for each in listings))
    rated = any(each.rating is not None for each in listings)
    yield f"\n{section.capitalize()}" + ", with their ratings" * rated
    for each in listings:
        rating = f"{'' if each.rating is None else each.rating:>4} " * rated
        lead, indent = f"  {each.name:{room}} {rating} ", " " * (room + len(rating) + 4)
        width = max(get_terminal_size().columns - 1, len(lead) + 20)
        yield fill(each.summary, width, initial_indent=lead, subsequent_indent=indent) or lead.rstrip()


def _show_library(source: str, overrides: tuple[str, ...], as_json: bool) -> bool:
    """Whether the file is a library. Nothing is printed if it is not."""
    from fistful.sim.scenario.catalogue import library_in  # slow to import

    if (library := library_in(source, overrides)) is None:
        return False
    file, listings = library
    if as_json:
        sections: dict[str, dict[str, Any]] = {}
        for each in listings:
            sections.setdefault(each.section, {})[each.name] = each.keys
        print_json({"library": sections})
        return True
    lent = Counter(each.file for each in listings if each.file != str(file) and Path(each.file).is_file())
    own = [each for each in listings if each.file not in lent]
    is_game = any(each.section == "game" for each in own)
    what = "a game" if is_game else f"a library of {count(len(own), 'definition')}"
    say(f"{file.name}: {what}")
    for name, number in lent.items():
        say(f"It includes {number} more from {Path(name).name}.")
    for section, found in groupby(own, lambda each: each.section):
        say(*_section_lines(section, list(found)))
    return True
