"""What happens in FistFulla6, beyond what every game shares."""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from fistful.sim.games.fistfulla6.commands import Wound
from fistful.sim.games.fistfulla6.fighter import Care, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.model.events import Event, HealthSet, Request, Strike, Term
from fistful.sim.util.keys import SPARSE


class Mode(StrEnum):
    MELEE = "melee"
    RANGED = "ranged"
    SPELL = "spell"
    GRAPPLE = "grapple"
    ESCAPE = "escape"
    CONTEST = "contest"
    """An own action's `opposed` roll."""


@frozen
class Refreshed(Event):
    """A round gave each fighter this much AP, and cleared its count of defences and free attacks."""

    ap: Mapping[str, int]

    def apply(self, state: State) -> None:
        for name, ap in self.ap.items():
            fighter = state.fighters[name]
            fighter.ap, fighter.ap_owed, fighter.defences, fighter.free_attack_used = ap, 0, 0, False


@frozen
class Attacked(Request):
    """`attacker` set upon `who`, buying `bought` dice. `ap`, `mp` and `two_handed` are now the attacker's.

    `cause` is the action that it is part of, or the trait that made it as a free attack.
    """

    attacker: str
    mode: Mode
    weapon: str
    nonlethal: bool
    bought: int
    ap: int
    mp: int
    two_handed: str | None
    cause: str | None = field(default=None, metadata=SPARSE)

    def apply(self, state: State) -> None:
        state.pending = self
        attacker = state.fighters[self.attacker]
        attacker.ap, attacker.mp, attacker.two_handed = self.ap, self.mp, self.two_handed
        if self.free and self.cause is None:
            attacker.free_attack_used = True


@frozen
class Defended(Event):
    """The target chose a defence, buying `bought` dice. `ap`, `mp` and `defences` are now its own."""

    who: str
    defence: str
    bought: int
    ap: int
    mp: int
    defences: int

    def apply(self, state: State) -> None:
        state.pending = None
        defender = state.fighters[self.who]
        defender.ap, defender.mp, defender.defences = self.ap, self.mp, self.defences


@frozen
class Struck(Strike):
    """An attack or a harmful spell hit or missed. `terms` make up the damage of a hit."""

    net: int
    nonlethal: bool
    terms: tuple[Term, ...]


@frozen
class TrackSet(HealthSet):
    """A fighter's damage track changed. `penalty` is the dice that it now costs."""

    lethal: int
    nonlethal: int
    penalty: int
    in_force: int | None = field(default=None, metadata=SPARSE)
    """The dice that a new tier costs with the fighter's traits, where that is not `penalty`."""

    def apply(self, state: State) -> None:
        HealthSet.apply(self, state)
        fighter = state.fighters[self.who]
        fighter.lethal, fighter.nonlethal, fighter.penalty = self.lethal, self.nonlethal, self.penalty


@frozen
class ApLost(Event):
    """A fumble cost 1 AP. The fighter now has `ap`, and `owed` comes off the next round's."""

    who: str
    ap: int
    owed: int

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.ap, fighter.ap_owed = self.ap, self.owed


@frozen
class Sprinted(Event):
    """A fighter bought `cells` of movement, and now has this `ap` and `movement`."""

    who: str
    cells: int
    ap: int
    movement: int

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.ap, fighter.movement = self.ap, self.movement


@frozen
class Grappled(Event):
    """A grapple took hold of `target`, or failed to."""

    who: str
    target: str
    held: bool

    def apply(self, state: State) -> None:
        if self.held:
            state.fighters[self.who].holding = self.target
            state.fighters[self.target].held_by += (self.who,)


@frozen
class Released(Event):
    """`who` no longer holds `target`, who may have `escaped`."""

    who: str
    target: str
    escaped: bool

    def apply(self, state: State) -> None:
        state.fighters[self.who].holding = None
        target = state.fighters[self.target]
        target.held_by = tuple(holder for holder in target.held_by if holder != self.who)


@frozen
class HeldFast(Event):
    """`who` kept hold of `target`, who tried to escape."""

    who: str
    target: str


class Deed(StrEnum):
    SPELL = "spell"
    TEST = "test"
    FIRST_AID = "first_aid"
    MEDICINE = "medicine"


@frozen
class Began(Event):
    """A fighter began an unopposed action, and now has this `ap` and `mp`. `name` is the spell or test."""

    who: str
    deed: Deed
    name: str
    target: str | None
    ap: int
    mp: int

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.ap, fighter.mp = self.ap, self.mp


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    GOING = "going"


@frozen
class Tested(Event):
    """A roll of a test left it at `successes` of `tn`. `seconds` is an extended test's time so far."""

    who: str
    result: Result
    successes: int
    tn: int
    seconds: int | None


@frozen
class Progressed(Event):
    """A fighter's extended tests in a fight now stand so: successes, and the round of the last roll."""

    who: str
    progress: Mapping[str, tuple[int, int]]

    def apply(self, state: State) -> None:
        state.fighters[self.who].progress = self.progress


@frozen
class Healed(Event):
    """Damage was removed from `who`. `terms` make up the amount on offer."""

    who: str
    lethal: int
    nonlethal: int
    terms: tuple[Term, ...]


@frozen
class Treated(Event):
    """A fighter's record of treatment changed. `helps` is the recovery that gained `successes`, if any."""

    who: str
    care: Care
    helps: Wound | None = None
    successes: int = 0

    def apply(self, state: State) -> None:
        state.fighters[self.who].care = self.care


@frozen
class AbilitySet(Event):
    """A fighter's ability damage is now `ability`, after `stat` changed by `change`."""

    who: str
    ability: tuple[tuple[Stat, int], ...]
    stat: Stat
    change: int
    by_gm: bool

    def apply(self, state: State) -> None:
        state.fighters[self.who].ability = self.ability


@frozen
class Rested(Event):
    """Everyone rested for `seconds`. `rested` is the total over the run."""

    seconds: int
    rested: int

    def apply(self, state: State) -> None:
        state.rested, state.camped = self.rested, True


@frozen
class CannotHeal(Event):
    """A resting fighter has no dice for natural recovery."""

    who: str


@frozen
class MpRestored(Event):
    """Rest gave back `amount` MP, and the fighter now has `mp`."""

    who: str
    amount: int
    mp: int

    def apply(self, state: State) -> None:
        state.fighters[self.who].mp = self.mp


@frozen
class TimePassed(Event):
    """The game clock now reads `clock` seconds."""

    seconds: int
    clock: int

    def apply(self, state: State) -> None:
        state.clock = self.clock


@frozen
class Adjusted(Event):
    """The GM set a fighter's numbers, and it now has this `ap` and `mp`. `changed` lists the new values."""

    who: str
    ap: int
    mp: int
    changed: tuple[Term, ...]

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.ap, fighter.mp = self.ap, self.mp
