"""Measures: formulas over the end of one fight, or of one run of fights."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, pairwise, product
from math import prod
from random import Random
from typing import Any, NamedTuple

from attrs import frozen

from fistful.sim.lab.setup import Setup
from fistful.sim.lab.stats import Estimate, Exact, Sums, Z, paired_difference
from fistful.sim.mechanics.traits import active_traits
from fistful.sim.model.formula import Formula, NameUse
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.measures import OF_A_TEAM, MeasureNames, measure_formula, measure_name
from fistful.sim.util import limits
from fistful.sim.util.words import fold

WIN = "win"
COSTS = ("deaths", "fallen", "hp_lost", "mp_spent")

_DEAD, _DOWN = Status.DEAD, Status.DOWN
_STATUSES = {"dead": (_DEAD,), "fled": (Status.FLED,), "fallen": (_DEAD, _DOWN)}
_PLACES = {status: place for place, status in enumerate(Status)}
_YES_OR_NO = ("win", "draw", "dead", "fled")
_SHARES = ("hp_lost", "mp_spent")
_PROBES = 256
_TEAMS_WATCHED = 4


class Losses(NamedTuple):
    """What a fight has cost one team."""

    deaths: int
    fallen: int
    hp_gone: int
    hp: int
    mp_gone: int
    mp: int


_NONE = Losses(0, 0, 0, 0, 0, 0)


def share(part: int, whole: int) -> Exact:
    return 0 if not part else 1 if part == whole else Fraction(part, whole)


def _losses_of(fighters: Iterable[Fighter]) -> dict[str, Losses]:
    sums: dict[str, tuple[int, ...]] = {}
    for fighter in fighters:
        if fighter.summoner:
            continue
        deaths, fallen, hp_gone, hp, mp_gone, mp = sums.get(fighter.team, _NONE)
        status, mp_left, full_mp = fighter.status, fighter.mp, fighter.derived.mp
        sums[fighter.team] = (
            deaths + (status is _DEAD),
            fallen + (status is _DEAD or status is _DOWN),
            hp_gone + fighter.hp - fighter.hp_left,
            hp + fighter.hp,
            mp_gone + (full_mp - mp_left if mp_left < full_mp else 0),
            mp + full_mp,
        )
    return {team: Losses(*figures) for team, figures in sums.items()}


class FightEnd:
    """How a run ended. `states` holds the last state of each of its fights that was reached."""

    def __init__(self, scenario: Scenario, states: Sequence[State]) -> None:
        self._scenario, self._states = scenario, states
        self.winner: str | None = states[-1].winner
        self.rounds = sum([state.round for state in states])
        self.fighters: list[Fighter] = list(states[0].fighters.values())
        """Each as it was last seen. Only the party carries on, so others of one name are different people."""
        for before, state in pairwise(states):
            party = before.scenario.party
            names = {fighter.name for fighter in state.members(party)}
            self.fighters = [f for f in self.fighters if f.team != party or f.name not in names]
            self.fighters += state.fighters.values()
        self.losses = _losses_of(self.fighters)

    @property
    def fingerprint(self) -> int:
        """The same in every process, for two runs that ended alike."""
        ends = [(f.hp_left, _PLACES[f.status], f.derived.mp - f.mp, len(f.conditions)) for f in self.fighters]
        return hash((self.rounds, *ends, *[n for f in self.fighters for _, n in f.numbers + f.tracks]))

    def find(self, name: str) -> tuple[State, Fighter] | None:
        """The fighter with this folded name. One whose fight was never reached is as it would start."""
        unreached = map(opening_state, self._scenario.chain[len(self._states) :])
        for state in chain(reversed(self._states), unreached):
            for fighter in state.fighters.values():
                if measure_name(fighter.name) == name:
                    return state, fighter
        return None


def _of_fighter(fighter: Fighter, name: str) -> int:
    if name in _STATUSES:
        return fighter.status in _STATUSES[name]
    if name in ("hp", "hp_left", "mp"):
        return int(getattr(fighter, name))
    return next((value for own, value in fighter.numbers if fold(own) == name), 0)


class _Names:
    """An ending, as a formula reads it for one team."""

    __slots__ = ("_end", "_losses", "_team")

    def __init__(self, end: FightEnd, team: str, besides: tuple[str, ...]) -> None:
        self._end, self._team, self._losses = end, team, end.losses
        if besides:
            self._losses = _losses_of(fighter for fighter in end.fighters if fighter.name not in besides)

    def value(self, owner: str, name: str) -> Exact:
        end, team = self._end, self._team
        if owner:
            found = None if name in OF_A_TEAM and name != "fallen" else end.find(owner)
            if found or name not in OF_A_TEAM:
                return _of_fighter(found[1], name) if found else 0
            team = next((each for each in end.losses if measure_name(each) == owner), owner)
        if name == WIN:
            return end.winner == team
        if name == "draw":
            return end.winner is None
        if name == "rounds":
            return end.rounds
        losses = self._losses.get(team, _NONE)
        if name == "hp_lost":
            return share(losses.hp_gone, losses.hp)
        if name == "mp_spent":
            return share(losses.mp_gone, losses.mp)
        return losses.deaths if name == "deaths" else losses.fallen

    def call(self, owner: str, name: str, argument: Any) -> int:
        found = self._end.find(owner)
        return active_traits(*found).stacks.get(argument, 0) if found else 0


class FixedNames(dict[tuple[str, str, Any], Exact]):
    """Names with fixed values, by owner, name and argument."""

    def value(self, owner: str, name: str) -> Exact:
        return self[owner, name, None]

    def call(self, owner: str, name: str, argument: Any) -> Any:
        return self[owner, name, argument]


def _cut(value: Exact) -> Exact:
    return max(-limits.RESULT, min(limits.RESULT, value))


@frozen
class Measure:
    text: str
    """As it was typed."""
    formula: Formula
    team: str
    floor: float
    ceiling: float
    """The least and the most that it seems able to be."""
    is_chance: bool
    """Whether it is true or false in each fight."""
    besides: tuple[str, ...] = ()
    """Fighters who are left out of their teams' losses."""

    @classmethod
    def parse(cls, text: str | None, team: str, scenarios: Sequence[Scenario]) -> "Measure":
        """Raises `BadFormula` unless one of the scenarios has each thing that it names. None is `win`."""
        text = WIN if text is None else text.strip()
        formula = measure_formula(text)
        if text not in OF_A_TEAM:
            MeasureNames.of(scenarios).check(formula)
        values = [_cut(formula.exact(names)) for names in _probes(formula, team, scenarios)]
        if all(isinstance(value, bool) for value in values):
            return cls(text, formula, team, 0, 1, True)
        return cls(text, formula, team, float(min(values)), float(max(values)), False)

    def __call__(self, end: FightEnd) -> Exact:
        value: Exact = self.formula.exact(_Names(end, self.team, self.besides))
        return value if self.is_chance or self.text in OF_A_TEAM else _cut(value)

    @property
    def is_win(self) -> bool:
        return fold(self.text) == WIN

    @property
    def is_share(self) -> bool:
        """Whether it reads best as a percentage."""
        of_shares = all(use.name in (*_YES_OR_NO, *_SHARES) for use in self.formula.uses)
        return self.is_chance or (of_shares and self.floor >= -1 and self.ceiling <= 1)

    def estimate(self, values: Sums, z: float = Z) -> Estimate:
        return values.estimate(self.floor, self.ceiling, z)

    def change(self, differences: Sums) -> Estimate:
        """The mean change, from the difference on each seed."""
        if self.is_chance and differences.squares == differences.nonzero:
            gained = int(differences.nonzero + differences.total) // 2
            return paired_difference(gained, differences.nonzero - gained, differences.count)
        return differences.estimate(self.floor - self.ceiling, self.ceiling - self.floor)

    def unit(self, mean: float) -> float:
        """What `--precision` is a share of."""
        return 1.0 if self.is_share else max(1.0, abs(mean))


def watched(text: str | None, team: str, *setups: Setup) -> list[Measure]:
    """The measure that was asked for, and then those that may move when it does not, the gravest first."""
    scenarios = [setup.scenario for setup in setups]
    rivals = [other for other in setups[0].teams if other != team][: _TEAMS_WATCHED - 1]
    usual = [*product([team], COSTS[:-1]), *product(rivals, COSTS[:-1]), (team, "rounds")]
    usual += product((team, *rivals), COSTS[-1:])
    others = (Measure.parse(name, side, scenarios) for side, name in usual)
    return list(dict.fromkeys((Measure.parse(text, team, scenarios), *others)))


def _probes(formula: Formula, team: str, scenarios: Sequence[Scenario]) -> Iterator[FixedNames]:
    """Endings that put each name at or near its extremes, to find how far a formula can go."""
    keys = [(use.owner, use.name, use.argument) for use in formula.uses]
    choices = [_extremes(use, team, scenarios) for use in formula.uses]
    picks: Iterable[Sequence[Exact]] = product(*choices)
    if prod(map(len, choices)) > _PROBES:
        pick = Random(0).choice
        ends = ([each[end] for each in choices] for end in (0, -1))
        picks = (*ends, *([pick(each) for each in choices] for _ in range(_PROBES)))
    return (FixedNames(zip(keys, values, strict=True)) for values in picks)


def _extremes(use: NameUse, team: str, scenarios: Sequence[Scenario]) -> tuple[Exact, ...]:
    if use.name in _YES_OR_NO:
        return False, True
    if use.name in _SHARES:
        return 0, Fraction(1, 2), 1
    if use.name == "rounds":
        return 1, 2, max(sum(fight.max_rounds for fight in scenario.chain) for scenario in scenarios)
    casts = [scenario.cast for scenario in scenarios]
    if use.name == "fallen" and any(measure_name(sheet.name) == use.owner for sheet in chain(*casts)):
        return False, True
    if use.name in ("deaths", "fallen"):
        side = use.owner or measure_name(team)
        sides = ({sheet.name for sheet in cast if measure_name(sheet.team) == side} for cast in casts)
        return 0, 1, max(map(len, sides))
    fights = [fight for scenario in scenarios for fight in scenario.chain]
    if use.name in ("hp", "hp_left", "mp"):
        states = map(opening_state, fights)
        found = (f for state in states for f in state.fighters.values() if measure_name(f.name) == use.owner)
        full = [f.derived.mp if use.name == "mp" else f.hp for f in found] or [1]
        return (min(full), max(full)) if use.name == "hp" else (0, 1, max(full))
    if use.name == "has":
        conditions = (each for fight in fights for each in fight.mechanics.conditions.values())
        most = max((each.stacks for each in conditions if fold(each.name) == use.argument), default=1)
        return (False, True) if most == 1 else (0, 1, most)
    return 0, 1, 10  # a designer's own number
