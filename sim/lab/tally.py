"""What is counted in each fight of a batch, and the sums that are kept of many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from itertools import compress
from operator import add
from typing import Any, NamedTuple

from attrs import astuple, define, evolve, field

from fistful.sim.engine.fight import Fight
from fistful.sim.lab.measures import FightEnd, share
from fistful.sim.lab.stats import Sums
from fistful.sim.mechanics.definitions import Trait
from fistful.sim.mechanics.in_play import reach
from fistful.sim.mechanics.program import ATTACKER, NO, NONE, YES
from fistful.sim.model.attack_events import Attacked, Chose, Defended, Struck, TrackSet
from fistful.sim.model.effect_events import Acted, Amended, Hurt, PlaceReached, Relieved
from fistful.sim.model.events import FightBegan, FightEnded, FighterAdded, TurnStarted
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.rules.context import as_if_in_reach
from fistful.sim.rules.enlisting import enlist
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import Namer
from fistful.sim.rules.outline import outline
from fistful.sim.rules.tracks import Wounds

UNFINISHED = "unfinished"
"""The cause of a draw that the engine never called: there was one team, or play stopped with the script."""

Noter = Callable[[Fight, FightEnd], Iterable[Hashable]]
"""Gives things to count about a finished fight. It must be something that `pickle` can send."""
_STANDING = (UP, Status.WAITING)
_READ = (Struck, TrackSet, Hurt, FightEnded, FightBegan, FighterAdded, Amended)


class OutcomeKind(NamedTuple):
    """A way for a fight to turn out. There are only so many, however many fights there are."""

    winner: str | None
    cause: str
    stage: int
    """The fight of a run in which it ended, from 0."""
    rounds: int
    """Over the whole run."""
    lead: int
    """The winner's margin in tenths."""


def _joined(one: Any, other: Any) -> Any:
    """One field of two tallies. Counts are added, and a plain dict keeps the lowest for each key."""
    if type(one) is dict:
        return one | other | {key: min(one[key], other[key]) for key in one.keys() & other.keys()}
    if type(one) is tuple:
        return tuple(map(add, one, other))
    return one + other


@define
class Tally:
    fights: int = 0
    kinds: Counter[OutcomeKind] = field(factory=Counter)
    first: dict[OutcomeKind, int] = field(factory=dict)
    """The number of the first fight of each kind."""
    margins: dict[tuple[str, int], int] = field(factory=dict)
    """The number of the first fight that each team won by each margin."""
    totals: Counter[tuple[str, str]] = field(factory=Counter)
    """By fighter, and a final status, `summoned`, or a figure that a batch reports, such as `dealt`."""
    struck: Counter[tuple[str, str]] = field(factory=Counter)
    chosen: Counter[tuple[str, str]] = field(factory=Counter)
    """By fighter and name: the attacks made with it, and the times that an event said it was chosen."""
    fired: Counter[str] = field(factory=Counter)
    fired_in: Counter[str] = field(factory=Counter)
    """By trait: the times that it fired, and the fights in which it did."""
    costs: Counter[tuple[str, str, int, int]] = field(factory=Counter)
    """The fights, by team, kind of cost, and that cost as a fraction."""
    teams: dict[str, tuple[int, str]] = field(factory=dict)
    """For each fighter, the first fight that it was in, and its team there."""
    measures: tuple[Sums, ...] = ()
    notes: Counter[Any] = field(factory=Counter)
    """Whatever else the question asked to have counted."""
    winner_pairs: Counter[tuple[str | None, str | None]] = field(factory=Counter)
    differences: tuple[Sums, ...] = ()
    unlike: int = 0
    """In a paired question, against the first setup on the same seeds: the two winners, the change in each
    measure, and how many fights ended differently in any way."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(_joined, astuple(self, recurse=False), astuple(other, recurse=False)))

    def wins(self, team: str | None) -> int:
        """With None, the draws."""
        return sum(count for kind, count in self.kinds.items() if kind.winner == team)

    def uses(self) -> dict[str, dict[str, int]]:
        """By fighter, the most used first. One choice may make many attacks, and then counts once."""
        found: dict[str, dict[str, int]] = {}
        for (who, name), times in sorted({**self.struck, **self.chosen}.items(), key=lambda e: (-e[1], e[0])):
            found.setdefault(who, {})[name] = times
        return found

    def spreads(self) -> dict[tuple[str, str], Counter[Any]]:
        """By team and kind of cost, the fights that cost each amount. A team never met lost nothing."""
        found: dict[tuple[str, str], Counter[Any]] = defaultdict(lambda: Counter({0: self.fights}))
        for (team, cost, part, whole), fights in self.costs.items():
            found[team, cost][0] -= fights
            found[team, cost][part if whole == 1 else share(part, whole)] += fights
        return found


class Scorer:
    """Counts the fights of one scenario. Every event passes through here, so it adds up as late as it can."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self.tally = scenario, Tally()
        self._readings: dict[type, Any] = {**namers(scenario.game), **{kind: kind for kind in _READ}}
        """For each class of event that counts: itself, or the way to name what it used."""
        self._traits = traits_in_play(scenario)
        self._strikes: dict[tuple[str, str, str, bool, int, bool], int] = defaultdict(int)
        self._totals: dict[tuple[str, str], int] = defaultdict(int)
        self._chosen: dict[tuple[str, str], int] = defaultdict(int)
        """A plain dict counts faster than the tally's own counters."""

    def add(self, number: int, fight: Fight) -> FightEnd:
        """Count a finished fight. Numbers must rise from one call to the next."""
        tally, state, totals = self.tally, fight.state, self._totals
        cause, states = self._read(fight)
        end, margin = FightEnd(self._scenario, states), _margin(state)
        for name, fighter in {fighter.name: fighter for fighter in end.fighters}.items():
            totals[name, fighter.status] += 1
            if fighter.summoner:
                totals[name, "summoned"] += 1
            tally.teams.setdefault(name, (number, fighter.team))
        for team, losses in end.losses.items():
            tally.costs[team, "deaths", losses.deaths, 1] += 1
            tally.costs[team, "hp_lost", losses.hp_gone, losses.hp] += 1
            tally.costs[team, "mp_spent", losses.mp_gone, losses.mp] += 1
        if self._traits:
            fired = firings(fight, self._traits)
            tally.fired.update(fired)
            tally.fired_in.update(fired.keys())
        kind = OutcomeKind(state.winner, cause, state.stage, end.rounds, margin // 100)
        tally.fights += 1
        tally.kinds[kind] += 1
        tally.first.setdefault(kind, number)
        if state.winner is not None:
            tally.margins.setdefault((state.winner, margin), number)
        return end

    def _read(self, fight: Fight) -> tuple[str, Sequence[State]]:
        """Count what each fighter did and suffered. Gives the ending's cause and each fight's last state."""
        kinds, strikes, totals, chosen = self._readings.get, self._strikes, self._totals, self._chosen
        hp = {name: fighter.hp_left for name, fighter in fight.timeline.opening.fighters.items()}
        side = {name: fighter.team for name, fighter in fight.timeline.opening.fighters.items()}
        lowest, cause = hp.copy(), UNFINISHED
        by = victim = None
        states: list[State] = []
        spent: set[str] = set()
        event: Any
        for step in fight.steps:
            for event in compress(step.events, map(kinds, map(type, step.events))):
                kind = self._readings[type(event)]
                if kind is Struck:
                    by, victim = event.who, event.target
                    strikes[by, victim, event.weapon, event.hit, event.damage, side[by] == side[victim]] += 1
                    if not event.damage:
                        victim = None
                elif kind is TrackSet:
                    who, left = event.who, event.hp_left
                    if left < hp[who]:
                        totals[who, "hp_lost"] += hp[who] - left
                        if by and who == victim and side.get(by) != side[who]:
                            totals[by, "hp_removed"] += hp[who] - left
                    if left and not 0 < lowest[who] <= left:
                        lowest[who] = left
                    hp[who], victim = left, None
                elif not isinstance(kind, type):
                    if name := kind(event):
                        chosen[event.who, name] += 1
                elif kind is FightEnded:
                    cause = event.cause.value
                elif kind is Hurt:
                    by, victim = event.by, event.who
                    totals[victim, "taken"] += event.damage
                    if by:
                        totals[by, _credit(side.get(by) == side[victim])] += event.damage
                elif kind is FighterAdded or kind is Amended:
                    side[event.fighter.name] = event.fighter.team
                    hp[event.fighter.name] = lowest[event.fighter.name] = event.fighter.hp_left
                else:
                    states.append(fight.timeline.state_at(step.number - 1))
                    spent.update(self._out_of_dice(states[-1], lowest))
                    hp = {fighter.name: fighter.hp_left for fighter in event.fighters}
                    side = {fighter.name: fighter.team for fighter in event.fighters}
                    lowest, cause = hp.copy(), UNFINISHED
        for name in spent.union(self._out_of_dice(fight.state, lowest)):
            totals[name, "no_dice"] += 1
        return cause, [*states, fight.state]

    def _out_of_dice(self, state: State, lowest: Mapping[str, int]) -> Iterable[str]:
        """Those who had no dice at the lowest HP at which they were still standing."""
        known = self._scenario.memo.setdefault("out of dice", {})
        for name, hp_left in lowest.items():
            fighter = state.fighters.get(name)
            key = state.stage, name, hp_left, fighter and fighter.sheet.at
            if key not in known:
                known[key] = hp_left and fighter and out_of_dice(state, fighter, hp_left)
            if known[key]:
                yield name

    def total(self) -> Tally:
        """Call this once, after the last fight."""
        tally, totals = self.tally, self._totals
        for (who, target, weapon, hit, damage, friendly), times in self._strikes.items():
            totals[who, "attacks"] += times
            tally.struck[who, weapon] += times
            if hit:
                totals[who, "hits"] += times
                totals[who, _credit(friendly)] += damage * times
                totals[target, "taken"] += damage * times
        tally.totals.update(totals)
        tally.chosen.update(self._chosen)
        return tally


def _has_dice(state: State, sheet: Sheet, lost: int) -> bool:
    """With these wounds and its own traits, and with nobody near to help or hinder."""
    hurt = enlist(state.game, evolve(sheet, conditions=()), state.rules)
    hurt = enlist(state.game, hurt.sheet, state.rules, Wounds(lost, 0, tuple((n, 0) for n, _ in hurt.tracks)))
    hurt.numbers = (*state.mechanics.numbers.items(), *hurt.numbers, *sheet.numbers.items())
    alone = evolve(state, fighters={hurt.name: hurt}, board=state.scenario.board, round=1, bonuses=())
    for option in attack_options(alone, hurt):
        context = as_if_in_reach(alone, hurt, option, hurt)
        context.in_the_open = True
        own = [(label, pool) for side, label, pool in outline(context).pools if side == ATTACKER]
        if any(pool.dice for label, pool in own if label == own[0][0]):
            return True
    return False


def out_of_dice(state: State, fighter: Fighter, hp_left: int) -> bool:
    """Whether its wounds, at this HP, cost it every die of the first roll of all its attacks."""
    lost = fighter.hp - hp_left
    return lost > 0 and not _has_dice(state, fighter.sheet, lost) and _has_dice(state, fighter.sheet, 0)


def _credit(friendly: bool) -> str:
    return "friendly_fire" if friendly else "dealt"


def _margin(state: State) -> int:
    """In thousandths: the share of its HP that the winner has on its feet, less its best rival's."""
    if state.winner is None:
        return 0
    sums: dict[str, tuple[int, int]] = {}
    for fighter in state.fighters.values():
        if not fighter.summoner:
            left, full = sums.get(fighter.team, (0, 0))
            sums[fighter.team] = left + fighter.hp_left * (fighter.status in _STANDING), full + fighter.hp
    shares = {team: 1000 * left // full for team, (left, full) in sums.items()}
    return shares.pop(state.winner, 0) - max(shares.values(), default=0)


def _taken(event: Chose) -> str | None:
    if event.option in (NO, NONE, "0"):
        return None
    return event.choice if event.option == YES or event.option.isdigit() else event.option


def namers(game: Game) -> Mapping[type, Namer]:
    """The events that say that something was used. A `Struck` counts only for what none of these names."""
    return {
        Acted: lambda event: event.action,
        Chose: _taken,
        Defended: lambda event: None if event.defence == NONE else event.defence,
        **{kind: namer for part in game.parts for kind, namer in part.lab.uses.items()},
    }


def traits_in_play(scenario: Scenario) -> dict[str, Trait]:
    """The traits, conditions and terrains that can come into a run without the GM's help, by name."""
    return {trait.name: trait for fight in scenario.chain for trait in reach(fight).traits}


def firings(fight: Fight, traits: Container[str]) -> Counter[str]:
    """How often each trait caused something, or added to a roll or a sum: once at most in one attack."""
    counts, fired = Counter[str](), set[str]()
    for step in fight.steps:
        for event in step.events:
            kind = type(event)
            if fired and kind in (Attacked, Acted, PlaceReached, TurnStarted):
                counts.update(fired)
                fired.clear()
            if (cause := getattr(event, "cause", "")) in traits and kind not in (Relieved, FightEnded):
                fired.add(cause)
            for term in getattr(event, "terms", ()):
                if term.name in traits:
                    fired.add(term.name)
    counts.update(fired)
    return counts
