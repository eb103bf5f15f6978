"""`odds` and `matrix`: exact answers."""

from typing import Any

import click

from fistful.sim.engine.staging import staged_attack_odds
from fistful.sim.rules.registry import game_named, game_of
from fistful.sim.rules.stages import opening_state
from fistful.sim.util.words import count, match
from fistful.tui.cli import INTERRUPTED
from fistful.tui.cli.asking import Output, csv_options, follow, output_options
from fistful.tui.cli.changes import changed_rules, changed_scenario, warn
from fistful.tui.cli.dice import NEGATIVE_POOLS, pool_options
from fistful.tui.cli.options import set_option


@click.group("odds")
def odds_command() -> None:
    """Exact odds of a roll, an attack or a duel."""


@odds_command.command("roll", context_settings=NEGATIVE_POOLS)
@pool_options
@csv_options
def _roll(
    pool: int, ruleset: str, tn: str | None, advantage: int, overrides: tuple[str, ...], **how: Any
) -> None:
    """The odds of a test with a pool of DICE."""
    output, game = Output(**how).check(), game_named(ruleset)
    odds = game.odds.roll_odds(changed_rules(ruleset, overrides), pool, tn, advantage)
    edge = f", advantage {advantage:+}" if advantage else ""
    output.give(
        {"success": odds.success, "mishap": dict(odds.mishap), "successes": dict(odds.successes)},
        [{"successes": successes, "chance": chance} for successes, chance in odds.successes.items()],
        "exact.roll_report",
        f"{count(pool, 'die', 'dice')} against {tn or 1}{edge} ({game.title})",
        odds,
    )


@odds_command.command("attack")
@click.argument("scenario")
@click.argument("attacker")
@click.argument("target")
@click.option(
    "--with", "using", metavar="NAME", help="The weapon, spell, move or action. Default: the first."
)
@click.option(
    "--defence", "--defense", metavar="NAME", help="dodge, block, parry or none. Default: the largest."
)
@click.option("--nonlethal", "--non-lethal", is_flag=True, help="Strike to subdue.")
@set_option
@output_options
def _attack(
    scenario: str,
    attacker: str,
    target: str,
    using: str | None,
    defence: str | None,
    nonlethal: bool,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """The odds of one attack, after `fight_start`, in reach and in the open."""
    output, state = Output(**how).check(), opening_state(changed_scenario(scenario, overrides))
    game, striker, struck = game_of(state), state.fighter(attacker), state.fighter(target)
    odds = staged_attack_odds(state, attacker, target, using, defence, nonlethal)
    names = game.odds.attack_names(striker)
    weapon = (match(using, names) or using) if using else names[0]
    action = f"attacks {struck.name} with {weapon}" if weapon in names else f"uses {weapon} on {struck.name}"
    answer = f", defence {defence}" if defence else ""
    output.give(
        {"hit": odds.hit, "mean_damage": odds.mean_damage, "damage": dict(odds.damage), "down": odds.down}
        | ({} if odds.conditions is None else {"conditions": dict(odds.conditions)}),
        [{"damage": amount, "chance": chance} for amount, chance in odds.damage.items()],
        "exact.attack_report",
        f"{striker.name} {action}{', non-lethal' * nonlethal}{answer}",
        odds,
        game.fight_notice,
    )


@odds_command.command("duel")
@click.argument("scenario")
@set_option
@output_options
def _duel(scenario: str, overrides: tuple[str, ...], **how: Any) -> None:
    """The result of a duel between two fighters who start in reach.

    Both play as the `simple` tactic, whatever their own. For any other fight, use `batch`.
    """
    from fistful.sim.lab.duel import solve_duel

    output, loaded = Output(**how).check(), changed_scenario(scenario, overrides)
    duel, notice = solve_duel(loaded), game_named(loaded.ruleset).fight_notice
    output.give(duel.fields(), duel.rows(), "exact.duel_report", loaded.name, duel, notice)


@click.command("matrix")
@click.argument("scenario")
@click.option("--fighter", metavar="NAME", help="Who tries each weapon. Default: the first of the party.")
@click.option("--against", metavar="NAME", help="Who wears each armour. Default: a copy of the fighter.")
@click.option("--own-skills", is_flag=True, help="Use the sheet's skill with each weapon, not its best.")
@set_option
@output_options
def matrix_command(
    scenario: str,
    fighter: str | None,
    against: str | None,
    own_skills: bool,
    overrides: tuple[str, ...],
    **how: Any,
) -> None:
    """Try each weapon against each armour.

    Gives the exact damage per AP, and the chance to win a duel when striking first and when striking second.
    """
    from fistful.sim.lab.matrix import fill_matrix
    from fistful.sim.lab.setup import Setup

    output, setup = Output(**how).check(), Setup.load(scenario, overrides)
    warn(setup.warnings(all_gear=True))
    matrix = follow(fill_matrix(setup, fighter, against, own_skills), "Solving")
    if matrix is not None:
        notice = game_named(setup.scenario.ruleset).fight_notice
        output.give(matrix.fields(), matrix.rows(), "exact.matrix_report", matrix, notice)
    if matrix is None or matrix.progress < 1:
        raise click.exceptions.Exit(INTERRUPTED)
