"""`batch`, `sweep`, `compare`, `balance` and `worth`: answers from many fights."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click
from attrs import define, field
from attrs.converters import optional

from fistful.sim.lab.batch import DEFAULT_FIGHTS, WORTH_WATCHING, Batch
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import A, BatchStudy, Sampling, Study
from fistful.sim.lab.variations import parse_precision
from fistful.sim.lab.workers import Workers
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem, WorkersLost
from fistful.sim.util.memo import seldom_sweeping
from fistful.tui.cli import BAD_INPUT, DIFFERENT, INTERRUPTED
from fistful.tui.cli.asking import Output, follow, output_options
from fistful.tui.cli.options import Function, seed_option, set_option, together
from fistful.tui.cli.output import problem_fields, say, say_problems, warn

_JOBS = click.IntRange(1, limits.JOBS)
_FIGHTS = click.IntRange(1, limits.BATCH_FIGHTS)
fights_option = partial(click.option, "-n", "--fights", type=_FIGHTS, metavar="N")
_vary_option = partial(click.option, "--vary", multiple=True, required=True, metavar="PATH=VALUES")
study_options = together(
    set_option,
    seed_option,
    click.option("-j", "--jobs", type=_JOBS, metavar="N", help="Processes to use. Default: all cores."),
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."),
    output_options,
)
_trial_options = together(
    fights_option(help=f"How many fights to play of each setup. Default: {DEFAULT_FIGHTS:,}."),
    click.option("--precision", metavar="1%", help="Stop once every 95% interval is this close either way."),
    study_options,
)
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


@define
class StudyRunner(Output):
    """Made from the scenario's name and the options that every study takes."""

    scenario: str
    overrides: tuple[str, ...]
    fights: int | None
    seed: int | None
    jobs: int | None
    scheduler: str | None
    precision: float | None = field(default=None, converter=optional(parse_precision))

    def setup(self) -> Setup:
        return Setup.load(self.scenario, self.overrides)

    def ask(self, study: Study[A], report_name: str, then: Callable[[A], None] = lambda answer: None) -> A:
        """Give the answer, and `then` do more with it.

        At Ctrl-C, or if the workers are lost, that is as much of it as there is, and the command ends.
        """
        warn(study.warnings())
        effort, losses = (
            Sampling(fights=self.fights, precision=self.precision, seed=self.seed),
            list[WorkersLost](),
        )
        with seldom_sweeping():
            stage = follow(study.run(effort, Workers(self.jobs, self.scheduler)), "Playing", losses)
        if stage is None or (losses and not stage.begun):
            raise losses[0] if losses else KeyboardInterrupt
        answer, problems = stage.answer(), [Problem("", None, str(loss)) for loss in losses]
        if stage.begun or self.as_json:
            fields = answer.fields() | ({"problems": problem_fields(problems)} if problems else {})
            self.give(fields, answer.rows(), report_name, answer)
        if stage.begun:
            then(answer)
        elif not self.as_json:
            say("No fight had finished.", err=True)
        if problems:
            say_problems(problems)
            say("Stopped early: this is what had finished.", err=True)
        if not stage.finished:
            raise click.exceptions.Exit(BAD_INPUT if problems else INTERRUPTED)
        return answer


@click.command("batch")
@click.argument("scenario")
@click.option("--measure", "measures", multiple=True, metavar="FORMULA", help=f"{_MEASURE} Repeatable.")
@team_option()
@_trial_options
def batch_command(measures: tuple[str, ...], team: str | None, **how: Any) -> None:
    """Play many fights: who wins, how, and at what cost.

    Exits with 1 if a `win_rate` or one of the `measures` under the scenario's `expect` does not hold.
    """

    def worth_watching(batch: Batch) -> None:
        seeds = [(WORTH_WATCHING[name], seed) for name, seed in batch.seeds.items() if seed is not None]
        if runner.for_people:
            say("", *(f"{title + ':':<19}{batch.setup.command(seed)}" for title, seed in seeds))

    runner = StudyRunner(**how)
    question = BatchStudy(setup := runner.setup(), team, measures)
    batch = runner.ask(question, "batch.batch_report", worth_watching)
    if batch.unmet:
        say(*(f"failed: {sentence}" for sentence in batch.unmet), err=True)
        raise click.exceptions.Exit(DIFFERENT)
    if question.is_a_check and runner.for_people:
        say("", f"The expected {'measures' if 'measures' in setup.scenario.expect else 'win rates'} hold.")


@click.command("sweep")
@click.argument("scenario")
@_vary_option(help="As in PATH=1..6 or PATH=mail,plate. Once or twice.")
@measure_option
@team_option()
@_trial_options
def sweep_command(vary: tuple[str, ...], measure: str | None, team: str | None, **how: Any) -> None:
    """Chart a win rate, or any measure, as one or two values vary."""
    from fistful.sim.lab.sweep import SweepStudy

    runner = StudyRunner(**how)
    runner.ask(SweepStudy(runner.setup(), vary, team, measure), "sweeps.sweep_report")


@click.command("balance")
@click.argument("scenario")
@_vary_option(help="The values to try, as in PATH=1..12.")
@measure_option
@team_option()
@click.option(
    "--target", metavar="RATE", help="What to aim for; with --measure, a number will do. Default: 50%."
)
@_trial_options
def balance_command(
    vary: tuple[str, ...], measure: str | None, team: str | None, target: str | None, **how: Any
) -> None:
    """Find the value that comes closest to a win rate, or to any measure's target."""
    from fistful.sim.lab.sweep import BalanceStudy

    if len(vary) > 1:
        raise FistfulError("balance varies one value; `fistful sweep` takes two")
    runner = StudyRunner(**how)
    runner.ask(BalanceStudy(runner.setup(), vary[0], team, target, measure), "sweeps.balance_report")


@click.command("compare")
@click.argument("scenario")
@click.argument("other", required=False)
@click.option("--base", multiple=True, metavar="PATH=VALUE", help="Change a value both before and after.")
@measure_option
@team_option()
@_trial_options
def compare_command(
    other: str | None, base: tuple[str, ...], measure: str | None, team: str | None, **how: Any
) -> None:
    """Play before and after a change on the same seeds.

    The change is each --set, or else the OTHER scenario. With two scenarios, --set applies to both.
    """
    from fistful.sim.lab.compare import CompareStudy

    runner = StudyRunner(**how)
    if other is not None:
        before, after = (
            Setup.load(source, (*base, *runner.overrides)) for source in (runner.scenario, other)
        )
    elif runner.overrides:
        before = Setup.load(runner.scenario, base)
        after = before.varied(runner.overrides)
    else:
        raise FistfulError(
            "say what to compare it with: a change such as --set rules.tie=graze, or another scenario"
        )
    runner.ask(CompareStudy(before, after, team, measure), "changes.comparison_report")


@click.command("worth")
@click.argument("scenario")
@fighter_option
@measure_option
@team_option("the fighter's")
@_trial_options
def worth_command(fighter: str | None, measure: str | None, team: str | None, **how: Any) -> None:
    """Rank what +1 to each of a fighter's numbers is worth, and each of its traits and actions."""
    from fistful.sim.lab.worth import WorthStudy

    runner = StudyRunner(**how)
    runner.ask(WorthStudy(runner.setup(), fighter, team, measure), "changes.worth_report")
