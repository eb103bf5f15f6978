"""The `fistful` command. Each family of commands is a module, imported only when it is used."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from traceback import clear_frames
from typing import Any, cast

import click

from fistful.sim.util.errors import OUT_OF_MEMORY, FistfulError
from fistful.tui.cli.output import report

_FAMILIES = {
    "fights": ("play", "run", "show"),
    "dice": ("roll",),
    "logs": ("replay", "watch", "verify", "diff", "export"),
    "odds": ("odds", "matrix"),
    "lab": ("batch", "sweep", "compare", "balance", "worth", "optimise", "review"),
    "building": ("new", "edit", "validate", "schema", "import"),
}
COMMANDS = {command: module for module, commands in _FAMILIES.items() for command in commands}
"""Each command, and the module that defines it as `<name>_command`."""

_SETTINGS = {"help_option_names": ["-h", "--help"]}
DIFFERENT = 1
"""Also for a check that fails."""
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
"""The last two are what a shell reports for those signals. click would exit 1, which means a difference."""


def _discard_output() -> None:
    """Stop Python from failing once more as it flushes standard output on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _exit_statuses(ctx: click.Context, as_json: bool) -> Iterator[None]:
    try:
        yield
    except (FistfulError, MemoryError) as error:
        clear_frames(error.__traceback__)  # to make room for the message, if memory has run out
        report(error if isinstance(error, FistfulError) else FistfulError(OUT_OF_MEMORY), as_json)
        ctx.exit(BAD_INPUT)
    except KeyboardInterrupt:
        ctx.exit(INTERRUPTED)
    except BrokenPipeError:
        _discard_output()
        ctx.exit(PIPE_CLOSED)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"fistful.tui.cli.{COMMANDS[cmd_name]}")
        return cast(click.Command, getattr(module, f"{cmd_name}_command"))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_statuses(ctx, "--json" in args):  # --help imports every command
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_statuses(ctx, "--json" in ctx.args):
            return super().invoke(ctx)


@click.group(cls=_Commands, invoke_without_command=True, context_settings=_SETTINGS)
@click.version_option(package_name="fistful", message="fistful %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Playtest, replay and snapshot-test fights in tabletop dice games.

    With no command, opens the app on a list of scenarios and recent logs.
    """
    if ctx.invoked_subcommand is None:
        from fistful.tui.app import run_app

        run_app()


def main() -> None:
    # Start-up makes many long-lived objects and little garbage. Sweeping them is a tenth of a short run.
    gc.set_threshold(150_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):  # a name that the terminal cannot encode is not worth a crash
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="fistful")
    except OSError as error:  # files report their own faults, so this is most likely standard output
        _discard_output()
        report(FistfulError(f"{error.filename or 'cannot write the output'}: {error.strerror or error}"))
        sys.exit(BAD_INPUT)
