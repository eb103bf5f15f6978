"""The small changes to a scenario's counts and numbers that a review tries as remedies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from fistful.sim.lab.points import points_of
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.tweaks import number_at
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.stages import opening_state
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import listed

_POINTS = (1, 2, 3, 4)
_HP_FACTORS = (1.15, 1.3, 1.5, 1.75, 2, 2.5, 3)
_NUMERALS = {1: "one", 2: "two", 3: "three"}
_MOST_GROUPS = 3


class Change(NamedTuple):
    words: str
    """Such as `one goblin fewer`."""
    overrides: tuple[str, ...]


class Dial(NamedTuple):
    """One thing to change, by more at each of its steps."""

    steps: Sequence[Change]
    team: str | None = None
    """The only team that it may touch."""
    rank: int = 0
    """Where there are too many dials, the highest ranks are left out. A count, the plainest, is below 0."""
    settled: tuple[str, ...] = ()
    """The overrides of another change, which each of its steps includes."""

    def after(self, first: Change) -> "Dial":
        steps = [Change(f"{first.words}, and {words}", first.overrides + own) for words, own in self.steps]
        return self._replace(steps=steps, settled=first.overrides)


class _Number(NamedTuple):
    label: str
    path: str
    value: int


class _Entry(NamedTuple):
    """One key under `fighters`, as it is in the first fight that has it."""

    name: str
    sheet: Sheet
    hp: int
    size: int


def _entries(setup: Setup, team: str) -> list[_Entry]:
    found: dict[str, _Entry] = {}
    for fight in setup.scenario.chain:
        fighters = [each for each in opening_state(fight).fighters.values() if each.team == team]
        sizes = Counter(setup.entry(each.name) for each in fighters)
        for each in fighters:
            name = setup.entry(each.name)
            found.setdefault(name, _Entry(name, each.sheet, each.hp, sizes[name]))
    return list(found.values())


def _recounted(entry: _Entry, by: int) -> Change:
    plural = "s" * (abs(by) > 1 and entry.name[-1] != "s")
    words = f"{_NUMERALS.get(abs(by), abs(by))} {entry.name}{plural} {'more' if by > 0 else 'fewer'}"
    left = entry.size + by
    return Change(words if left else f"no {entry.name}", (f"fighters.{entry.name}.count={left}",))


def _counts(entries: Sequence[_Entry], way: int) -> Iterator[list[Change]]:
    for entry in sorted(entries, key=lambda each: (-each.size, each.hp))[:_MOST_GROUPS]:
        most = 2 * entry.size if way > 0 else entry.size - (len(entries) == 1)
        yield [
            _recounted(entry, way * n) for n in sorted({ceil(most * part / 7) for part in range(1, 8)} - {0})
        ]


def _hp(entries: Sequence[_Entry], whose: str, way: int) -> list[Change]:
    steps = {}
    for factor in _HP_FACTORS:
        hp = tuple(max(1, round(entry.hp * factor**way)) for entry in entries)
        was = {entry.hp for entry in entries}
        if len(was) == 1:
            words = f"{hp[0]} HP instead of {entries[0].hp} for {whose}"
        else:
            words = f"{abs(factor**way - 1):.0%} {'more' if way > 0 else 'less'} HP for {whose}"
        overrides = (f"fighters.{e.name}.hp={n}" for e, n in zip(entries, hp, strict=True) if n != e.hp)
        steps[hp] = Change(words, tuple(overrides))
    return [step for step in steps.values() if step.overrides]


def _numbers(setup: Setup, entries: Iterable[_Entry]) -> dict[tuple[str, int], list[_Number]]:
    """Numbers that serve alike go together, such as each sheet's first skill or first weapon's damage."""
    game, found = setup.scenario.game, dict[tuple[str, int], list[_Number]]()
    for entry in entries:
        gear = {key: note.refers for key, (_, note) in keys_of(type(entry.sheet)).items() if note.refers}
        seen = Counter[str]()
        for point in (each for each in points_of(game, entry.sheet) if each.path != ("hp",)):
            kind, *rest = point.path
            path = (gear[kind], *rest) if kind in gear else ("fighters", entry.name, *point.path)
            number = _Number(point.label, ".".join(path), number_at(entry.sheet, point))
            found.setdefault((kind, seen[kind]), []).append(number)
            seen[kind] += 1
    return found


def _shifted(numbers: Sequence[_Number], whose: str, way: int) -> list[Change]:
    """A number is never lowered past 1, and is at most doubled or raised by 2."""
    steps = []
    for n in _POINTS[: max(2, *(each.value for each in numbers))]:
        if moved := [each for each in dict.fromkeys(numbers) if each.value > n or way > 0]:
            labels = listed(dict.fromkeys(each.label for each in moved), "or")
            overrides = tuple(f"{each.path}={each.value + way * n}" for each in moved)
            some = "" if len(moved) == len(set(numbers)) else f" with more than {n}"
            steps.append(Change(f"{way * n:+} {labels} for {whose}{some}", overrides))
    return steps


def _whose(entries: Sequence[_Entry], team: str) -> str:
    if len(entries) > 1:
        return f"everyone in {team}"
    return f"{'each ' * (entries[0].size > 1)}{entries[0].name}"


def team_dials(setup: Setup, team: str, way: int, weakest: str | None = None) -> Iterator[Dial]:
    """What makes a team stronger if `way` is 1, or weaker if it is -1. `weakest` also gets a dial alone."""
    if not (entries := _entries(setup, team)):
        return
    whose = _whose(entries, team)
    if team != setup.scenario.party:  # the players decide how many they are
        yield from (Dial(steps, rank=-1) for steps in _counts(entries, way))
    yield Dial(_hp(entries, whose, way), team)
    alone = [each for each in entries if weakest and each.name == setup.entry(weakest)]
    if alone and len(entries) > 1:
        yield Dial(_hp(alone, _whose(alone, team), way), team)
    for (_, rank), numbers in _numbers(setup, entries).items():
        yield Dial(_shifted(numbers, whose, way), team, rank)


def quickening_dials(setup: Setup) -> Iterator[Dial]:
    """What may bring a fight to an end: more rounds, a house rule's number, or everyone being deadlier."""
    scenario = setup.scenario
    was, paths = scenario.max_rounds, [f"{'next.' * stage}max_rounds" for stage in range(len(scenario.chain))]
    longer = {n: tuple(f"{path}={n}" for path in paths) for n in (2 * was, 4 * was, 10 * was) if n <= 1000}
    yield Dial([Change(f"a limit of {n} rounds instead of {was}", sets) for n, sets in longer.items()])
    for key, (attribute, note) in keys_of(type(scenario.rules)).items():
        now = getattr(scenario.rules, attribute.name)
        for way in (-1, 1) if type(now) is int else ():
            values = (n for n in (now + way, now + 2 * way) if note.low <= n <= note.high)
            steps = [Change(f"the rule {key} at {n} instead of {now}", (f"rules.{key}={n}",)) for n in values]
            yield Dial(steps, rank=1)
    entries = [entry for team in setup.teams for entry in _entries(setup, team)]
    yield Dial(_hp(entries, "everyone", -1))
    for (_, rank), numbers in _numbers(setup, entries).items():
        yield Dial(_shifted(numbers, "everyone", 1), rank=rank)
