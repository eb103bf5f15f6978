"""A game's plain test outside any fight, for `fistful roll` and `fistful odds roll`."""

import re
from typing import Any

from fistful.sim.model.dice import Dice
from fistful.sim.model.effect_events import Contested
from fistful.sim.model.events import Event
from fistful.sim.model.sheet import Rules
from fistful.sim.model.views import RollOdds
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game import Game
from fistful.sim.rules.plain_tests import bare_test, make_test, roll_report, test_odds
from fistful.sim.rules.play import Play
from fistful.sim.util.errors import IllegalAction


def _test(game: Game, rules: Rules, size: int, tn: str | None, advantage: int) -> AttackContext:
    if advantage:
        raise IllegalAction(f"{game.title} has no advantage: add or remove dice instead")
    if not re.fullmatch(r"\s*[+-]?[0-9]{1,6}\s*", tn or "1"):
        raise IllegalAction(f"'{tn}' is not a target number; {game.title} takes a whole number")
    return bare_test(game, rules, size, int(tn or 1))


def roll_alone(
    game: Game, rules: Rules, size: int, tn: str | None, advantage: int, dice: Dice
) -> tuple[list[Event], dict[str, Any]]:
    """One test's events, and the fields of `roll --json`."""
    if own := next((part.roll for part in game.parts if part.roll), None):
        return own(game, rules, size, tn, advantage, dice)
    context = _test(game, rules, size, tn, advantage)
    play = Play(context.state, dice)
    verdict = make_test(play, context)
    play.emit(Contested("", "roll", verdict.success, verdict.value("net")))
    return roll_report(play, verdict)


def roll_odds(game: Game, rules: Rules, size: int, tn: str | None, advantage: int) -> RollOdds:
    if own := next((part.roll_odds for part in game.parts if part.roll_odds), None):
        return own(game, rules, size, tn, advantage)
    return test_odds(_test(game, rules, size, tn, advantage))
