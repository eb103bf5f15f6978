"""`odds` and `matrix`: exact answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.lab.setup import Setup
from fistful.sim.rules import stages
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.keys import fields_of
from fistful.sim.util.words import count, fold, match
from fistful.tui.cli import INTERRUPTED, dice, fights
from fistful.tui.cli.asking import Output, csv_options, follow, output_options
from fistful.tui.cli.options import flag_option, gathered, name_option, set_option
from fistful.tui.cli.output import warn

_CHOOSE = "Make one of the game's choices, as in push=yes. Repeatable."
_DEFENCE = "Such as dodge or none. Default: the game's, as the largest."


@click.group("odds")
def odds_command() -> None:
    """Exact odds of a roll, an attack or a duel."""


def _rows(head: str, chances: Mapping[int, float], exact: bool) -> list[dict[str, Any]]:
    mark = {} if exact else {"exact": False}
    return [{head: value, "chance": chance, **mark} for value, chance in chances.items()]


@odds_command.command("roll", context_settings=dice.NEGATIVE_POOLS)
@dice.pool_options
@gathered(Output, csv_options)
def _roll(output: Output, pool: int, tn: str | None, advantage: int, **game_options: Any) -> None:
    """The odds of a test with a pool of DICE."""
    game, test = dice.typed_test(pool, tn=tn, advantage=advantage, **game_options)
    odds = test.odds()
    edge = f", advantage {advantage:+}" if advantage else ""
    title = f"{count(pool, 'die', 'dice')} against {tn or 1}{edge} ({game.title})"
    fields = fields_of(odds, "success", "mishap", "successes", "exact")
    output.give(fields, _rows("successes", odds.successes, odds.exact), "exact:roll_report", title, odds)


def _choices(ctx: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for name, _, answer in (text.partition("=") for text in typed):
        if not (name.strip() and answer.strip()):
            raise FistfulError(f"--choose {name}: write it as NAME=OPTION, such as push=yes")
        if chosen.setdefault(fold(name.strip()), answer.strip()) != answer.strip():
            raise FistfulError(f"--choose gives {name.strip()} two different options")
    return chosen


@odds_command.command("attack")
@click.argument("scenario")
@click.argument("attacker")
@click.argument("target")
@name_option("--with", "using", help="The weapon, spell, move or action. Default: the first.")
@name_option("--defence", "--defense", help=_DEFENCE)
@click.option("--choose", multiple=True, callback=_choices, metavar="NAME=OPTION", help=_CHOOSE)
@flag_option("--nonlethal", "--non-lethal", help="Struck to subdue.")
@set_option
@output_options
def _attack(output: Output, scenario: str, overrides: tuple[str, ...], **attack: Any) -> None:
    """The odds of one attack, after `fight_start`, in reach and in the open."""
    using, defence, choose = attack["using"], attack["defence"], attack["choose"]
    if defence and fold(choose.get("defence", defence)) != fold(defence):
        raise FistfulError("--choose and --defence give two different defences")
    state = stages.opening_state(fights.changed_scenario(scenario, overrides))
    striker, struck = state.fighter(attack["attacker"]), state.fighter(attack["target"])
    odds = staged_attack_odds(state, **attack)
    names = [option.name for option in attack_options(state, striker)]
    weapon = (match(using, names) or using) if using else names[0]
    action = f"attacks {struck.name} with {weapon}" if weapon in names else f"uses {weapon} on {struck.name}"
    answers = {"defence": defence, **choose}
    answer = "".join(f", {name} {option}" for name, option in answers.items() if option)
    title = f"{striker.name} {action}{', non-lethal' * attack['nonlethal']}{answer}"
    fields = fields_of(odds, "hit", "mean_damage", "damage", "down", "conditions", "exact")
    rows = _rows("damage", odds.damage, odds.exact)
    output.give(fields, rows, "exact:attack_report", title, odds, state.game.file.notice)


@odds_command.command("duel")
@click.argument("scenario")
@set_option
@output_options
def _duel(output: Output, scenario: str, overrides: tuple[str, ...]) -> None:
    """The result of a duel between two fighters who start in reach.

    Both play as the `simple` tactic, whatever their own. For any other fight, use `batch`.
    """
    from fistful.sim.lab.duel import solve_duel

    loaded = fights.changed_scenario(scenario, overrides)
    duel, notice = solve_duel(loaded), loaded.game.file.notice
    output.give(duel.fields(), duel.rows(), "exact:duel_report", loaded.name, duel, notice)


@click.command("matrix")
@click.argument("scenario")
@name_option("--fighter", help="Who tries each weapon. Default: the first of the party.")
@name_option("--against", help="Who wears each armour. Default: a copy of the fighter.")
@flag_option("--own-skills", help="Use the sheet's skill with each weapon, not its best.")
@set_option
@output_options
def matrix_command(output: Output, scenario: str, overrides: Sequence[str], **what: Any) -> None:
    """Try each weapon against each armour.

    Gives the exact damage per AP, and the chance to win a duel when striking first and when striking second.
    """
    from fistful.sim.lab.matrix import fill_matrix

    setup = Setup.load(scenario, overrides)
    warn(setup.warnings(all_gear=True))
    matrix = follow(fill_matrix(setup, **what), "Solving")
    if matrix is not None:
        notice = setup.scenario.game.file.notice
        output.give(matrix.fields(), matrix.rows(), "exact:matrix_report", matrix, notice)
    if matrix is None or matrix.progress < 1:
        raise click.exceptions.Exit(INTERRUPTED)
