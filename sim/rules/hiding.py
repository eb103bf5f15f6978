"""The GM's `hide` and `reveal`."""

from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event
from fistful.sim.model.hiding import Concealed, Hide, Reveal, Revealed
from fistful.sim.model.state import State
from fistful.sim.rules.game import Decider
from fistful.sim.rules.legality import named


def _decide(state: State, command: Hide | Reveal, dice: Dice) -> list[Event]:
    event = Concealed if isinstance(command, Hide) else Revealed
    return [event(name) for name in dict.fromkeys(named(state, who).name for who in command.who or ("",))]


DECIDERS: dict[type[Command], Decider] = {Hide: _decide, Reveal: _decide}
