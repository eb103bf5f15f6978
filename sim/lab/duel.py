"""The exact result of a duel between two `simple` fighters, following every chance round by round."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import product
from shlex import quote
from typing import Any

from attrs import evolve, frozen

from fistful.sim.grid import Terrain, label
from fistful.sim.lab.duel_steps import TOO_MANY, DuelSteps, Leaf, NotExact, Orders, Pair, RulesRead, Stance
from fistful.sim.lab.setup import carried
from fistful.sim.mechanics.definitions import Moment, Trait
from fistful.sim.mechanics.in_play import effects_of, reach
from fistful.sim.mechanics.traits import actions_of
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Cause, FightEnded
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules import attacks, stages
from fistful.sim.rules.attack_options import weapon_options
from fistful.sim.rules.initiative import initiative_odds, rolls_once, turn_order
from fistful.sim.util import limits, memo
from fistful.sim.util.keys import fields_of
from fistful.sim.util.words import count

MOST_VISITS = 25 * limits.DUEL_STATES
UNLIKELY = 1e-16
"""A line of play less likely than this is lost in a float's rounding, and is not followed further."""
_Ending = tuple[str | None, Cause]
"""The winner, and why."""
_UNCOUNTED = ("push", "place", "summon", "terrain", "flee")
_TOO_MANY = f"{TOO_MANY.format(limits.DUEL_STATES)} positions"


@frozen
class Duel:
    win: dict[str, float]
    """By team."""
    draw_causes: dict[str, float]
    mean_rounds: float
    retrained: tuple[str, ...] = ()
    """The fighters whose own tactic is not `simple`."""
    left_out: tuple[str, ...] = ()
    """What is on their sheets that `simple` never uses."""

    @property
    def draw(self) -> float:
        return float(sum(self.draw_causes.values()))

    def fields(self) -> dict[str, Any]:
        return fields_of(self, "win", "draw", "draw_causes", "mean_rounds", "left_out")

    def rows(self) -> list[dict[str, Any]]:
        wins = [{"result": "win", "team": team, "cause": None, "chance": p} for team, p in self.win.items()]
        draws = self.draw_causes.items()
        return wins + [{"result": "draw", "team": None, "cause": cause, "chance": p} for cause, p in draws]


def _obstacle(scenario: Scenario) -> str | None:
    if len(scenario.fighters) != 2:
        return f"a duel has two fighters, and this has {len(scenario.fighters)}"
    state = stages.opening_state(scenario)
    if not state.contested:
        return "both fighters are on one team"
    for has, why in (
        (scenario.saved, "it is a saved position, already under way"),
        (scenario.script, "it has a script"),
        (scenario.victory, "it has objectives under 'victory'"),
        (scenario.next, "another fight follows it"),
    ):
        if has:
            return why
    one, other = state.fighters.values()
    for fighter in (one, other):
        if fighter.at is None:
            return f"{fighter.name} arrives in round {fighter.sheet.arrives}"
        if fighter.status is not UP:
            return f"{fighter.name} is {fighter.status} before it starts"
        if fighter.sheet.flees_at is not None and fighter.sheet.flees_at < 4:
            return f"{fighter.name} may flee"
    if one.hp_left * other.hp_left > limits.DUEL_STATES:
        return _TOO_MANY
    for me, enemy in ((one, other), (other, one)):
        arms = [option for option in weapon_options(state, me) if attacks.can_make(state, me, option)]
        in_reach = any(state.board.reaches(me.cell, enemy.cell, option.near, option.far) for option in arms)
        if arms and me.sheet.speed and not in_reach:
            away = count(state.board.distance(me.cell, enemy.cell), "cell")
            fix = f" (try --set {quote(closer)})" if (closer := face_to_face(scenario)) else ""
            return f"{me.name} must move, since {enemy.name} starts out of reach, {away} away{fix}"
    return None


def face_to_face(scenario: Scenario) -> str | None:
    """The override that stands one of two fighters next to the other, if they are farther apart."""
    board, sheets = scenario.board, scenario.fighters
    for mover, still in (sheets[::-1], sheets) if len(sheets) == 2 else ():
        apart = mover.at and still.at and board.distance(mover.at, still.at) > 1
        if apart and still.at and mover.name in scenario.document.get("fighters", ()):
            beside = (way.to for way in board.exits(still.at) if board.ground(way.to).like is Terrain.OPEN)
            if cell := next(beside, None):
                return f"fighters.{mover.name}.at={label(cell)}"
    return None


class _WonRollOff(Dice):
    def __init__(self, winner: str) -> None:
        super().__init__(0)
        self._winner = winner

    def roll_off(self, who: str) -> bytes:
        return bytes([who == self._winner])


def _orders(roll_off_winners: Sequence[str], state: State) -> Orders:
    """The chance of each turn order in the round that is about to start. None if the last one stands."""
    odds = {name: initiative_odds(state, fighter) for name, fighter in state.fighters.items()}
    if state.order and (rolls_once(state) or not any(odds.values())):
        return ()
    mine, theirs = (odds[name] or {fighter.initiative: 1.0} for name, fighter in state.fighters.items())
    ahead: dict[tuple[bool, bool], float] = defaultdict(float)
    for (score, chance), (rival, share) in product(mine.items(), theirs.items()):
        ahead[score > rival, rival > score] += chance * share
    orders: dict[tuple[str, ...], float] = defaultdict(float)
    for (scores, chance), winner in product(ahead.items(), roll_off_winners):
        order = turn_order(state, dict(zip(odds, scores, strict=True)), _WonRollOff(winner))
        orders[order] += chance / len(roll_off_winners)
    return list(orders.items())


def _ways_to_order(opening: State, first: str | None) -> list[Callable[[State], Orders]]:
    """Equally likely ones. A tie is rolled off once a fight, however often initiative is rolled."""
    names = tuple(opening.fighters)
    if first is not None:
        order = tuple(sorted(names, key=lambda name: name != first))
        return [lambda state: [(order, 1.0)]]
    if rolls_once(opening) or not any(initiative_odds(opening, f) for f in opening.fighters.values()):
        return [partial(_orders, names)]
    return [partial(_orders, (name,)) for name in names]


class _Walk:
    """Positions are numbered from 0. A number below 0 is an ending, or a position in a later round."""

    def __init__(self, steps: DuelSteps) -> None:
        self._steps = steps
        self._numbers: dict[Hashable, int] = {}
        self._positions: list[tuple[Stance, Pair]] = []
        self._edges: list[list[tuple[int, float]] | None] = []
        self._exits: list[tuple[int, int | FightEnded]] = []

    def _number(self, leaf: Leaf, wounds: Pair) -> int:
        to, rounds = leaf
        key = leaf if isinstance(to, FightEnded) else (leaf, wounds)
        if key not in self._numbers:
            if isinstance(to, FightEnded) or rounds:
                then = to if isinstance(to, FightEnded) else self._number(Leaf(to, 0), wounds)
                self._numbers[key] = ~len(self._exits)
                self._exits.append((rounds, then))
            elif len(self._positions) < limits.DUEL_STATES:
                self._numbers[key] = len(self._positions)
                self._positions.append((to, wounds))
                self._edges.append(None)
            else:
                raise NotExact(_TOO_MANY)
        return self._numbers[key]

    def _link(self, number: int) -> list[tuple[int, float]]:
        found: dict[int, float] = defaultdict(float)
        for way, chance in self._steps.ways(*self._positions[number]).items():
            found[self._numbers.get(way) or self._number(*way)] += chance
        edges = self._edges[number] = list(found.items())
        return edges

    def play(self, starts: Sequence[Stance], rounds: int) -> tuple[dict[_Ending, float], float]:
        """The chance of each ending, and the mean rounds."""
        results, length, visits, edges = defaultdict[_Ending, float](float), 0.0, 0, self._edges
        coming: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        coming[0] = {self._number(Leaf(stance, 0), (0, 0)): 1 / len(starts) for stance in starts}
        while coming:
            going, exits = coming.pop(now := min(coming)), defaultdict[int, float](float)
            while going:
                if (visits := visits + len(going)) > MOST_VISITS:
                    raise NotExact(_TOO_MANY)
                spread: dict[int, float] = defaultdict(float)
                for number, chance in going.items():
                    if number < 0:
                        exits[~number] += chance
                    elif chance > UNLIKELY:
                        for then, share in edges[number] or self._link(number):
                            spread[then] += chance * share
                going = spread
            for number, chance in exits.items():
                later, to = self._exits[number]
                if now + later > rounds:
                    results[None, Cause.ROUND_LIMIT] += chance
                    later = rounds - now
                elif isinstance(to, int):
                    coming[now + later][to] += chance
                else:
                    results[to.winner, to.cause] += chance
                length += chance * later
        return results, length


def left_out(state: State, fighter: Fighter) -> list[str]:
    """What a fighter has that a duel of `simple` bots makes no use of."""
    game, sheet = state.game, fighter.sheet
    answers = (option for step in game.attack.choices.values() for option in step.keys.options.values())
    parries = any(option.weapon for option in answers)
    unless = f"(unless {'it parries, or ' * parries}nothing before it can strike)"
    found = (
        *(f"spell {spell.name}" for spell in sheet.spells),
        *(f"{weapon.name} {unless}" for weapon in carried(sheet)[1:]),
        *(each for part in game.parts for each in part.lab.left_out(sheet)),
        *[f"{fighter.mp} MP for dice"] * bool(fighter.mp and game.file.bought_dice),
        *(f"action {name}" for name in actions_of(state, fighter)),
    )
    return [f"{fighter.name}'s {each}" for each in found]


def _reads(opening: State) -> RulesRead:
    """It goes by what can come into a fight of `simple` bots, who take no actions."""
    fight, game = opening.scenario, opening.game
    effects = tuple(each for program in game.programs for step in program.steps for each in step.keys.effects)
    own = Trait(name=game.title, on={Moment.HIT: effects})
    idle = evolve(fight.mechanics, actions={}, traits={**fight.mechanics.traits, own.name: own})
    rules = evolve(fight.rules, traits=(*fight.rules.traits, own.name))
    found = reach(evolve(fight, mechanics=idle, rules=rules))
    for trait in found.traits:
        if verb := next((effect.verb for effect in effects_of(trait) if effect.verb in _UNCOUNTED), None):
            raise NotExact(f"{trait.name} has a {verb} effect, which an exact duel cannot count")
    return RulesRead.of(opening, found.traits, found.effects)


def _are_twins(state: State) -> bool:
    """Whether the two have one sheet and the same ground, so that only a roll-off tells them apart."""
    one, other = state.fighters.values()
    sourced = any(getattr(each, "source", None) for each in one.sheet.conditions)
    alike = evolve(one.sheet, name=other.name, team=other.team, at=other.at) == other.sheet
    return alike and not sourced and state.board.ground(one.cell) == state.board.ground(other.cell)


def _endings(opening: State, first: str | None, rounds: int) -> tuple[dict[_Ending, float], float]:
    steps = DuelSteps(opening, _reads(opening))
    if first is None and _are_twins(opening):  # while they stand still, half of the work mirrors the rest
        start = Stance(opening, partial(_orders, tuple(opening.fighters)[:1]))
        half, length = _Walk(steps).play([start], rounds)
        if not steps.anyone_moved:
            won = sum(chance for (winner, _), chance in half.items() if winner is not None)
            return half | {(team, Cause.LAST_STANDING): won / 2 for team in opening.teams}, length
    return _Walk(steps).play([Stance(opening, orders) for orders in _ways_to_order(opening, first)], rounds)


def solve_duel(scenario: Scenario, first: str | None = None) -> Duel:
    """Both fighters play as `simple`. `first` names one who acts first in every round, whatever the rules.

    Raises `NotExact`, with the reason, for a fight that is not such a duel.
    """
    sheets = tuple(evolve(sheet, tactic=Tactic.SIMPLE) for sheet in scenario.fighters)
    plain = evolve(scenario, fighters=sheets, max_rounds=limits.ROUNDS)  # the walk counts the rounds itself
    if why := _obstacle(plain):
        raise NotExact(why)
    opening = stages.opening_state(plain)
    with memo.seldom_sweeping():
        results, length = _endings(opening, first, scenario.max_rounds)
    win = {team: min(1.0, results.get((team, Cause.LAST_STANDING), 0.0)) for team in opening.teams}
    draws = {cause.value: min(1.0, chance) for (winner, cause), chance in results.items() if winner is None}
    retrained = tuple(sheet.name for sheet in scenario.fighters if sheet.tactic is not Tactic.SIMPLE)
    unused = tuple(each for fighter in opening.fighters.values() for each in left_out(opening, fighter))
    return Duel(win, dict(sorted(draws.items())), length, retrained, unused)
