"""`batch`, `sweep`, `compare`, `balance` and `worth`: answers from many fights."""

from typing import Any

import click

from fistful.sim.lab.batch import WORTH_WATCHING, WhoWins
from fistful.sim.lab.compare import WhatAPointIsWorth, WhatChanges
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.sweep import HowItVaries, WhatBalancesIt
from fistful.sim.lab.trials import DEFAULT_FIGHTS, A, Effort, Question, Trial
from fistful.sim.lab.variations import parse_axis, parse_precision, parse_share
from fistful.sim.lab.workers import Workers
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError
from fistful.tui.cli import INTERRUPTED
from fistful.tui.cli.asking import Output, follow, output_options
from fistful.tui.cli.options import seed_option, set_option, together
from fistful.tui.cli.output import say

FAILED_CHECK = 1

_trial_options = together(
    set_option,
    click.option(
        "-n",
        "--fights",
        type=click.IntRange(1, limits.BATCH_FIGHTS),
        metavar="N",
        help=f"How many fights to play of each setup. Default: {DEFAULT_FIGHTS:,}.",
    ),
    click.option("--precision", metavar="1%", help="Stop once every 95% interval is this close either way."),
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
_team_option = click.option("--team", metavar="NAME", help="Whose wins count. Default: the party.")
_VARY = "PATH=VALUES"


class _Asker:
    def __init__(
        self,
        fights: int | None,
        precision: str | None,
        seed: int | None,
        jobs: int | None,
        scheduler: str | None,
        **how: Any,
    ) -> None:
        wanted = None if precision is None else parse_precision(precision)
        self._effort = Effort(fights=fights, precision=wanted, seed=seed)
        self._workers = Workers(jobs, scheduler)
        self.output = Output(**how).check()
        self._finished = False

    def ask(self, question: Question[A], report: str) -> A:
        trial = Trial(question, self._effort)
        follow(trial.run(self._workers), "Playing")
        self._finished, answer = trial.results.finished, question.answer(trial.results)
        if trial.results.tallies[0].fights or self.output.as_json:
            self.output.give(answer.fields(), answer.rows(), f"sampled.{report}", answer)
        else:
            say("No fight had finished.", err=True)
        return answer

    def leave(self) -> None:
        if not self._finished:
            raise click.exceptions.Exit(INTERRUPTED)

    def settle(self, question: Question[A], report: str) -> None:
        self.ask(question, report)
        self.leave()


@click.command("batch")
@click.argument("scenario")
@_trial_options
def batch_command(scenario: str, overrides: tuple[str, ...], **how: Any) -> None:
    """Play many fights: who wins, how often, and how.

    Exits with 1 if the scenario has an `expect: win_rate` that does not hold.
    """
    asker, setup = _Asker(**how), Setup.load(scenario, overrides)
    batch = asker.ask(WhoWins(setup), "batch_report")
    if asker.output.for_people:
        seeds = [(WORTH_WATCHING[name], seed) for name, seed in batch.seeds.items() if seed is not None]
        say("".join(f"\n{title + ':':<19}{setup.command(seed)}" for title, seed in seeds))
    asker.leave()
    for sentence in batch.unmet:
        say(f"failed: {sentence}", err=True)
    if batch.unmet:
        raise click.exceptions.Exit(FAILED_CHECK)
    if "win_rate" in setup.scenario.expect and asker.output.for_people:
        say("\nThe expected win rates hold.")


@click.command("sweep")
@click.argument("scenario")
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar=_VARY,
    help="As in PATH=1..6 or PATH=mail,plate. Once or twice.",
)
@_team_option
@_trial_options
def sweep_command(
    scenario: str, vary: tuple[str, ...], team: str | None, overrides: tuple[str, ...], **how: Any
) -> None:
    """Chart a win rate as one or two values vary."""
    asker, axes = _Asker(**how), [parse_axis(text) for text in vary]
    asker.settle(HowItVaries(Setup.load(scenario, overrides), axes, team), "sweep_report")


@click.command("balance")
@click.argument("scenario")
@click.option(
    "--vary", multiple=True, required=True, metavar=_VARY, help="The values to try, as in PATH=1..12."
)
@_team_option
@click.option("--target", default="50%", show_default=True, metavar="RATE", help="The win rate to aim for.")
@_trial_options
def balance_command(
    scenario: str,
    vary: tuple[str, ...],
    team: str | None,
    target: str,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """Find the value that comes closest to a win rate."""
    if len(vary) > 1:
        raise FistfulError("balance varies one value; `fistful sweep` takes two")
    asker, axis, rate = _Asker(**how), parse_axis(vary[0]), parse_share(target)
    asker.settle(WhatBalancesIt(Setup.load(scenario, overrides), axis, team, rate), "balance_report")


@click.command("compare")
@click.argument("scenario")
@click.argument("other", required=False)
@click.option("--base", multiple=True, metavar="PATH=VALUE", help="Change a value both before and after.")
@_trial_options
def compare_command(
    scenario: str, other: str | None, base: tuple[str, ...], overrides: tuple[str, ...], **how: Any
) -> None:
    """Play before and after a change on the same seeds.

    The change is each --set, or else the OTHER scenario. With two scenarios, --set applies to both.
    """
    asker = _Asker(**how)
    if other is not None:
        before, after = (Setup.load(source, (*base, *overrides)) for source in (scenario, other))
    elif overrides:
        before = Setup.load(scenario, base)
        after = before.varied(overrides)
    else:
        raise FistfulError(
            "say what to compare it with: a change such as --set rules.tie=graze, or another scenario"
        )
    asker.settle(WhatChanges(before, after), "comparison_report")


@click.command("worth")
@click.argument("scenario")
@click.option(
    "--fighter", metavar="NAME", help="A fighter or a numbered group. Default: the first of the party."
)
@_trial_options
def worth_command(scenario: str, fighter: str | None, overrides: tuple[str, ...], **how: Any) -> None:
    """Rank what +1 to each of a fighter's numbers is worth."""
    asker = _Asker(**how)
    asker.settle(WhatAPointIsWorth(Setup.load(scenario, overrides), fighter), "worth_report")
