"""Commands for writing scenarios: new, edit, validate, schema and import."""

import json
import shlex
from pathlib import Path
from typing import Any

import click

from fistful.sim.games import DEFAULT
from fistful.sim.grid import Grid
from fistful.sim.scenario.load import load_game_and_rules
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.files import write_text
from fistful.sim.util.words import count
from fistful.tui.cli import BAD_INPUT
from fistful.tui.cli.options import FILE, an_output, file_option, force_option, json_option, set_option
from fistful.tui.cli.output import print_file, print_json, problem_fields, say, say_problems, warn

_RULESET_HELP = f"A bundled game, or a game's file. Default: {DEFAULT}."
_SECTIONS = "weapons, armour, shields, spells or templates."
_output_option = file_option("-o", "--output", callback=an_output, help="Write here. Default: print it.")
_GRIDS = click.Choice([grid.value for grid in Grid], case_sensitive=False)


@click.command("new")
@click.argument("file", type=FILE)
@click.option("--ruleset", metavar="NAME", help=_RULESET_HELP)
@click.option("--grid", type=_GRIDS, help="The map's grid. Default: square.")
@click.option("--from", "source", metavar="SCENARIO", help="Start from a copy of this scenario.")
@click.option("--game", metavar="NAME", help="Write a copy of this bundled game's rules, and no scenario.")
@force_option
@json_option
def new_command(file: Path, game: str | None, force: bool, as_json: bool, **scenario: Any) -> None:
    """Write a short, commented scenario to start from, or a game's file."""
    from fistful.sim.scenario.starter import copied_text, game_text, starter_text

    source, ruleset, grid = scenario["source"], scenario["ruleset"], scenario["grid"]
    if game:
        if source or ruleset or grid:
            raise FistfulError("--game writes a game's file, and no scenario; leave out the other options")
        text = game_text(game, file)
    elif source:
        if ruleset or grid:
            raise FistfulError("a copy keeps its game and grid; leave out --ruleset and --grid, or --from")
        text = copied_text(source, file)
    else:
        text = starter_text(file, ruleset or DEFAULT, Grid(grid or "square"))
    write_text(file, text, force=force)
    if as_json:
        print_json({"file": str(file)})
    else:
        name = shlex.quote(str(file))
        then = f"new fight.yaml --ruleset {name}" if game else f"play {name}, or fistful edit {name}"
        say(f"Wrote {file}. Next: fistful {then}")


@click.command("edit")
@click.argument("file", type=FILE)
@click.option("--encoding", metavar="NAME", help="Read an old code page, as cp1252, and save UTF-8.")
def edit_command(file: Path, encoding: str | None) -> None:
    """Paint a scenario's map and edit its text, side by side."""
    from fistful.tui.app import run_app

    run_app(lambda app: app.open_editor(file, encoding))


@click.command("validate")
@click.argument("sources", metavar="SCENARIO...", nargs=-1, required=True)
@set_option
@json_option
def validate_command(sources: tuple[str, ...], overrides: tuple[str, ...], as_json: bool) -> None:
    """List every problem in each file, and warn of likely mistakes.

    Scripts are played, and libraries and games are accepted. Warnings alone leave the exit status at 0.
    """
    from fistful.sim.scenario.validate import validate_file

    findings = [(source, validate_file(source, overrides)) for source in sources]
    problems = dict.fromkeys(problem for _, found in findings for problem in found.problems)
    warnings = dict.fromkeys(warning for _, found in findings for warning in found.warnings)
    if as_json:
        print_json({"problems": problem_fields(problems), "warnings": problem_fields(warnings)})
    for source, found in () if as_json else findings:
        say_problems(found.problems)
        warn(found.warnings)
        verdict = "ok" if found.scenario else "ok, a game" if found.game else "ok, a library"
        if found.problems:
            verdict = count(len(found.problems), "problem")
        say(f"{source}: {verdict}" + (f", {count(len(found.warnings), 'warning')}" if found.warnings else ""))
    if problems:
        raise click.exceptions.Exit(BAD_INPUT)


@click.command("schema")
@click.option("--ruleset", metavar="FILE", help="A game's file, so that the schema knows its scenarios too.")
@_output_option
@force_option
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def schema_command(ruleset: str | None, output: Path | None, force: bool) -> None:
    """Print the JSON Schema of scenarios and games, for completion in your own editor."""
    from fistful.sim.scenario.schema import json_schema

    text = json.dumps(json_schema(load_game_and_rules(ruleset)[0] if ruleset else None), indent=2)
    if output:
        write_text(output, f"{text}\n", force=force)
    else:
        click.echo(text)


@click.command("import")
@click.argument("file", metavar="FILE", type=FILE)
@click.option("--as", "section", required=True, metavar="SECTION", help=_SECTIONS)
@click.option("--ruleset", default=DEFAULT, metavar="NAME", help=_RULESET_HELP)
@click.option("--sheet", metavar="NAME", help="Which sheet of an .xlsx or .ods workbook to read.")
@click.option("--encoding", metavar="NAME", help="The encoding of a CSV that is not Unicode, as cp1251.")
@click.option("--skip-bad", is_flag=True, help="Leave out the rows that have a fault, with a warning.")
@_output_option
@force_option
@json_option
def import_command(ruleset: str, output: Path | None, force: bool, as_json: bool, **what: Any) -> None:
    """Turn a spreadsheet (.csv, .xlsx or .ods) into a library that scenarios can include."""
    from fistful.sim.scenario.document import json_text
    from fistful.sim.scenario.spreadsheet import import_sheet

    imported = import_sheet(game=load_game_and_rules(ruleset)[0], **what)
    if output:
        text = json_text(imported.data) if output.suffix.lower() == ".json" else imported.text
        write_text(output, text, force=force)
    if as_json:
        print_json({"imported": imported.records, "warnings": problem_fields(imported.warnings)})
        return
    warn(imported.warnings)
    if output:
        say(f"Wrote {count(len(imported.records), 'row')} to {output}.")
    else:
        print_file(imported.text)
