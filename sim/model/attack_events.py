"""What happens in an attack, and to wounds, in every game."""

from enum import StrEnum

from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.sheet import Mode
from fistful.sim.model.state import State, Status
from fistful.sim.util.classes import frozen

Value = int | str | tuple[int, ...]
"""What a step can work out: a number, the option that was chosen, or the faces of a roll."""


class Attacked(Event):
    """`attacker` set upon `who`, buying `bought` dice. `ap`, `mp` and `two_handed` are now the attacker's.

    `cause` is the action that it is part of, or the trait that made it as a free attack.
    A `free` attack with no `cause` is an opportunity attack. A `contest` is an action's opposed roll.
    """

    who: str
    free: bool
    attacker: str
    mode: Mode
    weapon: str
    nonlethal: bool
    bought: int
    ap: int
    mp: int
    two_handed: str | None
    cause: str | None = None

    def apply(self, state: State) -> None:
        attacker = state.fighters[self.attacker]
        attacker.ap, attacker.mp, attacker.two_handed = self.ap, self.mp, self.two_handed
        if self.free and self.cause is None:
            attacker.free_attack_used = True


class ConsequenceKind(StrEnum):
    DAMAGE = "damage"
    """`amount` to the target, on the track `name`."""
    HURT = "hurt"
    """`amount` to either side, on the track `name`, which nothing modifies. `word` is its cause."""
    MISHAP = "mishap"
    """The mishap `name`, which costs `amount` AP."""
    CHOICE = "choice"
    """The option `word` of the choice `name`, for which `terms` are paid."""
    GRANT = "grant"
    """A bonus of `amount` to the next roll, called `name`."""
    BONUSES_SPENT = "bonuses_spent"
    """The first `amount` of its bonuses to the next roll are used up."""
    EFFECTS = "effects"
    """The effects of the step at place `amount`."""


@frozen(cache_hash=True)
class Consequence:
    """Something that a step decided will happen. Steps change nothing themselves."""

    kind: ConsequenceKind
    side: int
    """0 for the attacker, and 1 for the target."""
    name: str = ""
    amount: int = 0
    terms: tuple[Term, ...] = ()
    word: str = ""


class Asked(Event):
    """An attack waits until `who` takes one of the `options` of a `choice`.

    `values` and `consequences` are what its steps have come to so far, so it can go on from a log.
    """

    who: str
    choice: str
    options: tuple[str, ...]
    attack: Attacked
    values: tuple[tuple[str, Value], ...] = ()
    consequences: tuple[Consequence, ...] = ()

    def apply(self, state: State) -> None:
        state.pending = self


class Chose(Event):
    """A fighter took an `option` of any choice but a defence. What it pays follows as `gained`."""

    who: str
    choice: str
    option: str

    def apply(self, state: State) -> None:
        state.pending = None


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


class Summed(Event):
    """A step worked out the `value` called `name`. If it had to reach a number, that is `against`."""

    who: str
    name: str
    value: int
    terms: tuple[Term, ...]
    against: int | None
    success: bool | None


class Struck(Event):
    """An attack hit or missed. `terms` make up the damage of a hit. `track` is null for the first.

    In 66 `defence` is `guard`, or `none` for an effect move. An action with no weapon hits with no terms.
    """

    who: str
    target: str
    weapon: str
    defence: str
    hit: bool
    damage: int
    net: int
    nonlethal: bool
    terms: tuple[Term, ...]
    track: str | None = None


class Overflowed(Event):
    """A blow ran over, and filled `amount` of another `track`. The `track_set` follows."""

    audience = Audience.OWN_TEAM
    who: str
    track: str
    amount: int


class TrackSet(Event):
    """A fighter's wounds changed. `was_tier` and `was_status` are those that it had.

    `in_force` is null unless traits make a new tier cost other than `penalty` dice.
    """

    who: str
    hp: int
    hp_left: int
    tier: int
    status: Status
    was_tier: int
    was_status: Status
    lethal: int
    nonlethal: int
    penalty: int
    """The dice that its wounds now cost."""
    in_force: int | None = None
    """The dice that a new tier costs with the fighter's traits, where that is not `penalty`."""
    tracks: tuple[tuple[str, int, int], ...] = ()
    """Each other track: its name, what is lost of it, and its size."""

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        if self.hp_left < fighter.hp_left:
            state.last_wound = state.round
        fighter.hp_left, fighter.tier, fighter.status = self.hp_left, self.tier, self.status
        fighter.lethal, fighter.nonlethal, fighter.penalty = self.lethal, self.nonlethal, self.penalty
        if self.tracks:
            fighter.tracks = tuple([(name, lost) for name, lost, _ in self.tracks])


class ApLost(Event):
    """A fumble cost 1 AP. The fighter now has `ap`, and `owed` comes off the next round's."""

    who: str
    ap: int
    owed: int

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.ap, fighter.ap_owed = self.ap, self.owed


class Healed(Event):
    """Damage was removed from `who`. `terms` make up the amount on offer."""

    who: str
    lethal: int
    nonlethal: int
    terms: tuple[Term, ...]


class AbilitySet(Event):
    """A fighter's ability damage is now `ability`, after `stat` changed by `change`."""

    sets = ("ability",)
    who: str
    ability: tuple[tuple[str, int], ...]
    stat: str
    change: int
    by_gm: bool


class Adjusted(Event):
    """The GM set a fighter's numbers, and it now has this `ap` and `mp`. `changed` lists the new values."""

    sets = ("ap", "mp")
    who: str
    ap: int
    mp: int
    changed: tuple[Term, ...]
