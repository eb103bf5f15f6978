"""A 66 character in play."""

from attrs import define, frozen

from fistful.sim.games.sixtysix.sheet import Rules, Sheet
from fistful.sim.model import state


@frozen
class LastCheck:
    """A check whose hits its roller may still give up."""

    hits: int
    difficulty: int | None


@define(kw_only=True)
class Fighter(state.BaseFighter):
    sheet: Sheet
    acted: bool = False
    """Whether it has used this turn's move."""
    last_check: LastCheck | None = None

    def begin_turn(self) -> None:
        self.acted = False


State = state.State[Fighter, Rules]
