"""The commands that play many fights. Each imports its own study, so that `batch` starts quickly."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from attrs import define, field
from attrs.converters import optional

from fistful.sim.lab.batch import DEFAULT_BUDGET, DEFAULT_FIGHTS, WORTH_WATCHING, Batch
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import A, BatchStudy, Sampling, Study
from fistful.sim.lab.variations import parse_precision
from fistful.sim.lab.workers import Workers
from fistful.sim.util import files, limits, memo
from fistful.sim.util.errors import FistfulError, Problem, WorkersLost
from fistful.tui.cli import BAD_INPUT, DIFFERENT, INTERRUPTED
from fistful.tui.cli.asking import Output, csv_options, follow
from fistful.tui.cli.options import file_option, gathered, json_option, seed_option, set_option, together
from fistful.tui.cli.output import problem_fields, say, say_problems, warn

_JOBS = click.IntRange(1, limits.JOBS)
_FIGHTS = click.IntRange(1, limits.BATCH_FIGHTS)
_fights_option = partial(click.option, "-n", "--fights", type=_FIGHTS, metavar="N")
_vary_option = partial(click.option, "--vary", multiple=True, required=True, metavar="PATH=VALUES")
_measures_option = partial(click.option, "--measure", multiple=True, metavar="FORMULA")
_MEASURE = 'A formula over the end of a fight, such as "deaths >= 1", hp_lost or wizard.dead. Default: win.'
_TEAM = "Whose result is measured."
_TARGET = "What to aim for; with --measure, a number will do. Default: 50%."
_PRICES = "A budget, and what each value on the sheet costs."
_FIGHTER = "A fighter or a numbered group. Default: the first of the party."
_REVIEW_FIGHTS = "How many fights to play of the scenario as it is. Default: 1,000, or fewer of a slow one."


def _only_one(ctx: click.Context, option: click.Parameter, measures: tuple[str, ...]) -> str | None:
    if len(measures) > 1:
        raise click.BadParameter("this command takes one measure; `fistful batch` takes several")
    return measures[0] if measures else None


_measure_option = _measures_option(callback=_only_one, help=_MEASURE)
_team_option = click.option("--team", metavar="NAME", help=f"{_TEAM} Default: the party.")
_own_team_option = click.option("--team", metavar="NAME", help=f"{_TEAM} Default: the fighter's.")
_fighter_option = click.option("--fighter", metavar="NAME", help=_FIGHTER)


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
        sampling = Sampling(fights=self.fights, precision=self.precision, seed=self.seed)
        losses: list[WorkersLost] = []
        with memo.seldom_sweeping():
            update = follow(study.run(sampling, Workers(self.jobs, self.scheduler)), "Playing", losses)
        if update is None or (losses and not update.begun):
            raise losses[0] if losses else KeyboardInterrupt
        answer, problems = update.answer(), [Problem("", None, str(loss)) for loss in losses]
        if update.begun or self.as_json:
            fields = answer.fields() | ({"problems": problem_fields(problems)} if problems else {})
            self.give(fields, answer.rows(), report_name, answer)
        if update.begun:
            then(answer)
        elif not self.as_json:
            say("No fight had finished.", err=True)
        if problems:
            say_problems(problems)
            say("Stopped early: this is what had finished.", err=True)
        if not update.finished:
            raise click.exceptions.Exit(BAD_INPUT if problems else INTERRUPTED)
        return answer


_study_options = gathered(
    StudyRunner,
    click.argument("scenario"),
    set_option,
    seed_option,
    click.option("-j", "--jobs", type=_JOBS, metavar="N", help="Processes to use. Default: all cores."),
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."),
    json_option,
    csv_options,
)
_trial_options = together(
    _fights_option(help=f"How many fights to play of each setup. Default: {DEFAULT_FIGHTS:,}."),
    click.option("--precision", metavar="1%", help="Stop once every 95% interval is this close either way."),
    _study_options,
)


@click.command("batch")
@_measures_option("measures", help=f"{_MEASURE} Repeatable.")
@_team_option
@_trial_options
def batch_command(runner: StudyRunner, **what: Any) -> None:
    """Play many fights: who wins, how, and at what cost.

    Exits with 1 if a `win_rate` or one of the `measures` under the scenario's `expect` does not hold.
    """

    def worth_watching(batch: Batch) -> None:
        seeds = [(WORTH_WATCHING[name], seed) for name, seed in batch.seeds.items() if seed is not None]
        if runner.for_people:
            say("", *(f"{title + ':':<19}{batch.setup.command(seed)}" for title, seed in seeds))

    study = BatchStudy(setup := runner.setup(), **what)
    batch = runner.ask(study, "batch:batch_report", worth_watching)
    if batch.unmet:
        say(*(f"failed: {sentence}" for sentence in batch.unmet), err=True)
        raise click.exceptions.Exit(DIFFERENT)
    if study.is_a_check and runner.for_people:
        say("", f"The expected {'measures' if 'measures' in setup.scenario.expect else 'win rates'} hold.")


@click.command("sweep")
@_vary_option(help="As in PATH=1..6 or PATH=mail,plate. Once or twice.")
@_measure_option
@_team_option
@_trial_options
def sweep_command(runner: StudyRunner, **what: Any) -> None:
    """Chart a win rate, or any measure, as one or two values vary."""
    from fistful.sim.lab.sweep import SweepStudy

    runner.ask(SweepStudy(runner.setup(), **what), "sweeps:sweep_report")


@click.command("balance")
@_vary_option(help="The values to try, as in PATH=1..12.")
@_measure_option
@_team_option
@click.option("--target", metavar="RATE", help=_TARGET)
@_trial_options
def balance_command(runner: StudyRunner, vary: tuple[str, ...], **what: Any) -> None:
    """Find the value that comes closest to a win rate, or to any measure's target."""
    from fistful.sim.lab.sweep import BalanceStudy

    if len(vary) > 1:
        raise FistfulError("balance varies one value; `fistful sweep` takes two")
    runner.ask(BalanceStudy(runner.setup(), vary[0], **what), "sweeps:balance_report")


@click.command("compare")
@click.option("--base", multiple=True, metavar="PATH=VALUE", help="Change a value both before and after.")
@_measure_option
@_team_option
@_trial_options
@click.argument("other", required=False)
def compare_command(runner: StudyRunner, other: str | None, base: tuple[str, ...], **what: Any) -> None:
    """Play before and after a change on the same seeds.

    The change is each --set, or else the OTHER scenario. With two scenarios, --set applies to both.
    """
    from fistful.sim.lab.compare import CompareStudy

    if other is not None:
        both = (*base, *runner.overrides)
        before, after = Setup.load(runner.scenario, both), Setup.load(other, both)
    elif runner.overrides:
        before = Setup.load(runner.scenario, base)
        after = before.varied(runner.overrides)
    else:
        ways = "a change such as --set rules.tie=graze, or another scenario"
        raise FistfulError(f"say what to compare it with: {ways}")
    runner.ask(CompareStudy(before, after, **what), "changes:comparison_report")


@click.command("worth")
@_fighter_option
@_measure_option
@_own_team_option
@_trial_options
def worth_command(runner: StudyRunner, **what: Any) -> None:
    """Rank what +1 to each of a fighter's numbers is worth, and each of its traits and actions."""
    from fistful.sim.lab.compare import WorthStudy

    runner.ask(WorthStudy(runner.setup(), **what), "changes:worth_report")


@click.command("optimise")
@_fighter_option
@file_option("--prices", required=True, callback=None, help=_PRICES)
@_measure_option
@click.option("--minimise", "--minimize", is_flag=True, help="Look for the lowest measure, not the highest.")
@_own_team_option
@_fights_option(help=f"The most fights to play, over all builds. Default: {DEFAULT_BUDGET:,}.")
@_study_options
def optimise_command(runner: StudyRunner, **what: Any) -> None:
    """Find a fighter's best builds within a budget.

    \b
    A prices file looks like this:
      budget: 6
      skills.swords: 2..6          # the lowest is free, and each step costs 1
      armour: {none: 0, mail: 2}   # value: price
      traits: {venomous: 2}        # a list takes any number of these
    """
    from fistful.sim.lab.optimise.search import OptimiseStudy

    runner.ask(OptimiseStudy(runner.setup(), **what), "advice:builds_report")


@click.command("review")
@file_option("-o", "--output", metavar="FILE.html", help="Also write it as one page to share.")
@_team_option
@_fights_option(help=_REVIEW_FIGHTS)
@_study_options
def review_command(runner: StudyRunner, output: Path | None, team: str | None) -> None:
    """Playtest a scenario, and say what is wrong with it."""
    from fistful.sim.lab.review.study import Review, ReviewStudy

    def write_page(review: Review) -> None:
        if output is not None:
            from fistful.sim.lab.review.page import review_page

            files.write_text(output, review_page(review), force=runner.force)
            if runner.for_people:
                say(f"\nWrote {output}")

    if output is not None:
        if runner.csv is not None and output.resolve() == runner.csv.resolve():
            raise FistfulError("--output and --csv name the same file")
        files.require_writable(output, runner.force)
    runner.ask(ReviewStudy(runner.setup(), team), "advice:review_report", write_page)
