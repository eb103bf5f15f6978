"""`optimise` and `review`: the lab's two commands that go looking for what is broken."""

from pathlib import Path
from typing import Any

import click

from fistful.sim.lab.optimise.search import DEFAULT_BUDGET, WhatIsTheBestBuild
from fistful.sim.lab.review.study import WhatIsWrong
from fistful.sim.lab.setup import Setup
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.files import require_writable, write_text
from fistful.tui.cli.lab import (
    Asker,
    fighter_option,
    fights_option,
    measure_option,
    study_options,
    team_option,
)
from fistful.tui.cli.options import not_a_scenario
from fistful.tui.cli.output import say


@click.command("optimise")
@click.argument("scenario")
@fighter_option
@click.option(
    "--prices",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A budget, and what each value on the sheet costs.",
)
@measure_option
@click.option("--minimise", "--minimize", is_flag=True, help="Look for the lowest measure, not the highest.")
@team_option("the fighter's")
@fights_option(f"The most fights to play, over all builds. Default: {DEFAULT_BUDGET:,}.")
@study_options
def optimise_command(
    scenario: str,
    fighter: str | None,
    prices: Path,
    measure: str | None,
    minimise: bool,
    team: str | None,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """Find a fighter's best builds within a budget.

    \b
    A prices file looks like this:
      budget: 6
      skills.swords: 2..6          # the lowest is free, and each step costs 1
      armour: {none: 0, mail: 2}   # value: price
      traits: {venomous: 2}        # a list takes any number of these
    """
    asker, setup = Asker(**how), Setup.load(scenario, overrides)
    asker.settle(WhatIsTheBestBuild(setup, fighter, prices, team, measure, minimise), "advice.builds_report")


@click.command("review")
@click.argument("scenario")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    callback=not_a_scenario,
    metavar="FILE.html",
    help="Also write it as one page to share.",
)
@team_option()
@fights_option("How many fights to play of the scenario as it is. Default: 1,000, or fewer of a slow one.")
@study_options
def review_command(
    scenario: str, output: Path | None, team: str | None, overrides: tuple[str, ...], **how: Any
) -> None:
    """Playtest a scenario, and say what is wrong with it."""
    asker = Asker(**how)
    if output is not None:
        if how["csv"] is not None and output.resolve() == how["csv"].resolve():
            raise FistfulError("--output and --csv name the same file")
        require_writable(output, asker.output.force)
    review = asker.ask(WhatIsWrong(Setup.load(scenario, overrides), team), "advice.review_report")
    if output is not None and asker.begun:
        from fistful.sim.lab.review.page import review_page

        write_text(output, review_page(review), force=asker.output.force)
        if asker.output.for_people:
            say(f"\nWrote {output}")
    asker.leave()
