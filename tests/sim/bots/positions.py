"""Small positions for bots, on the pair of `tests.sim.arena`."""

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from tests.helpers import scenario, start
from tests.sim.arena import arena


def position(tactic="planner", ann=(), bor=(), **keys):
    """Neither has spells or MP unless they are given, and ann has the tactic."""
    plain = {"spells": [], "mp": 0}
    return arena(ann={**plain, "tactic": tactic, **dict(ann)}, bor={**plain, **dict(bor)}, **keys)


def turn(document, seed=1):
    """The fight after its first turn, and the commands of whoever had that turn."""
    fight, made = start(document, seed=seed), []
    who = fight.state.active
    while fight.state.active == who and fight.state.round == 1 and not fight.state.ended:
        command = fight.apply(choose(fight.state)).command
        if command.who == who:
            made.append(command)
    return fight, made


def deeds(document, seed=1):
    """What the first turn is spent on: the name of each weapon, spell or action used."""
    return [command.using for command in turn(document, seed)[1] if hasattr(command, "using")]


def endings(document, seeds=10):
    loaded = scenario(document)
    return [play_out(Fight(loaded, seed)).state for seed in range(seeds)]


def wins(document, team="red", seeds=10):
    return sum(state.winner == team for state in endings(document, seeds))


def gap(state, one="ann", other="bor"):
    return state.board.distance(state.fighters[one].at, state.fighters[other].at)
