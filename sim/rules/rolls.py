"""A roll whose dice are settled: throwing it, and reading what it shows. `roll_odds` gives its chances."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from attrs import evolve

from fistful.sim.model.dice import Dice, Pool
from fistful.sim.model.die import DICE, HIGHEST, HITS, LOWEST, ONES, SET, SET_FACE, Die, Faces, read_faces
from fistful.sim.model.effect_events import Tallied
from fistful.sim.model.events import Event, Rolled, Term
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.words import fold

Shown = tuple[tuple[Faces, Faces], ...]
"""For each kind of dice in a roll: the faces of its own dice, and of those that explosions added."""
JOINT = (HIGHEST, LOWEST, SET, SET_FACE)
"""The readings that are not a sum over the dice."""
COUNTED = frozenset((HITS, ONES, DICE))
"""The readings that are known of a roll that was typed as counts, with no faces."""
FACES, ADDED = "faces", "added"
"""As in `faces.0`: readings that keep the dice of one kind for a later reroll."""


@frozen(cache_hash=True, slots=False)
class Roll:
    name: str
    side: int
    purpose: str
    label: str
    pools: tuple[Pool, ...]
    readings: tuple[str, ...]
    """All that any step or trait reads of it, such as `hits` or `base.ones`."""
    keep: int | None = None
    """How many of the highest dice count, or if negative, of the lowest."""
    retry: tuple[frozenset[int], bool] | None = None
    """The faces that each let one miss be rolled again, and whether those rerolls can earn more."""
    again: tuple[frozenset[int], ...] | None = None
    """If this rerolls an earlier roll: for each kind, the faces that are picked up."""
    later: tuple[tuple[frozenset[int], ...], ...] | None = ()
    """The `again` of each later reroll. None if that cannot be known yet."""

    @cached_property
    def other_counts(self) -> tuple[str, ...]:
        """The game's own counts that are read of it, besides the one that is told with its faces."""
        counts = dict.fromkeys(name for pool in self.pools for name, _ in pool.die.counts)
        return tuple(name for name in counts if name in self.readings and name != self.pools[0].reading)

    @cached_property
    def in_event(self) -> tuple[tuple[str, str], ...] | None:
        """If one `Rolled` event holds all its readings: each one's name among the values, and its field."""
        pool, die = self.pools[0], self.pools[0].die
        fields = {ONES: "ones", DICE: "dice", pool.reading: "successes"}
        more_dice = self.pools[1:] or self.retry or self.again or die.reroll or die.explode or die.roll_on
        if more_dice or self.keep is not None or not fields.keys() >= set(self.readings):
            return None
        return tuple((f"{self.name}.{each}", fields[each]) for each in self.readings)

    def earlier(self, values: Mapping[str, Any]) -> Shown:
        """For a reroll: what the roll shows so far."""
        keys = (f"{self.name}.{{}}.{kind}" for kind in range(len(self.pools)))
        return tuple((values.get(key.format(FACES), ()), values.get(key.format(ADDED), ())) for key in keys)

    def picked_up(self, shown: Shown) -> tuple[Shown, tuple[int, ...]]:
        """For a reroll: the dice that stay, and how many of each kind are rolled again."""
        assert self.again is not None
        stay = tuple(
            (tuple(face for face in own if face not in again), added)
            for (own, added), again in zip(shown, self.again, strict=True)
        )
        return stay, tuple(len(before[0]) - len(after[0]) for before, after in zip(shown, stay, strict=True))


def _kept(shown: Shown, keep: int) -> Shown:
    dice = sorted((face, kind) for kind, (own, added) in enumerate(shown) for face in own + added)
    dice = dice[-keep:] if keep > 0 else dice[:-keep]
    return tuple((tuple(face for face, of in dice if of == kind), ()) for kind in range(len(shown)))


def read(roll: Roll, shown: Shown, reading: str) -> Any:
    """`dice` and `ones` count only a pool's own dice, and not those that explosions added."""
    head, _, rest = reading.partition(".")
    if head in (FACES, ADDED) and rest.isdigit():
        return tuple(sorted(shown[int(rest)][head == ADDED]))
    kinds = [number for number, pool in enumerate(roll.pools) if rest and fold(pool.kind) == head]
    reading = rest if kinds else reading
    if roll.keep is not None and reading != DICE:
        shown = _kept(shown, roll.keep)
    parts = [(roll.pools[number].die, *shown[number]) for number in kinds or range(len(shown))]
    if reading in JOINT:
        return read_faces(reading, tuple(face for _, own, added in parts for face in own + added))
    only_own = reading in (DICE, ONES)
    return sum(die.read(reading, own if only_own else own + added) for die, own, added in parts)


def retried(own: Faces, face: int) -> Faces:
    """The faces once the lowest miss has been rolled again as `face`."""
    return tuple(sorted((*sorted(own)[1:], face)))


def has_a_miss(die: Die, own: Faces) -> bool:
    return any(face < die.success_on for face in own)


class _Throw:
    """One roll as it is made, with the events of all its dice."""

    def __init__(self, dice: Dice, who: str, roll: Roll, opposing: bool) -> None:
        self._dice, self._who, self._roll, self._opposing = dice, who, roll, opposing
        self.events: list[Event] = []

    def faces(self, purpose: str, label: str, pool: Pool) -> Faces:
        rolled = self._dice.roll(self._who, purpose, label, pool, self._opposing)
        self.events.append(rolled)
        if rolled.faces is None:  # counts, which stand for the roll as it is in the end
            misses = pool.dice - rolled.successes - rolled.ones
            return (pool.die.success_on,) * rolled.successes + (1,) * rolled.ones + (0,) * misses
        return rolled.faces

    def kind(self, pool: Pool, again: bool) -> tuple[Faces, Faces]:
        """One kind of its dice, with their rerolls and explosions."""
        roll, die, name = self._roll, pool.die, pool.kind
        purpose = " ".join(filter(None, (roll.purpose, name, "again" * again)))
        own = self.faces(purpose, f"{roll.label} ({name})" if name else roll.label, pool)
        first = self.events[-1]
        if isinstance(first, Rolled) and first.faces is None:
            return own, ()

        def more(what: str, cause: str, dice: int) -> Faces:
            label = f"{what} ({cause})" if cause else what
            return self.faces(f"{purpose} {what}", label, evolve(pool, terms=(), dice=dice))

        stay = tuple(face for face in own if face not in die.reroll)
        own = stay + more("reroll", die.causes[0], len(own) - len(stay)) if len(stay) < len(own) else own
        totals, added, latest = list(own), tuple[int, ...](), own
        going = [place for place, face in enumerate(own) if face in die.roll_on]
        for _ in range(limits.EXPLOSIONS if die.roll_on else 0):
            faces = more("rolled on", "", len(going)) if going else ()
            for place, face in zip(going, faces, strict=True):
                totals[place] += face
            going = [place for place, face in zip(going, faces, strict=True) if face in die.roll_on]
        for _ in range(limits.EXPLOSIONS if die.explode else 0):
            exploding = sum(face in die.explode for face in latest)
            latest = more("added dice", die.causes[1], exploding) if exploding else ()
            added += latest
        return self._retry(pool, tuple(totals)) if roll.retry else tuple(totals), added

    def _retry(self, pool: Pool, own: Faces) -> Faces:
        assert self._roll.retry
        (earning, chain), one = self._roll.retry, evolve(pool, terms=(), dice=1)
        rerolls = sum(face in earning for face in own)
        for _ in range(len(own) * limits.EXPLOSIONS):
            if not (rerolls and has_a_miss(pool.die, own)):
                break
            (face,) = self.faces("reroll", "reroll", one)
            own, rerolls = retried(own, face), rerolls - 1 + (chain and face in earning)
        return own


def throw(dice: Dice, who: str, roll: Roll, values: dict[str, Any], opposing: bool) -> tuple[Event, ...]:
    """Make a roll, and put each of its readings among the `values`. Gives its events."""
    if (fields := roll.in_event) is not None:
        made = dice.roll(who, roll.purpose, roll.label, roll.pools[0], opposing)
        for name, field in fields:
            values[name] = getattr(made, field)
        return (made,)
    thrown, pools, again = _Throw(dice, who, roll, opposing), roll.pools, roll.again is not None
    stay: Shown = (((), ()),) * len(pools)
    if again:
        stay, counts = roll.picked_up(roll.earlier(values))
        pools = tuple(evolve(pool, terms=(), dice=count) for pool, count in zip(pools, counts, strict=True))
    told = [pool for pool in pools if pool.dice] or ([] if again else [pools[0]])
    fresh = [thrown.kind(pool, again) if pool in told else ((), ()) for pool in pools]
    shown = tuple((own + new, added + more) for (own, added), (new, more) in zip(stay, fresh, strict=True))
    counted = any(isinstance(event, Rolled) and event.faces is None for event in thrown.events)
    reading, counts_too = pools[0].reading, () if counted else roll.other_counts
    if ((thrown.events[1:] or again) and not roll.retry) or roll.keep is not None or counts_too:
        others = (Term(each, read(roll, shown, each)) for each in (SET_FACE,) * (reading == SET) + counts_too)
        thrown.events.append(Tallied(who, read(roll, shown, reading), reading, roll.keep, tuple(others)))
    for each in roll.readings:
        if each in COUNTED or not counted:
            values[f"{roll.name}.{each}"] = read(roll, shown, each)
    return tuple(thrown.events)
