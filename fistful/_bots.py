"""Seats a user's bots at a fight, and holds them to what a player may do."""

from collections.abc import Mapping

from fistful._position import Bot, Position
from fistful.sim.bots.tactics import choose
from fistful.sim.engine.loop import refusal
from fistful.sim.model.commands import Command
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State
from fistful.sim.scenario.actions import is_for_gm, read_action
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.words import hint, match

DECISIONS_A_ROUND = 1000
"""A bot that makes more for one fighter is taken to be stuck."""


class Seats:
    """A chooser for `play_out`. `bots` are by fighter or by team, and a fighter's own comes first."""

    def __init__(self, scenario: Scenario, bots: Mapping[str, Bot]) -> None:
        sheets = [sheet for fight in scenario.chain for sheet in fight.fighters]
        known = dict.fromkeys([*(sheet.team for sheet in sheets), *(sheet.name for sheet in sheets)])
        self._bots: dict[str, Bot] = {}
        for name, bot in bots.items():
            if not match(name, known):
                raise FistfulError(f"there is no team or fighter called '{name}'{hint(name, known)}")
            self._bots |= {each: bot for each in known if match(name, [each])}
        self._moment: tuple[State, int, int] | None = None
        self._made: dict[str, int] = {}

    def __call__(self, state: State) -> Command | None:
        me = state.decider if state.contested else None
        bot = me and (self._bots.get(me.name) or self._bots.get(me.team))
        action = bot(Position(state.copy())) if bot else None
        if me is None or action is None:
            return choose(state)
        try:
            self._count(state, me)
            command, dice = read_action(state.game, action)
            if dice is not None:
                raise IllegalAction("a bot cannot choose its dice")
            if is_for_gm(state, me, command):
                raise IllegalAction("only the GM can do that")
            if reason := refusal(state, command):
                raise IllegalAction(reason)
        except IllegalAction as error:
            raise IllegalAction(f"{me.name}'s bot chose {action!r} in round {state.round}: {error}") from None
        return command

    def _count(self, state: State, me: Fighter) -> None:
        last = self._moment
        if last is None or last[0] is not state or last[1:] != (state.stage, state.round):
            self._moment, self._made = (state, state.stage, state.round), {}
        self._made[me.name] = self._made.get(me.name, 0) + (state.pending is None)
        if self._made[me.name] > DECISIONS_A_ROUND:
            raise IllegalAction(f"it has made {DECISIONS_A_ROUND} decisions without ending its turn")
