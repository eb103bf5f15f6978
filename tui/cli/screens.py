"""The commands that open the app. Textual is imported only once one of them runs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fistful.sim.scenario.bundled import locate
from fistful.sim.util.errors import FistfulError
from fistful.tui.cli.options import force_option, log_option, seed_option, set_option
from fistful.tui.cli.output import say

if TYPE_CHECKING:
    from fistful.sim.log.reader import Log


def open_start_screen() -> None:
    from fistful.tui.app import run_app

    run_app()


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
    from fistful.sim.log.reader import is_log
    from fistful.tui.app import require_terminal, run_app
    from fistful.tui.session import Session

    path = locate(source)
    if is_log(path):
        if seed is not None or overrides:
            raise FistfulError(
                "a log has its own seed and rules, so --seed and --set cannot be used with one"
            )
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


@click.command("edit")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--encoding", metavar="NAME", help="Read an old code page, as cp1252, and save UTF-8.")
def edit_command(file: Path, encoding: str | None) -> None:
    """Paint a scenario's map and edit its text, side by side."""
    from fistful.tui.app import run_app

    run_app(lambda app: app.open_editor(file, encoding))


def open_replay(log: "Log", at: int | None = None) -> None:
    from fistful.tui.app import run_app

    run_app(lambda app: app.open_replay(log, at))
