"""Options that several commands share."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar

import click
from attrs import fields_dict

from fistful.sim.util.files import reserved

Function = TypeVar("Function", bound=Callable[..., Any])

FILE = click.Path(path_type=Path)
_SEED = "The seed of the dice. Default: the scenario's, or a fresh one."
_SET = """Change a value, as in rules.tie=graze, or a list, with += or -=.
Repeatable; @FILE applies a file of them."""


def together(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(command: Function) -> Function:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def gathered(record: type, *options: Callable[[Any], Any]) -> Callable[[Callable[..., None]], Any]:
    """Adds options, and gives the command a `record` of the values that fit it, and then the rest."""

    def decorate(command: Callable[..., None]) -> Any:
        @wraps(command)
        def gathering(**values: Any) -> None:
            own = {name: values.pop(name) for name in fields_dict(record) if name in values}
            command(record(**own), **values)

        return together(*options)(gathering)

    return decorate


def an_output(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """For the option that names a command's output: no file that the command reads may be that one."""
    if path is not None:
        ctx.with_resource(reserved(path))
    return path


def not_a_scenario(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Even with --force, a slip of the hand must not put a log or a table in place of a scenario."""
    if path is not None and path.suffix.lower() in (".yaml", ".yml"):
        raise click.BadParameter(f"{path} is named like a scenario; choose another name")
    return an_output(ctx, option, path)


file_option = partial(click.option, type=FILE, metavar="FILE", callback=not_a_scenario)
"""For a file to write. One to read has `callback=None`."""
flag_option = partial(click.option, is_flag=True)
name_option = partial(click.option, metavar="NAME")
json_option = flag_option("--json", "as_json", help="Print one JSON object and nothing else.")
seed_option = click.option("--seed", type=int, help=_SEED)
set_option = click.option("--set", "overrides", multiple=True, metavar="PATH=VALUE", help=_SET)
log_option = file_option("--log", help="Where to write the log.")
force_option = flag_option("--force", help="Overwrite the file if it exists.")
