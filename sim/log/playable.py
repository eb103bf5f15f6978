"""Whether a logged fight is fit to be played on."""

from contextlib import suppress

from fistful.sim.bots.tactics import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.log.reader import Log
from fistful.sim.log.verify import verify
from fistful.sim.story.sheets import full_sheet
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import printable

_REHEARSAL_STEPS = 200


def _rehearse(fight: Fight) -> None:
    game, state = fight.game, fight.state
    with suppress(FistfulError):
        for fighter in state.fighters.values():
            full_sheet(state, fighter)
            for event in game.displaced(fighter):
                event.apply(state.copy())
        for _ in range(_REHEARSAL_STEPS):
            if (command := choose(state)) is None:
                return
            fight.apply(command)


def check_playable(log: Log, step: int) -> tuple[Problem, ...]:
    """A warning if the fight up to `step` is not what the rules give, or an error if it cannot go on.

    The rules trust a state, since they make every one. An edited log can hold a state that they never
    would, so bots first try it on a copy, where a failure costs nothing.
    """
    finding = verify(log, step)
    if finding is None:
        return ()
    doubt = printable(f"step {finding.step} is not what the rules give ({finding.message})")
    try:
        _rehearse(log.fight(step))
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        message = f"{doubt}, and the fight cannot go on from there; it can still be replayed"
        raise InputError(Problem(str(log.path), finding.line, message)) from None
    return (Problem(str(log.path), finding.line, f"{doubt}; play goes on from the log as it stands"),)
