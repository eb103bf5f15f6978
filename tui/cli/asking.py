"""What the lab's commands share: a progress bar, Ctrl-C, and the three forms of an answer."""

import sys
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name
from shutil import get_terminal_size
from typing import Any, TypeVar

import click
from attrs import define

from fistful.sim.util.csv_text import csv_text
from fistful.sim.util.errors import FistfulError, WorkersLost
from fistful.sim.util.files import require_writable, write_text
from fistful.tui.cli.options import file_option, force_option, gathered, json_option, together
from fistful.tui.cli.output import print_file, print_json, say

NARROWEST, WIDEST = 72, 110
_STEPS = 1000
_Update = TypeVar("_Update", bound=Any)
"""Anything with a `progress`, from 0 to 1."""

_FILE_OR_DASH = click.Path(path_type=Path, allow_dash=True)
_CSV = "Also write the figures as CSV; with -, print only that."
csv_options = together(file_option("--csv", type=_FILE_OR_DASH, help=_CSV), force_option)


@define
class Output:
    as_json: bool
    csv: Path | None
    force: bool

    def __attrs_post_init__(self) -> None:
        """Refuse a file now that could not be written after a long run."""
        if str(self.csv) == "-" and self.as_json:
            raise FistfulError("--json and --csv - cannot both have standard output; give --csv a file")
        if self.csv is not None and str(self.csv) != "-":
            require_writable(self.csv, self.force)

    @property
    def for_people(self) -> bool:
        return not self.as_json and str(self.csv) != "-"

    def give(self, fields: dict[str, Any], rows: list[dict[str, Any]], report: str, *about: Any) -> None:
        """`report` is `module:function` in `reports`, which is imported only if it is to be shown."""
        if self.for_people:
            from rich.console import Console

            console = Console(width=max(NARROWEST, min(WIDEST, get_terminal_size().columns)), highlight=False)
            with console.capture() as drawn:
                console.print(resolve_name(f"fistful.tui.reports.{report}")(*about))
            click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()), color=True)
        if self.csv is not None and rows:
            text = csv_text(rows[0], (row.values() for row in rows))
            if str(self.csv) == "-":
                print_file(text.removeprefix("\ufeff").replace("\r\n", "\n"))
            else:
                write_text(self.csv, text, force=self.force)
        if self.as_json:
            print_json(fields)


output_options = gathered(Output, json_option, csv_options)


def follow(
    updates: Generator[_Update, None, None], label: str, losses: list[WorkersLost] | None = None
) -> _Update | None:
    """The last update reached, at the end or at Ctrl-C. By then the workers have gone.

    Losing the workers ends it too, if there is a list of `losses` to note that in.
    """
    last, stopped, shown = None, False, sys.stderr.isatty()
    bar: Any = click.progressbar(length=_STEPS, label=label, file=sys.stderr, hidden=not shown, width=30)
    try:
        with closing(updates):
            for last in updates:
                bar.update(int(_STEPS * last.progress) - bar.pos)
                bar.render_progress()
    except KeyboardInterrupt:
        stopped = True
    except WorkersLost as loss:
        if losses is None:
            raise
        losses.append(loss)
    finally:
        if shown:
            click.echo("\r\033[K\033[?25h", err=True, nl=False)
    if stopped:
        say("Interrupted: this is what had finished.", err=True)
    return last
