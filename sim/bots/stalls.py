"""Getting `smart` and `expert` out of positions in which their own ladders would go round for ever.

A remedy is taken only when playing on without one is shown to come back to the same position with no die
rolled, or with a runner that is only ever struck. Only in that second case can it change a fight that would
have ended, since the blows might have felled the runner.
"""

from collections.abc import Callable

from fistful.sim.bots.expert import PATIENCE
from fistful.sim.bots.footwork import Way
from fistful.sim.bots.smart import Smart
from fistful.sim.engine.loop import decide, settle
from fistful.sim.model.commands import Command, EndTurn
from fistful.sim.model.dice import Call, Dice
from fistful.sim.model.events import Rolled, Source
from fistful.sim.model.faces import Counts
from fistful.sim.model.state import UP, State, Status
from fistful.sim.rules.play import Play
from fistful.sim.rules.registry import game_of

FORESIGHT = 40
"""The most rounds that it plays ahead to see whether a fight is going anywhere."""
SIDESTEP = 2
"""A detour of no more than this is a step round someone, and does not lead away from them."""


class _Blanks:
    def take(self, call: Call) -> tuple[Counts, Source]:
        return Counts(0), Source.SCRIPT

    def finish(self) -> None:
        pass


def goes_in_circles(state: State, choose: Callable[[State], Command | None], pacing: str = "") -> bool:
    """Whether the fight, played on by `choose`, repeats itself before anyone rolls a die.

    If a team is `pacing`, blows that it takes on the way and never returns are no progress, and all miss.
    """
    if any(objective.survive for objective in state.scenario.victory.values()):
        return False
    game, state, seen, last = game_of(state), state.copy(), set(), state.round + FORESIGHT
    while state.round < last and not state.ended and (command := choose(state)):
        began, play = state.round, Play(state, Dice(0, given=_Blanks()))
        counts = not pacing or state.fighters[state.active or ""].team == pacing
        decide(game, play, command)
        if counts and (state.pending or any(isinstance(event, Rolled) for event in play.events)):
            return False
        play.dice = Dice(0)
        settle(game, play)
        fighters = state.fighters.values()
        if state.round > max(began, PATIENCE) and all(f.status is not Status.WAITING for f in fighters):
            position = tuple((f.at, f.hp_left, f.conditions, f.numbers) for f in fighters)
            if position in seen:
                return True
            seen.add(position)
    return False


def remedy(bot: Smart, command: Command) -> Command | None:
    """Something else to do in place of `command`, if the bot is in a position where stalls arise."""
    if bot.way:
        return _get_past(bot, bot.way, command)
    if type(command) is EndTurn and bot.me.movement and bot.actions and not bot.state.rolls:
        return _make_way(bot)
    return None


def _get_past(bot: Smart, way: Way, command: Command) -> Command | None:
    """If enemies bar its way, fight them, or keep to the way round even once they are too far to notice."""
    board, feet = bot.board, bot.feet
    held = [enemy.cell for _, _, enemy in bot.foes]
    if set(way.cells).isdisjoint(held) and (len(way.cells) <= feet.movement or not feet.paths.origin[2]):
        return None
    enemies = board.layout.mask(held)
    around, through = (feet.way_by(board.paths(bot.here, False, barred), way) for barred in (enemies, 0))
    if not through or (around and len(around.cells) <= len(through.cells) + SIDESTEP):
        return None
    step = bot.attack() or (bot.follow(around) if around else bot.close())
    return None if step == command else step


def _make_way(bot: Smart) -> Command | None:
    """If it can harm nobody, fall back, out of the way of an ally who can."""
    state, me, book = bot.state, bot.me, bot.book
    if not bot.foes or next(bot.goals(), None):
        return None
    allies = (f for f in map(state.fighters.__getitem__, state.order) if f.team == me.team and f.status is UP)
    for ally in allies:
        fighter = Smart(book, state, ally)
        if (goal := next(fighter.goals(), None)) and (way := fighter.feet.way_to(*goal)):
            along = {cell: index for index, cell in enumerate(way.cells)}
            if me.at in along:
                stops = bot.board.layout.cells(bot.feet.stops())
                return bot.feet.move_to(min(stops, key=lambda cell: along.get(cell, -1)))
    return None
