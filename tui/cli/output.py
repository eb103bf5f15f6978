"""Plain text, JSON and errors, as every command prints them."""

import json
from collections.abc import Mapping
from typing import Any

import click

from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import printable


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def print_file(text: str) -> None:
    """Text that may be redirected to a file and read again: in UTF-8, whatever the terminal's code page."""
    click.echo(text.encode(errors="backslashreplace"), nl=False)


def print_json(fields: Mapping[str, Any]) -> None:
    click.echo(json.dumps(fields))


def problem_fields(problem: Problem) -> dict[str, Any]:
    return {"file": problem.file, "line": problem.line, "message": problem.message}


def say_problem(problem: Problem, level: str = "error", *, err: bool = True) -> None:
    say(f"{level}: {problem}", err=err)
    if problem.source:
        say(f"  {problem.line} | {problem.source[:200]}", err=err)


def report(error: FistfulError, as_json: bool) -> None:
    """Show an error on standard error. With `--json`, standard output still gets one object."""
    problems = error.problems if isinstance(error, InputError) else (Problem("", None, str(error)),)
    for problem in problems:
        say_problem(problem)
    if as_json:
        print_json({"problems": [problem_fields(problem) for problem in problems]})
