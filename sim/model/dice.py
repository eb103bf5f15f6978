"""Pools, and the dice that a decision draws on: seeded, written in a script, or typed in at a table."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from hashlib import blake2b
from operator import attrgetter
from typing import Protocol

from fistful.sim.model.die import D6, HITS, Counts, Die, ScriptedFaces, Shown, Sides
from fistful.sim.model.events import Rolled, Source, Term
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.words import count, listed

INITIATIVE = "initiative"
_Made = Mapping[tuple[str, str], int] | None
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


class RollPhase(Enum):
    """Which part of a step a roll belongs to."""

    OWN = auto()
    """An exchange of the action that was chosen."""
    CAUSED = auto()
    """A test or an attack that its effects set off."""
    AUTOMATIC = auto()
    """What follows by itself: a turn's moments, and initiative."""


_OWN = RollPhase.OWN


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
    part: RollPhase = _OWN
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
        self, seed: int, stage: int = 0, round: int = 0, before: _Made = None, given: Given | None = None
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


def check_shown(shown: Shown, call: Call) -> None:
    """Refuse faces or counts that the pool could not have shown."""
    needed = f"{call.who}'s {call.label} has {count(call.pool.dice, 'die', 'dice')}"
    if isinstance(shown, Counts):
        if not call.pool.by_counts:
            raise IllegalAction(f"{needed}, and the rules read their faces: give those, not counts")
        own = shown.successes
        if call.pool.die.explode and own <= limits.POOL_DICE:
            own = min(1, own)
        if min(shown.successes, shown.ones) < 0 or own + shown.ones > call.pool.dice:
            successes = count(shown.successes, "success", "successes")
            raise IllegalAction(f"{needed}, which cannot show {successes} and {count(shown.ones, 'one')}")
    elif len(shown) != call.pool.dice:
        raise IllegalAction(f"{needed}, not {len(shown)}")
    else:
        _check_faces(shown, call.pool.die)


def _check_faces(faces: Sequence[int], die: Die) -> None:
    for face in faces:
        if face not in die.faces:
            shows = f"1 to {die.sides}" if die.is_numbered else listed(map(str, sorted({*die.faces})), "or")
            raise IllegalAction(f"dice show {shows}, not {face}")


def parse_faces(text: str, only_d6: bool = True) -> tuple[int, ...]:
    """The faces in `5,4,2` or `5 4 2`. In a game that has `only_d6`, `542` means the same."""
    words = re.findall(r"[^\s,;\[\]]" + "+" * (not only_d6), text)
    if not all(re.fullmatch("[1-6]" if only_d6 else "[+-]?[0-9]{1,4}", word) for word in words):
        raise IllegalAction(f"'{text}' is not a list of faces{' from 1 to 6' * only_d6}, such as 5,4,2")
    return tuple(map(int, words))


class ListedDice:
    """One list of faces, dealt out in the order rolled."""

    def __init__(self, faces: tuple[int, ...], source: Source = Source.SCRIPT) -> None:
        self._faces, self._source, self._used = faces, source, 0
        self._shares: dict[str, int] = {}
        self._short: set[str] = set()
        self._named = False

    def take(self, call: Call) -> tuple[Shown, Source] | None:
        if call.part is RollPhase.AUTOMATIC:
            return None
        share = f"{call.who}'s {call.label}" if call.who else f"the {call.label}"
        self._named |= bool(call.who)
        if share in self._short and call.pool.dice:  # how often it repeats depends on the missing faces
            raise self._miscount("at least ")
        faces = self._faces[self._used : self._used + call.pool.dice]
        self._used += call.pool.dice
        self._shares[share] = self._shares.get(share, 0) + call.pool.dice
        if len(faces) < call.pool.dice:
            self._short.add(share)
        _check_faces(faces, call.pool.die)
        # A high face stands in for each missing one, so that the error can count the rest of the dice.
        filler = sorted(call.pool.die.faces)[-2:][0]
        return faces + (filler,) * (call.pool.dice - len(faces)), self._source

    def finish(self) -> None:
        if self._used != len(self._faces):
            raise self._miscount("")

    def _miscount(self, bound: str) -> IllegalAction:
        shares = listed(f"{dice} for {share}" for share, dice in self._shares.items())
        needed = count(self._used, "die", "dice") + (f" ({shares})" if shares and self._named else "")
        return IllegalAction(f"this needs {bound}{needed}, but lists {len(self._faces)}")


class _CountedDice:
    """The same counts for every roll of one side."""

    def __init__(self, counts: Counts) -> None:
        self._counts, self._used = counts, False

    def take(self, call: Call) -> tuple[Shown, Source]:
        check_shown(self._counts, call)
        self._used = True
        return self._counts, Source.SCRIPT

    def finish(self) -> None:
        if not self._used and self._counts != Counts(0):
            raise IllegalAction("successes are given for a side that rolls no dice")


class SidedDice:
    """The same dice for each of an action's own exchanges. The seed rolls whatever those set off."""

    def __init__(self, sides: Sides) -> None:
        self._shown = sides.actor, sides.defender
        self._sides = [[self._fresh(shown)] for shown in self._shown]
        self._exchanges: list[int | None] = [None, None]

    def _fresh(self, shown: Shown | None) -> _CountedDice | ListedDice | None:
        if isinstance(shown, Counts):
            return _CountedDice(shown)
        return None if shown is None else ListedDice(shown)

    def take(self, call: Call) -> tuple[Shown, Source] | None:
        if call.part is not RollPhase.OWN:
            return None
        side = self._sides[call.opposing]
        if self._exchanges[call.opposing] not in (None, call.exchange):
            side.append(self._fresh(self._shown[call.opposing]))
        self._exchanges[call.opposing] = call.exchange
        return side[-1].take(call) if side[-1] else None

    def finish(self) -> None:
        for each in filter(None, (*self._sides[0], *self._sides[1])):
            each.finish()


def scripted(faces: ScriptedFaces, earlier: Sequence[Rolled] = (), actor: str = "") -> ListedDice | SidedDice:
    """`earlier` are the rolls that took some of these faces before the attack paused for a choice."""

    def rest(shown: Shown | None, own: bool) -> Shown | None:
        used = sum(roll.dice for roll in earlier if (roll.who == actor) == own)
        return shown[used:] if isinstance(shown, tuple) else None if used else shown

    if isinstance(faces, Sides):
        return SidedDice(Sides(rest(faces.actor, True), rest(faces.defender, False)))
    return ListedDice(faces[sum(roll.dice for roll in earlier) :])


class DiceWanted(FistfulError):
    """A step needs a roll from the table. Nothing has changed: ask, then try it again with the answer."""

    def __init__(self, call: Call) -> None:
        super().__init__(f"{call.who} must roll {count(call.pool.dice, 'die', 'dice')}")
        self.call = call


class TypedDice:
    """Real dice for the fighters in `rollers`. An answer of None leaves that one roll to the seed."""

    def __init__(self, rollers: Container[str], answers: Sequence[Shown | None] = ()) -> None:
        self._rollers, self._answers = rollers, list(answers)

    def take(self, call: Call) -> tuple[Shown, Source] | None:
        if call.who not in self._rollers or not call.pool.dice:
            return None
        if not self._answers:
            raise DiceWanted(call)
        shown = self._answers.pop(0)
        if shown is None:
            return None
        check_shown(shown, call)
        return shown, Source.TYPED

    def finish(self) -> None:
        if self._answers:
            raise IllegalAction("more rolls were typed than this needs")
