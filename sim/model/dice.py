"""Pools, and the dice that a decision draws on."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from functools import cache
from hashlib import blake2b
from operator import attrgetter
from typing import Protocol

from fistful.sim.model.die import D6, HITS, Counts, Die
from fistful.sim.model.events import Rolled, Source, Term
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.errors import FistfulError

INITIATIVE = "initiative"
_SEED = Source.SEED
_TOO_LONG_A_SEED = 10**limits.SEED_DIGITS
_RECALLED = 20
_VALUE = attrgetter("value")
_new_hash = blake2b().copy  # quicker than setting one up


@frozen(cache_hash=True)
class Pool:
    """Named terms, and the dice they come to. The roll, its explanation and its odds all read this."""

    terms: tuple[Term, ...]
    dice: int
    die: Die = D6
    kind: str = ""
    """Its name, in a roll of several kinds of dice."""
    reading: str = HITS
    """What the story says that it came to."""
    by_counts: bool = True
    """Whether its successes and 1s are all that the rules need, so that those may be given for its faces."""


class Part(Enum):
    """Which part of a step a roll belongs to."""

    OWN = auto()
    """An exchange of the action that was chosen."""
    CAUSED = auto()
    """A test or an attack that its effects set off."""
    AUTOMATIC = auto()
    """What follows by itself: a turn's moments, and initiative."""


_OWN = Part.OWN


def total(terms: Iterable[Term]) -> int:
    return sum(map(_VALUE, terms))


@cache
def _side_of_byte(sides: int) -> tuple[bytes, bytes]:
    """The side that each byte stands for, and the last few bytes, which are dropped to leave no bias."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


def seeded_faces(key: str, count: int, sides: int = 6, block: int = 0) -> bytes:
    """The first `count` of the endless sequence of numbers from 1 to `sides` that belongs to `key`."""
    digest = _new_hash()
    digest.update(f"{key}|{block}".encode())
    faces = digest.digest().translate(*_side_of_byte(sides))
    if count <= len(faces):
        return faces[:count]
    return faces + seeded_faces(key, count - len(faces), sides, block + 1)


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

    def __init__(
        self,
        seed: int,
        stage: int = 0,
        round: int = 0,
        before: Mapping[tuple[str, str], int] | None = None,
        given: Given | None = None,
    ) -> None:
        self._seed, self._given, self.part, self.exchange = seed, given, _OWN, 0
        self._so_far: tuple[Rolled, ...] = ()
        self._stage, self._round, self._made, self._moment = stage, round, dict(before or {}), ""

    def turn_to(self, stage: int, round: int) -> None:
        """Go on into a round in which nobody has rolled yet."""
        self._stage, self._round, self._made, self._moment = stage, round, {}, ""

    def roll(self, who: str, purpose: str, label: str, pool: Pool, opposing: bool = False) -> Rolled:
        """Roll a pool's dice once each. Rerolls and added dice are rolls of their own."""
        tally, given, die, reading = (who, purpose), self._given, pool.die, pool.reading
        nth = self._made.get(tally, 0)
        self._made[tally] = nth + 1
        taken = given and given.take(
            Call(who, purpose, label, pool, opposing, self._so_far, self.part, self.exchange)
        )
        faces: tuple[int, ...] | None
        if not taken:
            self._moment = self._moment or f"{self._seed}|{self._stage}|{self._round}|"
            sides, source = seeded_faces(f"{self._moment}{who}|{purpose}|{nth}", pool.dice, die.sides), _SEED
            if reading == HITS and die.misses is not None:
                faces, score, ones = tuple(sides), len(sides.translate(None, die.misses)), sides.count(1)
            else:
                faces = tuple(sides if die.is_numbered else [die.faces[n - 1] for n in sides])
                score, ones = die.read(reading, faces), faces.count(1)
        elif isinstance(shown := taken[0], Counts):
            faces, score, ones, source = None, shown.successes, shown.ones, taken[1]
        else:
            faces, score, ones, source = shown, die.read(reading, shown), shown.count(1), taken[1]
        rolled = Rolled(
            who, purpose, label, pool.terms, pool.dice, faces, die.success_on, score, ones, source,
            die.sides, reading
        )  # fmt: skip
        if given:
            self._so_far = (*self._so_far[-_RECALLED:], rolled)
        return rolled

    def roll_off(self, who: str) -> bytes:
        """What a fighter rolls, die after die, to break a tie. It is the same throughout a fight."""
        return seeded_faces(f"{self._seed}|{self._stage}|roll-off|{who}", 32)
