"""What is kept of many fights: whole numbers only, so that tallies add up the same in any grouping."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from attrs import define, field

from fistful.sim.engine.fight import Fight
from fistful.sim.model.events import FightBegan, FightEnded, HealthSet, Strike
from fistful.sim.model.state import UP, AnyState, Status

UNFINISHED = "unfinished"
"""The cause of a draw that the engine never called: there was one team, or play stopped with the script."""

_K = TypeVar("_K")
_ON_THEIR_FEET = (UP, Status.WAITING)


class Kind(NamedTuple):
    """A way for a fight to turn out. There are only so many, however many fights there are."""

    winner: str | None
    cause: str
    stage: int
    """The fight of a run in which it ended, from 0."""
    rounds: int
    """Over the whole run."""
    lead: int
    """The winner's margin in tenths."""


def _lowest(one: Mapping[_K, Any], other: Mapping[_K, Any]) -> dict[_K, Any]:
    return {**one, **other, **{key: min(one[key], other[key]) for key in one.keys() & other.keys()}}


@define
class Tally:
    fights: int = 0
    kinds: Counter[Kind] = field(factory=Counter)
    first: dict[Kind, int] = field(factory=dict)
    """The number of the first fight of each kind."""
    narrowest: dict[str, tuple[int, int]] = field(factory=dict)
    widest: dict[str, tuple[int, int]] = field(factory=dict)
    """By winner: the lowest margin and that fight's number. `widest` holds margins negated."""
    deeds: Counter[tuple[str, str]] = field(factory=Counter)
    """By fighter, and one of: a final status, attacks, hits, dealt, taken, no_dice."""
    teams: dict[str, tuple[int, str]] = field(factory=dict)
    """For each fighter, the first fight that it was in, and its team there."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.fights + other.fights,
            self.kinds + other.kinds,
            _lowest(self.first, other.first),
            _lowest(self.narrowest, other.narrowest),
            _lowest(self.widest, other.widest),
            self.deeds + other.deeds,
            _lowest(self.teams, other.teams),
        )

    def wins(self, team: str | None) -> int:
        """With None, the draws."""
        return sum(count for kind, count in self.kinds.items() if kind.winner == team)

    def add(self, number: int, fight: Fight) -> None:
        """Count a finished fight. Numbers must rise from one call to the next."""
        state = fight.state
        cause, rounds = self._read(number, fight)
        margin = _margin(state)
        kind = Kind(state.winner, cause, state.stage, rounds, margin // 100)
        self.fights += 1
        self.kinds[kind] += 1
        self.first.setdefault(kind, number)
        if state.winner is not None:
            for best, score in ((self.narrowest, abs(margin)), (self.widest, -margin)):
                best[state.winner] = min((score, number), best.get(state.winner, (score, number)))

    def _read(self, number: int, fight: Fight) -> tuple[str, int]:
        """Count what each fighter did and suffered. Returns the cause of the ending, and the rounds."""
        deeds, cause = self.deeds, UNFINISHED
        lowest = _standing_hp(fight.timeline.opening.fighters.values())
        ends: list[tuple[AnyState, dict[str, int]]] = []
        for step in fight.steps:
            for event in step.events:
                if not isinstance(event, (Strike, HealthSet, FightEnded, FightBegan)):
                    continue
                if isinstance(event, Strike):
                    deeds[event.who, "attacks"] += 1
                    if event.hit:
                        deeds[event.who, "hits"] += 1
                        deeds[event.who, "dealt"] += event.damage
                        deeds[event.target, "taken"] += event.damage
                elif isinstance(event, HealthSet):
                    if 0 < event.hp_left < lowest.get(event.who, event.hp + 1):
                        lowest[event.who] = event.hp_left
                elif isinstance(event, FightEnded):
                    cause = event.cause.value
                else:
                    ends.append((fight.timeline.state_at(step.number - 1), lowest))
                    cause, lowest = UNFINISHED, _standing_hp(event.fighters)
        ends.append((fight.state, lowest))

        last = {name: fighter for state, _ in ends for name, fighter in state.fighters.items()}
        for name, fighter in last.items():
            deeds[name, fighter.status.value] += 1
            self.teams.setdefault(name, (number, fighter.team))
        for name in {name for state, low in ends for name in _out_of_dice(fight, state, low)}:
            deeds[name, "no_dice"] += 1
        return cause, sum(state.round for state, _ in ends)


def _standing_hp(fighters: Iterable[Any]) -> dict[str, int]:
    return {fighter.name: fighter.hp_left for fighter in fighters if fighter.hp_left}


def _out_of_dice(fight: Fight, state: AnyState, lowest: Mapping[str, int]) -> Iterable[str]:
    """Those who had no dice at the lowest HP at which they were still standing."""
    known = fight.scenario.memo.setdefault("out of dice", {})
    for name, hp_left in lowest.items():
        key = state.stage, name, hp_left
        if key not in known:
            fighter = state.fighters.get(name)
            known[key] = fighter and fight.game.workshop().out_of_dice(fighter, hp_left, state.rules)
        if known[key]:
            yield name


def _margin(state: AnyState) -> int:
    """In thousandths: the share of its HP that the winner has standing, less its best rival's share."""
    if state.winner is None:
        return 0
    left, full = dict.fromkeys(state.teams, 0), dict.fromkeys(state.teams, 0)
    for fighter in state.fighters.values():
        full[fighter.team] += fighter.hp
        if fighter.status in _ON_THEIR_FEET:
            left[fighter.team] += fighter.hp_left
    shares = {team: 1000 * left[team] // hp for team, hp in full.items()}
    return shares.pop(state.winner, 0) - max(shares.values(), default=0)
