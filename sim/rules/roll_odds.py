"""The exact chances of what a roll shows. Only the readings that are asked for are told apart."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from math import comb, inf, isinf
from operator import add, call
from typing import Any

from fistful.sim.model.die import DICE, HIGHEST, LOWEST, SET, SET_FACE, Die, Faces
from fistful.sim.rules.rolls import ADDED, FACES, JOINT, Roll, Shown, has_a_miss, read, retried
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError

NEGLIGIBLE = 1e-15
"""Exploding dice have no highest result, so a way with less chance than this is not followed."""
_TINY = 1e-20
_EXTREMES: dict[str, Callable[[Any, Any], Any]] = {HIGHEST: max, LOWEST: min}
_OF_NO_DICE = {HIGHEST: -inf, LOWEST: inf}
Ways = dict[tuple[Any, ...], float]
Combine = tuple[Callable[[Any, Any], Any], ...]
"""For each place in a way, how those of two sets of dice make that of both."""


class TooManyWays(FistfulError):
    """`branches` are the likeliest ways, as far as they were followed."""

    def __init__(self, most: int, branches: Sequence[Any] = ()) -> None:
        super().__init__(f"this can go too many ways to count exactly, past the limit of {most:,}")
        self.branches = list(branches)


def _merged(one: Faces, other: Faces) -> Faces:
    return tuple(sorted(one + other))


def _both(one: Ways, other: Ways, combine: Combine) -> Ways:
    found: Ways = defaultdict(float)
    only_sums = all(each is add for each in combine)
    for first, chance in one.items():
        for second, share in other.items():
            if (both := chance * share) > _TINY:
                joined = map(add, first, second) if only_sums else map(call, combine, first, second)
                found[tuple(joined)] += both
    return found


def _chains(die: Die, going_on: frozenset[int], most: int) -> dict[Faces, float]:
    """The faces that follow one on which a die explodes."""
    done: dict[Faces, float] = defaultdict(float)
    going = {tuple[int, ...](): 1.0}
    for depth in range(1, limits.EXPLOSIONS + 1):
        longer: dict[Faces, float] = defaultdict(float)
        for faces, chance in going.items():
            for face in die.faces if chance > _TINY else ():
                stops = face not in going_on or depth == limits.EXPLOSIONS
                (done if stops else longer)[_merged(faces, (face,))] += chance / len(die.faces)
            if len(done) + len(longer) > min(most, limits.OUTCOMES // 2):
                raise TooManyWays(most)
        going = longer
    return done


@lru_cache(maxsize=256)
def _one_die(die: Die, most: int) -> dict[tuple[int, Faces], float]:
    """What one die of a pool ends on, and the dice that it adds."""
    found: dict[tuple[int, Faces], float] = defaultdict(float)
    sides, none = len(die.faces), {tuple[int, ...](): 1.0}
    rerolled = sum(face in die.reroll for face in die.faces) / sides
    further = _chains(die, die.roll_on, most) if die.roll_on else none
    added = _chains(die, die.explode, most) if die.explode else none
    if sides * len(further) * len(added) > 10 * most:
        raise TooManyWays(most)
    for face in die.faces:
        chance = ((face not in die.reroll) + rerolled) / sides
        for more, share in (further if face in die.roll_on else none).items():
            for dice, part in (added if face in die.explode else none).items():
                found[face + sum(more), dice] += chance * share * part
    return found


@lru_cache(maxsize=1024)
def _several(one: tuple[tuple[tuple[Any, ...], float], ...], dice: int, combine: Combine, most: int) -> Ways:
    each = dict(one)
    found, work = each, 0
    for _ in range(dice - 1):
        if (work := work + len(found) * len(each)) > most:
            raise TooManyWays(most)
        found = _both(found, each, combine)
    return found


def _alike(roll: Roll, kind: int, faces: Iterable[int]) -> dict[int, int]:
    """For each face, the lowest of the run of faces that nothing tells apart from it."""
    die, alone = roll.pools[kind].die, [((), ())] * len(roll.pools)
    readings = [each for each in roll.readings if each.partition(".")[0] not in (FACES, ADDED)]
    is_joint = any(each.rpartition(".")[2] in JOINT for each in readings)
    exact = roll.later is None or roll.keep is not None or is_joint

    def meaning(face: int) -> Hashable:
        shown = (*alone[:kind], ((face,), ()), *alone[kind + 1 :])
        retry = roll.retry and (face in roll.retry[0], face < die.success_on)
        rerolls = [face in again[kind] for again in roll.later or ()]
        return face if exact else (*(read(roll, shown, each) for each in readings), *rerolls, retry)

    runs = (list(run) for _, run in groupby(sorted(faces), meaning))
    return {face: run[0] for run in runs for face in run}


def _after_retries(
    die: Die, own: Faces, retry: tuple[frozenset[int], bool], alike: Mapping[int, int], most: int
) -> dict[Faces, float]:
    earning, chain = retry
    done: dict[Faces, float] = defaultdict(float)
    going = {(own, sum(face in earning for face in own)): 1.0}
    for _ in range(len(own) * limits.EXPLOSIONS):
        later: dict[tuple[Faces, int], float] = defaultdict(float)
        for (faces, rerolls), chance in going.items():
            if not (rerolls and has_a_miss(die, faces)):
                done[faces] += chance
                continue
            for face in die.faces if chance > _TINY else ():
                left = rerolls - 1 + (chain and face in earning)
                later[retried(faces, alike.get(face, face)), left] += chance / len(die.faces)
        if len(going := later) > most // 10:
            raise TooManyWays(most)
    for (faces, _), chance in going.items():
        done[faces] += chance
    return done


def _by_faces(roll: Roll, readings: tuple[str, ...], stay: Shown, counts: Sequence[int], most: int) -> Ways:
    """The general way, which follows the faces themselves."""
    shown: Ways = {(): 1.0}
    for kind, (pool, dice) in enumerate(zip(roll.pools, counts, strict=True)):
        ends = _one_die(pool.die, most)
        alike = _alike(roll, kind, {*pool.die.faces, *(face for face, _ in ends)})
        one: Ways = defaultdict(float)
        for (face, added), chance in ends.items():
            one[(alike[face],), tuple(sorted(map(alike.__getitem__, added)))] += chance
        fresh = _several(tuple(one.items()), dice, (_merged, _merged), most) if dice else {((), ()): 1.0}
        if len(shown) * len(fresh) * (50 if roll.retry else 5) > most:
            raise TooManyWays(most)
        ways: Ways = defaultdict(float)
        for (own, added), chance in fresh.items():
            retries = _after_retries(pool.die, own, roll.retry, alike, most) if roll.retry else {own: 1.0}
            for faces, share in retries.items():
                ways[(_merged(stay[kind][0], faces), _merged(stay[kind][1], added)),] += chance * share
        shown = {first + second: p * q for first, p in shown.items() for second, q in ways.items()}
    found: Ways = defaultdict(float)
    for every_kind, chance in shown.items():
        found[tuple([read(roll, every_kind, each) for each in readings])] += chance
    return found


def _partial(roll: Roll, shown: Shown, readings: tuple[str, ...]) -> tuple[float, ...]:
    """The readings of some of a roll's dice. The highest or lowest of none gives way to any face."""
    found = []
    for kind, dot, last in (each.rpartition(".") for each in readings):
        has_none = last in _OF_NO_DICE and not read(roll, shown, kind + dot + DICE)
        found.append(_OF_NO_DICE[last] if has_none else read(roll, shown, kind + dot + last))
    return tuple(found)


@lru_cache(maxsize=1024)
def _by_sums(
    roll: Roll, readings: tuple[str, ...], combine: Combine, counts: tuple[int, ...], most: int
) -> Ways:
    """The quick way, for readings that can be put together die by die."""
    nothing: Shown = (((), ()),) * len(roll.pools)
    found: Ways = {_partial(roll, nothing, readings): 1.0}
    for kind, (pool, dice) in enumerate(zip(roll.pools, counts, strict=True)):
        one: Ways = defaultdict(float)
        for (face, added), chance in _one_die(pool.die, most).items() if dice else ():
            one[_partial(roll, (*nothing[:kind], ((face,), added), *nothing[kind + 1 :]), readings)] += chance
        if dice:
            several = _several(tuple(one.items()), dice, combine, most)
            if len(found) * len(several) > most:
                raise TooManyWays(most)
            found = _both(found, several, combine)
    return found


def _by_rank(roll: Roll, readings: tuple[str, ...], combine: Combine, most: int) -> Ways:
    """For `keep`, of one kind of dice: how many show each value, from the first that is kept to the last."""
    assert roll.keep
    dice, keep, work = roll.pools[0].dice, min(abs(roll.keep), roll.pools[0].dice), 0
    ends = sorted(_one_die(roll.pools[0].die, most).items(), reverse=roll.keep < 0)
    so_far = accumulate(chance for _, chance in ends)
    shares = [(face, chance / whole) for ((face, _), chance), whole in zip(ends, so_far, strict=True)]
    placed: list[Ways] = [defaultdict(float) for _ in range(keep + 1)]
    placed[0][_partial(roll, (((), ()),), readings)] = 1.0
    for face, share in reversed(shares):  # `share` is its chance on a die that shows none of those before
        for done in (each for each in reversed(range(keep)) if placed[each]):
            ways, left, room = placed[done], dice - done, keep - done
            if (work := work + left + len(ways) * room) > most:
                raise TooManyWays(most)
            chances = [comb(left, n) * share**n * (1 - share) ** (left - n) for n in range(left + 1)]
            placed[done] = defaultdict(float)
            for n, chance in enumerate((*chances[:room], sum(chances[room:]))):
                more = {_partial(roll, (((face,) * n, ()),), readings): chance}
                for way, both in _both(ways, more, combine).items():
                    placed[done + n][way] += both
    rolled = [each.rpartition(".")[2] == DICE for each in readings]
    return {
        tuple(dice if is_dice else value for is_dice, value in zip(rolled, way, strict=True)): chance
        for way, chance in placed[keep].items()
    }


@lru_cache(maxsize=1024)
def roll_odds(roll: Roll, readings: tuple[str, ...], earlier: Shown | None, most: int) -> Ways:
    """The chance of each set of values of these readings. For a reroll, `earlier` is what it shows so far.

    It raises `TooManyWays` in place of doing more work than `most`.
    """
    stay: Shown = (((), ()),) * len(roll.pools)
    counts = tuple(pool.dice for pool in roll.pools)
    if earlier is not None:
        stay, counts = roll.picked_up(earlier)
    parts = [each.split(".") for each in readings]
    keeps_faces = any(each[0] in (FACES, ADDED) or each[-1] in (SET, SET_FACE) for each in parts)
    is_one_pool = earlier is None and len(counts) == 1 and counts[0] and not roll.pools[0].die.explode
    if keeps_faces or roll.retry or (roll.keep is not None and not (roll.keep and is_one_pool)):
        return _by_faces(roll, readings, stay, counts, most)
    combine = tuple(_EXTREMES.get(each[-1], add) for each in parts)
    if roll.keep:
        return _by_rank(roll, readings, combine, most)
    fresh = _by_sums(roll, readings, combine, counts, most)
    found: Ways = defaultdict(float)
    for way, chance in _both({_partial(roll, stay, readings): 1.0}, fresh, combine).items():
        found[tuple([0 if isinf(value) else value for value in way])] += chance
    return found
