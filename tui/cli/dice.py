"""`roll`, and the options that it shares with `odds roll`."""

from typing import Any

import click

from fistful.sim.engine.plain_rolls import roll_alone
from fistful.sim.games import DEFAULT
from fistful.sim.model.dice import Dice, fresh_seed
from fistful.sim.model.entered_dice import ListedDice, parse_faces
from fistful.sim.model.events import Source
from fistful.sim.model.sheet import Rules
from fistful.sim.model.timeline import Step
from fistful.sim.rules.game import Game
from fistful.sim.story.report import tell_step
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError
from fistful.tui.cli.changes import changed_rules
from fistful.tui.cli.options import json_option, seed_option, set_option, together
from fistful.tui.cli.output import print_json, say


class _Pool(click.IntRange):
    name = "number of dice"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        value, _, sides = str(value).lower().partition("d")
        if ctx and sides:
            ctx.meta["sides"] = sides
        return super().convert(value, param, ctx)


def game_to_roll(ruleset: str, overrides: tuple[str, ...]) -> tuple[Game, Rules]:
    """A pool may be typed as 3d6, but only with the game's own dice."""
    game, rules = changed_rules(ruleset, overrides)
    typed, own = click.get_current_context().meta.get("sides"), game.file.dice.sides
    if typed and (game.file.dice.faces or typed != str(own.constant if own else 6)):
        raise FistfulError(f"the dice of {game.title} are not d{typed}s; give only their number")
    return game, rules


NEGATIVE_POOLS = {"ignore_unknown_options": True}
"""Context settings under which `-2` is a pool, and not an option."""


pool_options = together(
    click.argument("pool", metavar="DICE", type=_Pool(-limits.POOL_DICE, limits.POOL_DICE)),
    click.option(
        "--ruleset",
        default=DEFAULT,
        show_default=True,
        metavar="GAME",
        help="A bundled game, or a game's file.",
    ),
    click.option(
        "--tn",
        "--difficulty",
        "tn",
        metavar="N",
        help="The successes needed (default 1); '20/5 minutes' is extended.",
    ),
    click.option(
        "--advantage",
        type=click.IntRange(-limits.NUMBER, limits.NUMBER),
        default=0,
        help="Added to the hits, in 66.",
    ),
    set_option,
    json_option,
)
"""Adds `pool`, `ruleset`, `tn`, `advantage`, `overrides` and `as_json`."""


@click.command("roll", context_settings=NEGATIVE_POOLS)
@pool_options
@click.option("--faces", metavar="5,4,2", help="Use these faces: the first roll, then any rerolls.")
@seed_option
def roll_command(
    pool: int,
    ruleset: str,
    tn: str | None,
    advantage: int,
    overrides: tuple[str, ...],
    as_json: bool,
    faces: str | None,
    seed: int | None,
) -> None:
    """Make one test with a pool of DICE."""
    game, rules = game_to_roll(ruleset, overrides)
    given = None if faces is None else ListedDice(parse_faces(faces), Source.TYPED)
    seed = fresh_seed() if seed is None else seed
    events, fields = roll_alone(game, rules, pool, tn, advantage, Dice(seed, given=given))
    if given:
        given.finish()
    if as_json:
        print_json({**fields, "seed": None if given else seed})
        return
    story = [line.text for line in tell_step(Step(0, None, tuple(events)), game)]
    say("\n".join(story if given else [*story, f"Seed {seed}."]))
