"""The search for changes that mend a finding. docs/lab.md states each goal.

Every dial is tried at its largest step. The most promising are then narrowed down to the step that comes
nearest the goal, and the best of those are measured on seeds that the search never played.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache, partial
from math import ceil
from typing import NamedTuple, TypeVar

from fistful.sim.lab import figures, tweaks
from fistful.sim.lab.batch import Batch
from fistful.sim.lab.review.checks import DEADLY_WINS, DRAWS
from fistful.sim.lab.review.evidence import Finding, Remedy
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import PlainBatch, other_seed
from fistful.sim.lab.workers import WorkerPool
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.stages import opening_state
from fistful.sim.util.errors import InputError
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import listed

FAIR_LOW, FAIR_HIGH = 0.40, 0.80
MOST_REMEDIES = 3

T = TypeVar("T")
Work = Generator[None, None, T]
"""It yields several times a second, so that a screen stays alive, and returns its result."""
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
    plural, left = "s" * (abs(by) > 1 and entry.name[-1] != "s"), entry.size + by
    words = f"{_NUMERALS.get(abs(by), abs(by))} {entry.name}{plural} {'more' if by > 0 else 'fewer'}"
    return Change(words if left else f"no {entry.name}", (f"fighters.{entry.name}.count={left}",))


def _counts(entries: Sequence[_Entry], way: int) -> Iterator[list[Change]]:
    for entry in sorted(entries, key=lambda each: (-each.size, each.hp))[:_MOST_GROUPS]:
        most = 2 * entry.size if way > 0 else entry.size - (len(entries) == 1)
        sizes = sorted({ceil(most * part / 7) for part in range(1, 8)} - {0})
        yield [_recounted(entry, way * n) for n in sizes]


def _hp(entries: Sequence[_Entry], whose: str, way: int) -> list[Change]:
    steps = {}
    for factor in _HP_FACTORS:
        hp = tuple(max(1, round(entry.hp * factor**way)) for entry in entries)
        if len({entry.hp for entry in entries}) == 1:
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
        for point in (each for each in tweaks.points_of(game, entry.sheet) if each.path != ("hp",)):
            kind, *rest = point.path
            path = (gear[kind], *rest) if kind in gear else ("fighters", entry.name, *point.path)
            number = _Number(point.label, ".".join(path), tweaks.number_at(entry.sheet, point))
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
    return f"everyone in {team}" if len(entries) > 1 else "each " * (entries[0].size > 1) + entries[0].name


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


class RemedyGoal(NamedTuple):
    dials: Sequence[Dial]
    gap: Callable[[Batch], float]
    """Above 0 while a change is too small, and below 0 once it is too large."""
    met: Callable[[Batch], bool]
    result: Callable[[Batch], str]
    side_effect: Callable[[Batch], float] = lambda batch: 0.0


def _for(setup: Setup, team: str, way: int, weakest: str | None = None) -> list[Dial]:
    """What helps a team if `way` is 1, or hinders it. Changes to its rivals come first."""
    rivals = (dial for other in setup.teams if other != team for dial in team_dials(setup, other, -way))
    return [*rivals, *team_dials(setup, team, way, weakest)]


def _wins(team: str, batch: Batch) -> str:
    return f"{team} wins {figures.with_interval(batch.rate(team))}"


def _fairer(base: Batch, party: str) -> RemedyGoal:
    middle = (FAIR_LOW + FAIR_HIGH) / 2
    way = 1 if base.rate(party).value < middle else -1
    return RemedyGoal(
        _for(base.setup, party, way),
        lambda batch: way * (middle - batch.rate(party).value),
        lambda batch: FAIR_LOW <= batch.rate(party).value <= FAIR_HIGH,
        partial(_wins, party),
        lambda batch: max(0.0, batch.rate(None).value - DRAWS),
    )


def _safer(base: Batch, team: str) -> RemedyGoal:
    dead = base.death_rates(team)

    def dies(batch: Batch) -> float:
        return batch.costs[team].anyone_dies.value

    def gap(batch: Batch, deaths_to_a_win: float = 0.6 * DEADLY_WINS) -> float:
        wins = batch.rate(team).value
        return max(dies(batch) - deaths_to_a_win * wins, FAIR_LOW - wins)

    return RemedyGoal(
        _for(base.setup, team, 1, max(dead, key=dead.__getitem__)),
        gap,
        lambda batch: gap(batch, DEADLY_WINS) <= 0,
        lambda batch: f"{_wins(team, batch)}, and someone in it dies in {figures.share(dies(batch), 0)}",
    )


def _decisive(base: Batch, party: str) -> RemedyGoal:
    def lead(batch: Batch) -> float:
        """The party's share of the fights that somebody won."""
        return (batch.wins[party] + 1) / (batch.fights - batch.draws + 2)

    return RemedyGoal(
        list(quickening_dials(base.setup)),
        lambda batch: batch.rate(None).value - DRAWS / 5,
        lambda batch: batch.rate(None).value <= DRAWS,
        lambda batch: f"{figures.share(batch.rate(None).value)} are drawn, and {_wins(party, batch)}",
        lambda batch: abs(lead(batch) - lead(base)) / 5,
    )


GOALS = {"one_sided": _fairer, "deadly": _safer, "draws": _decisive}


def can_be_mended(finding: Finding, party: str) -> bool:
    """The deaths of the party's enemies are left alone, since a remedy would cost the party the fight."""
    return finding.kind in GOALS and (finding.kind != "deadly" or finding.subject == party)


class _Tried(NamedTuple):
    dial: Dial
    step: int
    batch: Batch


class RemedySearch:
    """Its fights are in proportion to the review's own, and are shared between findings."""

    def __init__(self, base: Batch, pool: WorkerPool) -> None:
        self._base, self._pool, self._party = base, pool, base.team
        self._few, self._fresh = max(12, min(40, base.fights // 10)), max(100, min(400, base.fights))
        self._most_dials = max(16, min(40, base.fights // 10))
        self._setup = cache(base.setup.varied)
        self._batches: dict[tuple[tuple[str, ...], int, int], Batch] = {}
        self.played = 0
        self.usual_fights = (self._most_dials + 40) * self._few + MOST_REMEDIES * self._fresh
        """About how many one finding takes."""

    def add_remedies(self, finding: Finding, remedies: list[Remedy]) -> Work[None]:
        """Best first. A party that is wiped out, and cannot be made safe, is at least given a fair fight."""
        base = self._base
        yield from self._pursue(goal := GOALS[finding.kind](base, base.team), remedies)
        if not remedies and finding.kind == "deadly" and base.rate(base.team).value < FAIR_LOW:
            yield from self._pursue(_fairer(base, base.team)._replace(result=goal.result), remedies)

    def _pursue(self, goal: RemedyGoal, remedies: list[Remedy]) -> Work[None]:
        """If no one change is enough, the most helpful is kept and a second is added to it."""
        dials = sorted((dial for dial in goal.dials if dial.steps), key=lambda dial: dial.rank)
        largest = yield from self._largest(goal, dials[: self._most_dials])
        mended = yield from self._mended(goal, largest)
        short = [each for each in largest if goal.gap(each.batch) > 0]
        if not mended and short and goal.gap(short[0].batch) < goal.gap(self._base):
            first = short[0].dial.steps[short[0].step]
            largest = yield from self._largest(goal, [each.dial.after(first) for each in short[1:9]])
            mended = yield from self._mended(goal, largest)
        for dial, step, batch in sorted(mended, key=partial(self._fault, goal)):
            words, overrides = dial.steps[step]
            remedies.append(Remedy(overrides, batch.rate(self._party), f"{words}: {goal.result(batch)}."))

    def _largest(self, goal: RemedyGoal, dials: Iterable[Dial]) -> Work[list[_Tried]]:
        """Each dial at the largest step that can be played, the most helpful first."""
        tried = []
        for dial in dials:
            for step in reversed(range(len(dial.steps))):
                if each := (yield from self._try(dial, step, self._few)):
                    tried.append(each)
                    break
        return sorted(tried, key=lambda each: max(0.0, goal.gap(each.batch)))

    def _mended(self, goal: RemedyGoal, largest: Sequence[_Tried]) -> Work[list[_Tried]]:
        fault, nearest, leaders, mended = partial(self._fault, goal), [], [], list[_Tried]()
        for each in [each for each in largest if goal.gap(each.batch) < 0.3][:10]:
            nearest.append((yield from self._narrowed(goal, each)))
        for each in sorted(nearest, key=fault)[:6]:
            if again := (yield from self._try(each.dial, each.step, 3 * self._few)):
                leaders.append(again)
        for each in sorted(leaders, key=lambda each: (not goal.met(each.batch), fault(each))):
            if len(mended) < MOST_REMEDIES and (goal.met(each.batch) or abs(goal.gap(each.batch)) < 0.25):
                fresh = yield from self._try(each.dial, each.step, self._fresh, fresh=True)
                mended += [fresh] if fresh and goal.met(fresh.batch) else []
        return mended

    def _narrowed(self, goal: RemedyGoal, largest: _Tried) -> Work[_Tried]:
        """The best step of a dial, by bisection."""
        tried, low, high = [largest], 0, largest.step if goal.gap(largest.batch) <= 0.1 else 0
        while low < high:
            middle = (low + high) // 2
            each = yield from self._try(largest.dial, middle, self._few)
            tried += [each] if each else []
            low, high = (low, middle) if each and goal.gap(each.batch) <= 0 else (middle + 1, high)
        return min(tried, key=partial(self._fault, goal))

    def _fault(self, goal: RemedyGoal, tried: _Tried) -> float:
        """The less, the better. A GM would sooner change a little, change the enemy, and change a count."""
        size = 0.02 * tried.step + 0.03 * (tried.dial.team == self._party) - 0.08 * (tried.dial.rank < 0)
        return abs(goal.gap(tried.batch)) + goal.side_effect(tried.batch) + size

    def _try(self, dial: Dial, step: int, fights: int, fresh: bool = False) -> Work[_Tried | None]:
        """None if the scenario or its script does not allow the change, or if it touches another team."""
        base, change = self._base, dial.steps[step]
        key = change.overrides, fights, other_seed(base.seed, 1 + fresh)
        try:
            setup, played = self._setup(change.overrides), self.played
            if dial.team and _others(setup, dial.team) != _others(self._setup(dial.settled), dial.team):
                return None
            if key not in self._batches:
                for update in PlainBatch([setup], base.measures).updates(self._pool, *key[1:], None):
                    self.played = played + update.answer().fights
                    yield
                self._batches[key] = update.answer()
        except InputError:
            return None
        batch = self._batches[key]
        return _Tried(dial, step, batch) if batch.wins.keys() >= set(base.setup.teams) else None


def _others(setup: Setup, team: str) -> list[object]:
    """The sheets of all the other teams. Shared gear and `like` can carry a change over to them."""
    return [sheet for sheet in setup.scenario.cast if sheet.team != team]
