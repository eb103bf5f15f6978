"""A 66 character in play."""

from attrs import define, field, frozen

from fistful.sim.games.sixtysix.sheet import Rules, Sheet
from fistful.sim.model import state
from fistful.sim.rules import play
from fistful.sim.util.keys import SPARSE


@frozen
class LastCheck:
    """A check whose hits its roller may still give up."""

    hits: int
    difficulty: int | None


@define(kw_only=True)
class Fighter(state.Fighter):
    sheet: Sheet
    acted: bool = False
    """Whether it has used this turn's move."""
    last_check: LastCheck | None = None

    spare: int = field(default=0, metadata=SPARSE)
    """The moves that an effect has given it beyond the turn's one."""

    def resource(self, name: str) -> int:
        return (not self.acted) + self.spare if name == "ap" else super().resource(name)

    def set_resource(self, name: str, value: int) -> None:
        if name == "ap":
            self.acted, self.spare = not value, max(0, value - 1)
        else:
            super().set_resource(name, value)

    def begin_turn(self) -> None:
        self.acted, self.spare = False, 0


State = state.State[Fighter, Rules]
Play = play.Play[Fighter, Rules]
