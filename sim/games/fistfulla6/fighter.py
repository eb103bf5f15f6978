"""A FistFulla6 fighter in play."""

from collections.abc import Mapping

from attrs import define, field, frozen

from fistful.sim.games.fistfulla6.gear import Av, Stat
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.sheet import Sheet
from fistful.sim.model import state
from fistful.sim.rules import play
from fistful.sim.util.memo import Memo


@frozen(kw_only=True)
class Derived:
    """The numbers that a sheet comes to under the house rules."""

    mp: int
    av: Av
    tier_starts: tuple[int, ...]
    """The HP lost at which tiers 1 to 4 begin."""
    memo: Memo = field(factory=Memo, init=False, eq=False, repr=False)
    """Pools and odds already worked out for this sheet under these rules. Like fighters share it."""
    token: object = field(factory=object, init=False, eq=False, repr=False)
    """Stands for this sheet in the keys of other fighters' memos."""


@frozen(kw_only=True)
class Care:
    """Its treatments. Times are readings of the game clock."""

    first_aid_at: int | None = None
    medicine_at: int | None = None
    lethal_bonus: int = 0
    nonlethal_bonus: int = 0
    """Medicine's successes, waiting for the next recovery roll of each kind."""


@define(kw_only=True)
class Fighter(state.Fighter):
    sheet: Sheet
    derived: Derived
    lethal: int
    nonlethal: int
    penalty: int
    """The dice that its wounds cost."""
    mp: int
    ability: tuple[tuple[Stat, int], ...] = ()
    """Points lost from each attribute."""
    ap: int = 0
    ap_owed: int = 0
    defences: int = 0
    """How many it has made this round."""
    free_attack_used: bool = False
    two_handed: str | None = None
    """The weapon it has swung with both hands since its turn began."""
    holding: str | None = None
    held_by: tuple[str, ...] = ()
    care: Care = Care()
    progress: Mapping[str, tuple[int, int]] = field(factory=dict)
    """For each extended test under way in a fight: its successes so far, and the round of its last roll."""

    def resource(self, name: str) -> int:
        return self.ap if name == "ap" else self.mp if name == "mp" else super().resource(name)

    def set_resource(self, name: str, value: int) -> None:
        if name in ("ap", "mp"):
            setattr(self, name, value)
        else:
            super().set_resource(name, value)

    def begin_turn(self) -> None:
        self.two_handed = None


State = state.State[Fighter, Rules]
Play = play.Play[Fighter, Rules]
