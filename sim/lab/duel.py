"""The exact result of a duel between two `simple` fighters, following every chance round by round."""

from collections import defaultdict
from shlex import quote
from typing import Any

from attrs import evolve, field, frozen

from fistful.sim.grid import Terrain, label
from fistful.sim.lab.long_duel import LongWalk, uncounted
from fistful.sim.lab.phases import NEGLIGIBLE, NotExact, Orders, Phase, Phases, Result
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.mechanics.reach import Reach, reach
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Cause
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.game import game_of
from fistful.sim.rules.initiative import turn_order
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.games import game_named
from fistful.sim.util import limits
from fistful.sim.util.words import count

MOST_PHASES = limits.DUEL_STATES // 10
MOST_VISITS = 25 * limits.DUEL_STATES
_TOO_MANY = f"it can go too many ways, past the limit of {limits.DUEL_STATES:,} positions"


@frozen
class Duel:
    win: dict[str, float]
    """By team."""
    draw_causes: dict[str, float]
    mean_rounds: float
    retrained: tuple[str, ...] = field(default=(), kw_only=True)
    """The fighters whose own tactic is not `simple`."""
    left_out: tuple[str, ...] = field(default=(), kw_only=True)
    """What is on their sheets that `simple` never uses."""

    @property
    def draw(self) -> float:
        return float(sum(self.draw_causes.values()))

    def fields(self) -> dict[str, Any]:
        return {
            "win": self.win,
            "draw": self.draw,
            "draw_causes": self.draw_causes,
            "mean_rounds": self.mean_rounds,
            "left_out": list(self.left_out),
        }

    def rows(self) -> list[dict[str, Any]]:
        wins = [{"result": "win", "team": team, "cause": None, "chance": p} for team, p in self.win.items()]
        draws = self.draw_causes.items()
        return wins + [{"result": "draw", "team": None, "cause": cause, "chance": p} for cause, p in draws]


def _obstacle(scenario: Scenario) -> str | None:
    if len(scenario.fighters) != 2:
        return f"a duel has two fighters, and this has {len(scenario.fighters)}"
    state = opening_state(scenario)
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
        arms = game_of(state).playbook.arms(state, me, True)
        in_reach = any(state.board.reaches(me.cell, enemy.cell, arm.near, arm.far) for arm in arms)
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
            beside = (way.to for way in board.exits(still.at) if board.terrain(way.to) is Terrain.OPEN)
            if cell := next(beside, None):
                return f"fighters.{mover.name}.at={label(cell)}"
    return None


class _WonRollOff(Dice):
    def __init__(self, winner: str) -> None:
        super().__init__(0)
        self._winner = winner

    def roll_off(self, who: str) -> bytes:
        return bytes([who == self._winner])


def _orders(state: State, model: DuelModel[Any, Any], roll_off_winner: str) -> Orders:
    game, dice = game_of(state), _WonRollOff(roll_off_winner)
    mine, theirs = (model.initiative_odds(fighter, state.rules) for fighter in state.fighters.values())
    if mine is None or theirs is None:
        return {turn_order(game, state, None, dice): 1.0}
    ahead: dict[tuple[bool, bool], float] = defaultdict(float)
    for score, chance in enumerate(mine):
        for rival, against in enumerate(theirs):
            ahead[score > rival, rival > score] += chance * against
    orders: dict[tuple[str, ...], float] = defaultdict(float)
    for scores, chance in ahead.items():
        orders[turn_order(game, state, dict(zip(state.fighters, scores, strict=True)), dice)] += chance
    return orders


class _Walk:
    """A node is a phase and each fighter's HP. Nodes 0 and 1 are the wins of the first and the second."""

    def __init__(self, opening: State, model: DuelModel[Any, Any], orders: Orders) -> None:
        self._opening, self._model, self._phases = opening, model, Phases(opening, model, orders)
        self._numbers: dict[tuple[Phase, int, int], int] = {}
        self._nodes: list[Any] = [None, None]
        self._edges: list[list[tuple[int, float]] | None] = [None, None]
        self._rests = [True, True]
        """Whether a node ends the round."""
        self._fighters = [{fighter.hp_left: fighter} for fighter in opening.fighters.values()]
        """Each fighter as it is at each HP."""
        self._scratch = opening.copy()
        self._wounds: dict[tuple[int, int, int], HealthSet] = {}

    def _node(self, key: tuple[Phase, int, int]) -> int:
        number = self._numbers.get(key)
        if number is None:
            number = self._numbers[key] = len(self._nodes)
            if number > limits.DUEL_STATES or len(self._phases) > MOST_PHASES:
                raise NotExact(_TOO_MANY)
            self._nodes.append(key)
            self._edges.append(None)
            self._rests.append(key[0].between_rounds)
        return number

    def _wound(self, side: int, hp_left: int, damage: int) -> HealthSet:
        state, known = self._scratch, self._fighters[side]
        wound = self._wounds[side, hp_left, damage] = self._model.wound(known[hp_left], damage, state.rules)
        if wound.hp_left not in known:
            known[wound.hp_left] = state.fighters[wound.who] = known[hp_left].copy()
            wound.apply(state)
        return wound

    def _link(self, number: int) -> list[tuple[int, float]]:
        phase, first, second = self._nodes[number]
        node, wounds = self._node, self._wounds
        if phase.between_rounds:
            edges = [(node((opening, first, second)), chance) for opening, chance in phase.openings.items()]
        else:
            side, branches = phase.attack
            hp_left, edges, felled = second if side else first, [], 0.0
            for branch, (_, amounts) in enumerate(branches):
                for damage, chance in amounts:
                    wound = wounds.get((side, hp_left, damage)) or self._wound(side, hp_left, damage)
                    if left := wound.hp_left:
                        then = phase.following(branch, wound)
                        edges.append((node((then, first, left) if side else (then, left, second)), chance))
                    else:
                        felled += chance
            if felled:
                edges.append((1 - side, felled))
        self._edges[number] = edges
        return edges

    def play(self, weight: float, rounds: int) -> Result:
        first, second = (fighter.hp_left for fighter in self._opening.fighters.values())
        going = {self._node((self._phases.first, first, second)): weight}
        wins, draws, length, visits = [0.0, 0.0], defaultdict[str, float](float), 0.0, 0
        edges, rests = self._edges, self._rests
        for _ in range(rounds):
            length += sum(going.values())
            rested: dict[int, float] = defaultdict(float)
            while going:
                if (visits := visits + len(going)) > MOST_VISITS:
                    raise NotExact(_TOO_MANY)
                spread: dict[int, float] = defaultdict(float)
                for number, chance in going.items():
                    for then, share in edges[number] or self._link(number):
                        spread[then] += chance * share
                going = {}
                for number, chance in spread.items():
                    if rests[number]:
                        rested[number] += chance
                    elif chance > NEGLIGIBLE:
                        going[number] = chance
            for number, chance in rested.items():
                if number < 2:
                    wins[number] += chance
                elif ending := self._nodes[number][0].ending:
                    draws[ending.cause.value] += chance
                elif chance > NEGLIGIBLE:
                    going[number] = chance
            if not going:
                return wins, draws, length
        draws[Cause.ROUND_LIMIT.value] += sum(going.values())
        return wins, draws, length


def _in_play(scenario: Scenario) -> Reach | None:
    """The mechanics that can come into a fight of `simple` bots, who take no actions. None if none can."""
    if scenario.mechanics is None:
        return None
    idle = evolve(scenario.mechanics, actions={})
    found = reach(idle, scenario.fighters, scenario.board, scenario.rules, scenario.templates)
    gear = (each for sheet in scenario.fighters for each in sheet.gear)
    priced = any(getattr(each, "cost", None) or getattr(each, "when", None) for each in gear)
    return found if found.traits or priced or scenario.rules.formulas.damage else None  # type: ignore[attr-defined]


def left_out(state: State, fighter: Fighter) -> list[str]:
    """What a fighter has that a duel of `simple` bots makes no use of."""
    model = game_of(state).odds.duel_model()
    actions = (f"action {name}" for name in actions_of(state, fighter))
    return [f"{fighter.name}'s {each}" for each in (*(model.left_out(fighter) if model else ()), *actions)]


def solve_duel(scenario: Scenario, first: str | None = None) -> Duel:
    """Both fighters play as `simple`. `first` names one who acts first in every round, whatever the rules.

    Raises `NotExact`, with the reason, for a fight that is not such a duel.
    """
    game = game_named(scenario.ruleset)
    model = game.odds.duel_model()
    if model is None:
        raise NotExact(f"{game.title} has no exact odds for a duel")
    sheets = tuple(evolve(sheet, tactic=Tactic.SIMPLE) for sheet in scenario.fighters)
    plain = evolve(scenario, fighters=sheets, max_rounds=limits.ROUNDS)  # the walk counts the rounds itself
    if why := _obstacle(plain):
        raise NotExact(why)
    opening, found = opening_state(plain), _in_play(plain)
    unused = tuple(each for fighter in opening.fighters.values() for each in left_out(opening, fighter))
    if found is None:
        opening = opening_state(evolve(plain, mechanics=None))
    elif why := uncounted(found):
        raise NotExact(why)
    if first is None:
        futures = [_orders(opening, model, name) for name in opening.fighters]
        futures = futures[:1] if futures[0] == futures[1] else futures
    else:
        futures = [{tuple(sorted(opening.fighters, key=lambda name: name != first)): 1.0}]

    win, draws, length = dict.fromkeys(opening.teams, 0.0), defaultdict[str, float](float), 0.0
    for orders in futures:
        walk = _Walk(opening, model, orders) if found is None else LongWalk(opening, found, orders)
        wins, causes, rounds = walk.play(1 / len(futures), scenario.max_rounds)
        length += rounds
        for team, chance in zip(win, wins, strict=True):
            win[team] = min(1.0, win[team] + chance)
        for cause, chance in causes.items():
            draws[cause] = min(1.0, draws[cause] + chance)
    retrained = tuple(sheet.name for sheet in scenario.fighters if sheet.tactic is not Tactic.SIMPLE)
    return Duel(win, dict(sorted(draws.items())), length, retrained=retrained, left_out=unused)
