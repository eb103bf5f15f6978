"""`roll`, and the options that it shares with `odds roll`."""

from typing import Any

import click

from fistful.sim.games import DEFAULT
from fistful.sim.model.dice import Dice, ListedDice, fresh_seed, parse_faces
from fistful.sim.model.events import Source
from fistful.sim.model.timeline import LogStep
from fistful.sim.rules.game import Game
from fistful.sim.rules.plain_tests import LoneTest, lone_test
from fistful.sim.scenario import doubts, load
from fistful.sim.story.report import tell_step
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError
from fistful.tui.cli import options, output


class _Pool(click.IntRange):
    name = "number of dice"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        value, _, sides = str(value).lower().partition("d")
        if ctx and sides:
            ctx.meta["sides"] = sides
        return super().convert(value, param, ctx)


def typed_test(
    pool: int, ruleset: str, tn: str | None, advantage: int, overrides: tuple[str, ...]
) -> tuple[Game, LoneTest]:
    """A pool may be typed as 3d6, but only with the game's own dice."""
    game, rules = load.load_game_and_rules(ruleset, overrides)
    output.warn(doubts.rule_warnings(ruleset, overrides))
    typed, own = click.get_current_context().meta.get("sides"), game.file.dice.sides
    if typed and (game.file.dice.faces or typed != str(own.constant if own else 6)):
        raise FistfulError(f"the dice of {game.title} are not d{typed}s; give only their number")
    return game, lone_test(game, rules, pool, tn, advantage)


NEGATIVE_POOLS = {"ignore_unknown_options": True}
"""Context settings under which `-2` is a pool, and not an option."""
_ADVANTAGE = click.IntRange(-limits.NUMBER, limits.NUMBER)
_TN = "The successes needed (default 1); '20/5 minutes' is extended."
_RULESET = "A bundled game, or a game's file."
pool_options = options.together(
    click.argument("pool", metavar="DICE", type=_Pool(-limits.POOL_DICE, limits.POOL_DICE)),
    click.option("--ruleset", default=DEFAULT, show_default=True, metavar="GAME", help=_RULESET),
    click.option("--tn", "--difficulty", "tn", metavar="N", help=_TN),
    click.option("--advantage", type=_ADVANTAGE, default=0, help="Added to the hits, in 66."),
    options.set_option,
    options.json_option,
)
"""Adds `pool`, `ruleset`, `tn`, `advantage`, `overrides` and `as_json`."""


@click.command("roll", context_settings=NEGATIVE_POOLS)
@pool_options
@click.option("--faces", metavar="5,4,2", help="Use these faces: the first roll, then any rerolls.")
@options.seed_option
def roll_command(as_json: bool, faces: str | None, seed: int | None, **what: Any) -> None:
    """Make one test with a pool of DICE."""
    game, test = typed_test(**what)
    given = None if faces is None else ListedDice(parse_faces(faces), Source.TYPED)
    seed = fresh_seed() if seed is None else seed
    events, fields = test.roll(Dice(seed, given=given))
    if given:
        given.finish()
    if as_json:
        output.print_json({**fields, "seed": None if given else seed})
    else:
        story = tell_step(LogStep(0, None, tuple(events)), game)
        output.say(*(line.text for line in story), *([] if given else [f"Seed {seed}."]))
