"""The rest of a turn as the planner would play it, for a person to look at."""

from typing import NamedTuple

from fistful.sim.bots.planner.turn import plan_turn
from fistful.sim.bots.simple import default_answer
from fistful.sim.engine.loop import refusal, step
from fistful.sim.model.commands import Command, EndTurn
from fistful.sim.model.dice import Call, Dice
from fistful.sim.model.events import Source
from fistful.sim.model.state import State

MOST_STEPS = 30


class AverageDice:
    """Dice whose faces are spread evenly, and rounded in favour of whoever acts."""

    def take(self, call: Call) -> tuple[tuple[int, ...], Source]:
        faces, dice = sorted(call.pool.die.faces), call.pool.dice
        lean = 0.4 if call.opposing else 0.6
        return tuple(faces[int((die + lean) / dice * len(faces))] for die in range(dice)), Source.SCRIPT

    def finish(self) -> None:
        pass


class Foreseen(NamedTuple):
    """A command, and the fight as it was imagined just before it."""

    command: Command
    state: State

    def fits(self, state: State) -> bool:
        """Whether it is still allowed, with its actor and its target as they were imagined."""
        return self._scene(state) == self._scene(self.state) and refusal(state, self.command) is None

    def _scene(self, state: State) -> object:
        actor, target = map(state.fighters.get, (state.active or "", getattr(self.command, "target", "")))
        return state.round, state.active, actor and actor.ap, [(f.at, f.status) for f in (actor, target) if f]


def suggest(state: State) -> list[Foreseen]:
    """The commands of whoever has the turn, up to its end. No die to come is looked at."""
    who, state, found = state.active, state.copy(), list[Foreseen]()
    while who and state.active == who and not state.ended and len(found) < MOST_STEPS:
        if state.pending is not None:
            command = default_answer(state.pending)
        else:
            command = plan_turn(state, state.fighters[who])
            found.append(Foreseen(command, state.copy()))
            if isinstance(command, EndTurn):
                break
        step(state, command, Dice(0, given=AverageDice()))
    return found
