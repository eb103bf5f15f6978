"""Pools, and the dice that a decision draws on."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from hashlib import blake2b
from operator import attrgetter
from typing import Protocol, TypeVar

from attrs import evolve, frozen

from fistful.sim.model.chances import DiceRule
from fistful.sim.model.effect_events import Tallied
from fistful.sim.model.events import Event, Rolled, Source, Term
from fistful.sim.model.faces import Counts
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.memo import quick

# 252 is the largest multiple of 6 in a byte. Dropping the bytes above it, as 0s, leaves the faces unbiased.
_FACE_OF_BYTE = bytes(byte % 6 + 1 if byte < 252 else 0 for byte in range(256))
_IS_AT_LEAST = [bytes(face) + b"\1" * (256 - face) for face in range(8)]
_SEED = Source.SEED
_TOO_LONG_A_SEED = 10**limits.SEED_DIGITS
_RECALLED = 20
_VALUE, _rolled = attrgetter("value"), quick(Rolled)
_new_hash = blake2b().copy  # quicker than setting one up


@frozen(cache_hash=True)
class Pool:
    """Named terms, and the dice they come to. The roll, its explanation and its odds all read this."""

    terms: tuple[Term, ...]
    dice: int
    rule: DiceRule | None = None
    """How its dice are read, if a designer's modifier has changed that."""


class Part(Enum):
    """Which part of a step a roll belongs to."""

    OWN = auto()
    """An exchange of the action that was chosen."""
    CAUSED = auto()
    """A test or an attack that its effects set off."""
    AUTOMATIC = auto()
    """What follows by itself: a turn's moments, and initiative."""


_OWN = Part.OWN
T = TypeVar("T")


class Finer(Exception):
    """Exact odds have taken as one some rolls that a rule turns out to tell apart. It holds their label."""


def total(terms: Iterable[Term]) -> int:
    return sum(map(_VALUE, terms))


def seeded_faces(key: str, count: int, block: str = "|0") -> bytes:
    """The first `count` faces of the endless sequence that belongs to `key`."""
    digest = _new_hash()
    digest.update((key + block).encode())
    faces = digest.digest().translate(_FACE_OF_BYTE).replace(b"\0", b"")
    if count <= len(faces):
        return faces[:count]
    return faces + seeded_faces(key, count - len(faces), f"|{int(block[1:]) + 1}")


@lru_cache(maxsize=16)
def _moment(seed: int, stage: int, round: int) -> str:
    return f"{seed}|{stage}|{round}|"


def fresh_seed() -> int:
    from secrets import randbelow

    return randbelow(1_000_000)


def checked_seed(seed: object) -> int:
    """A seed from a program, as the plain whole number that a log can hold."""
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise FistfulError(f"a seed must be a whole number, not {seed!r}")
    if abs(number := int(seed.__index__())) >= _TOO_LONG_A_SEED:
        raise FistfulError(f"a fight's seed is past the limit of {limits.SEED_DIGITS:,} digits")
    return number


@frozen
class Call:
    """A roll that is about to be made."""

    who: str
    purpose: str
    label: str
    pool: Pool
    success_on: int
    opposing: bool
    """Whether the roller is answering someone else's action."""
    so_far: tuple[Rolled, ...] = ()
    """The step's earlier rolls, such as the pool of which this is a reroll."""
    part: Part = _OWN
    exchange: int = 0
    """Which of the action's own exchanges it is, or follows, from 0."""


class Given(Protocol):
    """Dice that come from somewhere other than the seed. One serves one step."""

    def take(self, call: Call) -> tuple[tuple[int, ...] | Counts, Source] | None:
        """What the roll shows and where that came from, or None to leave it to the seed."""

    def finish(self) -> None:
        """Raise `IllegalAction` if the step did not use exactly what was given."""


class Dice:
    """The dice of one step.

    Seeded dice are not one stream. A roll's faces depend only on the seed, the fight of the run, the round,
    the roller, the purpose, and how many such rolls the roller has made that round. So one extra die
    shifts no other roll, and undo and resume need no generator state.
    """

    __slots__ = (
        "_before",
        "_given",
        "_made",
        "_moment",
        "_round",
        "_seed",
        "_so_far",
        "_stage",
        "exchange",
        "part",
    )

    exact = False
    """Whether these are no dice, but one of the ways that `rules.outcomes` tries in turn."""

    def __init__(
        self,
        seed: int,
        stage: int = 0,
        round: int = 0,
        before: Mapping[tuple[str, str], int] | None = None,
        given: Given | None = None,
    ) -> None:
        self._seed, self._stage, self._round, self._given = seed, stage, round, given
        self._before = before or {}
        self._made: dict[tuple[str, str], int] = {}
        self._so_far: tuple[Rolled, ...] = ()
        self.part, self.exchange, self._moment = _OWN, 0, ""

    def turn_to(self, stage: int, round: int) -> None:
        """Go on into a round in which nobody has rolled yet."""
        self._stage, self._round, self._before, self._made, self._moment = stage, round, {}, {}, ""

    def pick(self, ways: Sequence[tuple[T, float]]) -> T:
        """If exact: one of these, each of which has its chance."""
        raise NotImplementedError

    def foresee(self, label: str, pool: Pool, against: Pool | int, success_on: int) -> None:
        """If exact: hear that the next roll is made against the one after it, or against a TN."""

    def lumps(self, label: str) -> bool:
        """Whether rolls that were foreseen under this label show only who won, and by how much if opposed."""
        return False

    def roll(
        self, who: str, purpose: str, label: str, pool: Pool, success_on: int, opposing: bool = False
    ) -> Rolled:
        dice = pool.dice
        if dice > limits.POOL_DICE:
            raise IllegalAction(f"a pool of {dice} dice is past the limit of {limits.POOL_DICE}")
        tally = (who, purpose)
        made, given = self._made, self._given
        nth = made[tally] if tally in made else self._before.get(tally, 0)
        made[tally] = nth + 1
        taken = given and given.take(
            Call(who, purpose, label, pool, success_on, opposing, self._so_far, self.part, self.exchange)
        )
        shown: bytes | Counts
        if taken:
            shown, source = taken[0] if isinstance(taken[0], Counts) else bytes(taken[0]), taken[1]
        else:
            self._moment = self._moment or _moment(self._seed, self._stage, self._round)
            shown, source = seeded_faces(f"{self._moment}{who}|{purpose}|{nth}", dice), _SEED
        if isinstance(shown, bytes):
            faces, ones = tuple(shown), shown.count(1)
            successes = shown.translate(_IS_AT_LEAST[success_on]).count(1)
        else:
            faces, successes, ones = None, shown.successes, shown.ones
        rolled = _rolled(who, purpose, label, pool.terms, dice, faces, success_on, successes, ones, source)
        if given:
            self._so_far = (*self._so_far[-_RECALLED:], rolled)
        return rolled

    def throw(
        self, who: str, purpose: str, label: str, pool: Pool, success_on: int, opposing: bool = False
    ) -> tuple[list[Event], Rolled]:
        """Roll a pool by its own rule: the events, and the first roll with the counts that it came to."""
        rule = pool.rule
        first = self.roll(who, purpose, label, pool, rule.success_on if rule else success_on, opposing)
        if rule is None or not first.faces:  # counts are given as they are at the end
            return [first], first
        events: list[Event] = [first]

        def more(kind: str, cause: str, dice: int) -> tuple[Rolled, tuple[int, ...]]:
            named = f"{kind} ({cause})"
            rolled = self.roll(who, f"{purpose} {kind}", named, Pool((), dice), rule.success_on, opposing)
            events.append(rolled)
            return rolled, rolled.faces or ()

        kept = tuple(face for face in first.faces if face > rule.rerolled)
        successes, ones, sixes = first.successes, kept.count(1), kept.count(6)
        if len(kept) < first.dice:
            again, faces = more("reroll", rule.causes[0], first.dice - len(kept))
            successes, ones, sixes = successes + again.successes, ones + again.ones, sixes + faces.count(6)
        while rule.explode and sixes and len(events) < limits.POOL_DICE:
            added, faces = more("added dice", rule.causes[1], sixes)
            successes, sixes = successes + added.successes, faces.count(6)
        if events[1:]:
            events.append(Tallied(who, successes))
        return events, evolve(first, successes=successes, ones=ones)

    def roll_off(self, who: str) -> bytes:
        """What a fighter rolls, die after die, to break a tie. It is the same throughout a fight."""
        return seeded_faces(f"{self._seed}|{self._stage}|roll-off|{who}", 32)
