"""The GM's `hide` and `reveal`."""

from fistful.sim.model.commands import Command
from fistful.sim.model.hiding import Concealed, Hide, Reveal, Revealed
from fistful.sim.rules.game_part import Decider
from fistful.sim.rules.legality import named
from fistful.sim.rules.play import Play


def _decide(play: Play, command: Hide | Reveal) -> None:
    state = play.state
    event = Concealed if isinstance(command, Hide) else Revealed
    play.emit(
        *([event(name) for name in dict.fromkeys(named(state, who).name for who in command.who or ("",))])
    )


DECIDERS: dict[type[Command], Decider] = {Hide: _decide, Reveal: _decide}
