"""`optimise` and `review`: the lab's two commands that go looking for what is broken."""

from pathlib import Path
from typing import Any

import click

from fistful.sim.lab.optimise.search import DEFAULT_BUDGET, OptimiseStudy
from fistful.sim.lab.review.study import ReviewStudy
from fistful.sim.lab.review.summary import Review
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.files import require_writable, write_text
from fistful.tui.cli.lab import (
    StudyRunner,
    fighter_option,
    fights_option,
    measure_option,
    study_options,
    team_option,
)
from fistful.tui.cli.options import FILE, file_option
from fistful.tui.cli.output import say


@click.command("optimise")
@click.argument("scenario")
@fighter_option
@click.option(
    "--prices",
    required=True,
    type=FILE,
    metavar="FILE",
    help="A budget, and what each value on the sheet costs.",
)
@measure_option
@click.option("--minimise", "--minimize", is_flag=True, help="Look for the lowest measure, not the highest.")
@team_option("the fighter's")
@fights_option(help=f"The most fights to play, over all builds. Default: {DEFAULT_BUDGET:,}.")
@study_options
def optimise_command(
    fighter: str | None, prices: Path, measure: str | None, minimise: bool, team: str | None, **how: Any
) -> None:
    """Find a fighter's best builds within a budget.

    \b
    A prices file looks like this:
      budget: 6
      skills.swords: 2..6          # the lowest is free, and each step costs 1
      armour: {none: 0, mail: 2}   # value: price
      traits: {venomous: 2}        # a list takes any number of these
    """
    runner = StudyRunner(**how)
    study = OptimiseStudy(runner.setup(), fighter, prices, team, measure, minimise)
    runner.ask(study, "advice.builds_report")


@click.command("review")
@click.argument("scenario")
@file_option("-o", "--output", metavar="FILE.html", help="Also write it as one page to share.")
@team_option()
@fights_option(
    help="How many fights to play of the scenario as it is. Default: 1,000, or fewer of a slow one."
)
@study_options
def review_command(output: Path | None, team: str | None, **how: Any) -> None:
    """Playtest a scenario, and say what is wrong with it."""

    def write_page(review: Review) -> None:
        if output is not None:
            from fistful.sim.lab.review.page import review_page

            write_text(output, review_page(review), force=runner.force)
            if runner.for_people:
                say(f"\nWrote {output}")

    runner = StudyRunner(**how)
    if output is not None:
        if runner.csv is not None and output.resolve() == runner.csv.resolve():
            raise FistfulError("--output and --csv name the same file")
        require_writable(output, runner.force)
    runner.ask(ReviewStudy(runner.setup(), team), "advice.review_report", write_page)
