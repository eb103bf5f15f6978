"""Plain text, JSON and errors, as every command prints them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import click

from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.keys import fields_of
from fistful.sim.util.words import printable


def say(*lines: str, err: bool = False) -> None:
    click.echo(printable("\n".join(lines)), err=err)


def print_file(text: str) -> None:
    """Text that may be redirected to a file and read again: in UTF-8, whatever the terminal's code page."""
    click.echo(text.encode(errors="backslashreplace"), nl=False)


def print_json(fields: Mapping[str, Any]) -> None:
    click.echo(json.dumps(fields, default=dict))


def problem_fields(problems: Iterable[Problem]) -> list[dict[str, Any]]:
    return [fields_of(each, "file", "line", "message") for each in problems]


def say_problems(problems: Iterable[Problem], level: str = "error") -> None:
    for problem in problems:
        say(f"{level}: {problem}", err=True)
        if problem.source:
            say(f"  {problem.line} | {problem.source[:200]}", err=True)


def warn(warnings: Iterable[Problem]) -> None:
    say_problems(warnings, "warning")


def report(error: FistfulError, as_json: bool = False) -> None:
    """Show an error on standard error. With `--json`, standard output still gets one object."""
    problems = error.problems if isinstance(error, InputError) else (Problem("", None, str(error)),)
    say_problems(problems)
    if as_json:
        print_json({"problems": problem_fields(problems)})
