"""`batch`, `sweep`, `compare`, `balance` and `worth`: answers from many fights."""

from collections.abc import Callable
from typing import Any

import click

from fistful.sim.lab.batch import DEFAULT_FIGHTS, WORTH_WATCHING
from fistful.sim.lab.executor import WorkersLost
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.trials import A, Effort, Study
from fistful.sim.lab.variations import parse_axis, parse_precision
from fistful.sim.lab.who_wins import WhoWins
from fistful.sim.lab.workers import Workers
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.memo import seldom_sweeping
from fistful.tui.cli import BAD_INPUT, INTERRUPTED
from fistful.tui.cli.asking import Output, follow, output_options
from fistful.tui.cli.changes import warn
from fistful.tui.cli.options import Function, seed_option, set_option, together
from fistful.tui.cli.output import problem_fields, report, say

FAILED_CHECK = 1


def fights_option(help: str) -> Callable[[Function], Function]:
    return click.option("-n", "--fights", type=click.IntRange(1, limits.BATCH_FIGHTS), metavar="N", help=help)


study_options = together(
    set_option,
    seed_option,
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(1, limits.JOBS),
        metavar="N",
        help="Processes to use. Default: all cores.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."),
    output_options,
)
_trial_options = together(
    fights_option(f"How many fights to play of each setup. Default: {DEFAULT_FIGHTS:,}."),
    click.option("--precision", metavar="1%", help="Stop once every 95% interval is this close either way."),
    study_options,
)
_VARY = "PATH=VALUES"
_MEASURE = 'A formula over the end of a fight, such as "deaths >= 1", hp_lost or wizard.dead. Default: win.'


def _only_one(ctx: click.Context, option: click.Parameter, measures: tuple[str, ...]) -> str | None:
    if len(measures) > 1:
        raise click.BadParameter("this command takes one measure; `fistful batch` takes several")
    return measures[0] if measures else None


def team_option(default: str = "the party") -> Callable[[Function], Function]:
    return click.option("--team", metavar="NAME", help=f"Whose result is measured. Default: {default}.")


measure_option = click.option(
    "--measure", multiple=True, callback=_only_one, metavar="FORMULA", help=_MEASURE
)
fighter_option = click.option(
    "--fighter", metavar="NAME", help="A fighter or a numbered group. Default: the first of the party."
)


class Asker:
    def __init__(
        self,
        fights: int | None,
        seed: int | None,
        jobs: int | None,
        scheduler: str | None,
        precision: str | None = None,
        **how: Any,
    ) -> None:
        wanted = None if precision is None else parse_precision(precision)
        self._effort = Effort(fights=fights, precision=wanted, seed=seed)
        self._workers = Workers(jobs, scheduler)
        self.output = Output(**how).check()
        self._losses: list[WorkersLost] = []
        self.begun = self._finished = False

    def ask(self, study: Study[A], report: str) -> A:
        """Give the answer, or as much of it as there is when Ctrl-C comes or the workers are lost."""
        warn(study.warnings())
        with seldom_sweeping():
            stage = follow(study.run(self._effort, self._workers), "Playing", self._losses)
        if stage is None or (self._losses and not stage.begun):
            raise self._losses[0] if self._losses else KeyboardInterrupt
        self.begun, self._finished, answer = stage.begun, stage.finished, stage.answer()
        problems = [problem_fields(Problem("", None, str(loss))) for loss in self._losses]
        if self.begun or self.output.as_json:
            fields = answer.fields() | ({"problems": problems} if problems else {})
            self.output.give(fields, answer.rows(), report, answer)
        else:
            say("No fight had finished.", err=True)
        return answer

    def leave(self) -> None:
        for loss in self._losses:
            report(loss, as_json=False)
            say("Stopped early: this is what had finished.", err=True)
        if not self._finished:
            raise click.exceptions.Exit(BAD_INPUT if self._losses else INTERRUPTED)

    def settle(self, study: Study[A], report: str) -> None:
        self.ask(study, report)
        self.leave()


@click.command("batch")
@click.argument("scenario")
@click.option("--measure", "measures", multiple=True, metavar="FORMULA", help=f"{_MEASURE} Repeatable.")
@team_option()
@_trial_options
def batch_command(
    scenario: str, measures: tuple[str, ...], team: str | None, overrides: tuple[str, ...], **how: Any
) -> None:
    """Play many fights: who wins, how, and at what cost.

    Exits with 1 if a `win_rate` or one of the `measures` under the scenario's `expect` does not hold.
    """
    asker, setup = Asker(**how), Setup.load(scenario, overrides)
    batch = asker.ask(question := WhoWins(setup, team, measures), "batch.batch_report")
    if asker.output.for_people:
        seeds = [(WORTH_WATCHING[name], seed) for name, seed in batch.seeds.items() if seed is not None]
        say("".join(f"\n{title + ':':<19}{setup.command(seed)}" for title, seed in seeds))
    asker.leave()
    for sentence in batch.unmet:
        say(f"failed: {sentence}", err=True)
    if batch.unmet:
        raise click.exceptions.Exit(FAILED_CHECK)
    if question.is_a_check and asker.output.for_people:
        say(f"\nThe expected {'measures' if 'measures' in setup.scenario.expect else 'win rates'} hold.")


@click.command("sweep")
@click.argument("scenario")
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar=_VARY,
    help="As in PATH=1..6 or PATH=mail,plate. Once or twice.",
)
@measure_option
@team_option()
@_trial_options
def sweep_command(
    scenario: str,
    vary: tuple[str, ...],
    measure: str | None,
    team: str | None,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """Chart a win rate, or any measure, as one or two values vary."""
    from fistful.sim.lab.sweep import HowItVaries

    asker, setup = Asker(**how), Setup.load(scenario, overrides)
    axes = [parse_axis(text, setup.awkward_names) for text in vary]
    asker.settle(HowItVaries(setup, axes, team, measure), "sweeps.sweep_report")


@click.command("balance")
@click.argument("scenario")
@click.option(
    "--vary", multiple=True, required=True, metavar=_VARY, help="The values to try, as in PATH=1..12."
)
@measure_option
@team_option()
@click.option(
    "--target", metavar="RATE", help="What to aim for; with --measure, a number will do. Default: 50%."
)
@_trial_options
def balance_command(
    scenario: str,
    vary: tuple[str, ...],
    measure: str | None,
    team: str | None,
    target: str | None,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """Find the value that comes closest to a win rate, or to any measure's target."""
    from fistful.sim.lab.sweep import WhatBalancesIt

    if len(vary) > 1:
        raise FistfulError("balance varies one value; `fistful sweep` takes two")
    asker, setup = Asker(**how), Setup.load(scenario, overrides)
    question = WhatBalancesIt(setup, parse_axis(vary[0], setup.awkward_names), team, target, measure)
    asker.settle(question, "sweeps.balance_report")


@click.command("compare")
@click.argument("scenario")
@click.argument("other", required=False)
@click.option("--base", multiple=True, metavar="PATH=VALUE", help="Change a value both before and after.")
@measure_option
@team_option()
@_trial_options
def compare_command(
    scenario: str,
    other: str | None,
    base: tuple[str, ...],
    measure: str | None,
    team: str | None,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """Play before and after a change on the same seeds.

    The change is each --set, or else the OTHER scenario. With two scenarios, --set applies to both.
    """
    from fistful.sim.lab.compare import WhatChanges

    asker = Asker(**how)
    if other is not None:
        before, after = (Setup.load(source, (*base, *overrides)) for source in (scenario, other))
    elif overrides:
        before = Setup.load(scenario, base)
        after = before.varied(overrides)
    else:
        raise FistfulError(
            "say what to compare it with: a change such as --set rules.tie=graze, or another scenario"
        )
    asker.settle(WhatChanges(before, after, team, measure), "changes.comparison_report")


@click.command("worth")
@click.argument("scenario")
@fighter_option
@measure_option
@team_option("the fighter's")
@_trial_options
def worth_command(
    scenario: str,
    fighter: str | None,
    measure: str | None,
    team: str | None,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """Rank what +1 to each of a fighter's numbers is worth, and each of its traits and actions."""
    from fistful.sim.lab.worth import WhatAPointIsWorth

    asker = Asker(**how)
    question = WhatAPointIsWorth(Setup.load(scenario, overrides), fighter, team, measure)
    asker.settle(question, "changes.worth_report")
