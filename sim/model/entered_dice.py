"""Dice that are written in a script or typed in from a real table."""

import re
from collections.abc import Container, Sequence

from fistful.sim.model.dice import Call, Part
from fistful.sim.model.die import Counts, Die, ScriptedFaces, Shown, Sides
from fistful.sim.model.events import Rolled, Source
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.words import count, listed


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
        if call.part is Part.AUTOMATIC:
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
        if call.part is not Part.OWN:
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
