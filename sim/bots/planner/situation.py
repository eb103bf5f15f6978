"""One decision's view of the fight: who is near, what the objectives ask, and how long it can wait."""

from functools import cached_property, lru_cache, partial
from operator import attrgetter

from fistful.sim.bots.flight import support_of
from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.evaluation import Evaluation, Threats, evaluation_of
from fistful.sim.bots.planner.profiles import OPEN, Profile
from fistful.sim.bots.planner.trial_duel import Place
from fistful.sim.bots.planner.weights import Foresight
from fistful.sim.grid import Board, Cell, Mask, Terrain
from fistful.sim.mechanics.traits import active_traits, own_traits
from fistful.sim.model.scenario import Objective
from fistful.sim.model.sheet import Spending, Tactic
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.action_checks import ready_in, uses_left

CLOSE = 2
"""An attack that reaches no farther than this is stopped by the walls in its way."""
_NO_OBJECTIVE, _CELL = Objective(), attrgetter("at")


class Unit:
    """A fighter, with what the evaluation knows it by."""

    __slots__ = ("cell", "fighter", "means", "name", "profile")

    def __init__(
        self, state: State, fighter: Fighter, values: Evaluation, stake: float = 0.0, auras: bool = True
    ) -> None:
        self.fighter, self.name, self.cell = fighter, fighter.name, fighter.cell
        gifts: tuple[str, ...] = ()
        if auras and state.mechanics.gifts:
            given = active_traits(state, fighter).own.keys() - own_traits(state, fighter).own.keys()
            gifts = tuple(sorted(each.name for each in given if each.name not in state.mechanics.terrain))
        self.profile = values.profiles.of(state, fighter, stake, gifts)
        sheet = fighter.sheet
        spends = fighter.mp and sheet.tuning.mp is not Spending.NEVER and sheet.tactic is not Tactic.SIMPLE
        resting: frozenset[str] = frozenset()
        for action in self.profile.actions if fighter.used else ():
            if uses_left(fighter, action) == 0 or ready_in(fighter, action) > state.round + 1:
                resting |= {action.name}
        self.means = fighter.mp if spends else 0, resting


def has_arrived(state: State, me: Fighter) -> bool:
    """Whether it can go no farther, or has walked where it meant to and spent no AP since."""
    return not (me.ap or me.movement) or bool(me.moved and state.ap_at_move == me.ap)


def stakes_in(state: State) -> dict[str, float]:
    """What each fighter on whom an objective hangs is worth beyond its strength."""
    stakes: dict[str, float] = {}
    for team, objective in state.scenario.victory.items():
        members = [each for each in state.standing() if each.team == team]
        if objective.reach and members:
            runner = _runners(state, members, objective)[0]
            stakes.setdefault(runner.name, weights.STAKE / (3 if members[1:] else 1))
        for each in members:
            lasts = objective.survive is not None and len(members) == 1
            if lasts or (objective.complete and any(task.pursue for task in support_of(state, each))):
                stakes[each.name] = weights.STAKE
        if objective.down:
            stakes[objective.down] = weights.STAKE
    return stakes


def _runners(state: State, members: list[Fighter], objective: Objective) -> list[Fighter]:
    """Soonest at the goal first."""

    def turns(each: Fighter) -> float:
        cells = min(state.board.distance(each.cell, cell) for cell in objective.reach)
        return cells / (each.sheet.speed or 0.01)

    return sorted(members, key=lambda each: (turns(each), state.place_of(each.name)))


def mp_price(state: State, values: Evaluation, me: Unit, foe: Unit | None) -> float:
    """What it gives up by spending a point of MP: a die at another time, or a share of a better attack."""
    fighter, scenario = me.fighter, state.scenario
    scarcity = min(1.0, weights.FEW_POINTS / max(1, fighter.mp)) ** 0.5
    price: float = weights.POINT * scarcity * at_issue(state, values, me)
    if fighter.sheet.tuning.mp is Spending.FREE:
        return price / 10
    if scenario.next and fighter.team == scenario.party:
        price += weights.POINT_LATER * min(2, len(scenario.chain) - 1)
    if foe and (fighter.sheet.spells or me.profile.actions):
        ways = values.estimates(me.profile, foe.profile, me.means)
        free = max([each.gain / each.ap for each in ways if not each.mp], default=0.0)
        for each in (each for each in ways if each.mp > 0):
            price = max(price, (each.gain - free * each.ap) / each.mp)
    return price


def at_issue(state: State, values: Evaluation, me: Unit) -> float:
    """What is left to fight for: its own strength, or its enemies' if that is less. In a slow fight, less."""
    own = min(1.0, me.profile.life * 1.1) * min(1.0, values.worth(me.profile.unhurt).health)
    team, theirs = me.fighter.team, 0.0
    for other in state.fighters.values():
        if other.team != team and other.status is UP and (theirs := theirs + other.hp_left / other.hp) >= own:
            break
    return min(own, theirs) * min(1.0, 4 * values.usual)


@lru_cache(maxsize=16)
def _nearest_first(board: Board, here: Cell, cells: tuple[Cell, ...]) -> list[int]:
    """Their places in the list. A turn asks again after each step."""
    return sorted(range(len(cells)), key=list(map(partial(board.distance, here), cells)).__getitem__)


class Situation:
    def __init__(self, state: State, fighter: Fighter, foresight: Foresight) -> None:
        self.state, self.board, self.foresight = state, state.board, foresight
        self.values = values = evaluation_of(state)
        here, team = fighter.cell, fighter.team
        others = [each for each in state.in_turn_order() if each.status is UP and each is not fighter]
        others = [others[each] for each in _nearest_first(state.board, here, tuple(map(_CELL, others)))]
        self.others, self.enemies = others, [other for other in others if other.team != team]
        self.friends = [other for other in others if other.team == team]
        """Nearest first. Ties go by the turn order, which unlike the file's order favours no side."""
        self.stakes = stakes_in(state) if state.scenario.victory else {}
        bearers = (fighter, *others[:20]) if state.mechanics.gifts else ()
        self._auras = any(own_traits(state, each).auras for each in bearers)
        self.me, self.foes = self.unit(fighter), self._weighed(self.enemies, foresight.foes)
        self.here, self.facing = self.board.layout.bit(here), self.foes[0].cell if self.foes else here
        self.idle = fighter.ap >= self.me.profile.ap or fighter.movement > fighter.sheet.speed
        """Whether it has done nothing but run in this turn."""
        self.boost = values.boost(self.me.means[0])
        self.objective = state.scenario.victory.get(team, _NO_OBJECTIVE)
        self.goal: Mask = self.board.layout.mask(self.objective.reach)
        """The cells in which it would win."""
        self.runs = self.goal != 0 and _runners(state, [fighter, *self.friends], self.objective)[0] is fighter
        """Whether it is the one of its side to make for them."""
        self.pressed = bool(state.scenario.victory) and self._is_pressed()
        """Whether waiting would hand an enemy the fight."""
        tuning = fighter.sheet.tuning
        self.wary = tuning.retreat_at is not None and fighter.tier >= tuning.retreat_at
        self.hides = self.wary or (self.objective.survive is not None and not self.pressed)
        """Whether it has no need to seek a fight."""
        self.supports = support_of(state, fighter) if state.game.parts else []
        home = fighter.sheet.at
        self.post: Mask = -1 if tuning.post is None or home is None else self.board.band(home, 0, tuning.post)
        """The cells that it may stop in."""

    def unit(self, fighter: Fighter) -> Unit:
        return Unit(self.state, fighter, self.values, self.stakes.get(fighter.name, 0.0), self._auras)

    def _weighed(self, nearest_first: list[Fighter], most: int) -> list[Unit]:
        prized = [it for it in nearest_first[most:] if it.name in self.stakes][:2] if self.stakes else []
        return [self.unit(each) for each in nearest_first[:most] + prized]

    @cached_property
    def allies(self) -> list[Unit]:
        return self._weighed(self.friends, weights.ALLIES)

    @property
    def side(self) -> list[Unit]:
        return [self.me, *self.allies]

    def place(self, stand: Cell, target: Unit | None, radius: int) -> Place:
        """For a trial from this cell, with whoever is within a radius of it or of the target."""
        board, cells = self.board, (stand, target.cell) if target else (stand,)
        nearest = self.others[:12] if radius else ()
        near = (each for each in nearest if any(board.distance(each.cell, at) <= radius for at in cells))
        others = [self.unit(each) for each in near if not target or each is not target.fighter]
        return Place(board, (*cells, *(each.cell for each in others)), tuple(each.profile for each in others))

    def by_ground(self, cells: Mask, cover: Mask = 0) -> list[tuple[Mask, Profile]]:
        """The parts of some cells whose ground changes how it fights, and the planner as it is in each."""
        board, me, defined = self.board, self.me.profile, self.state.mechanics.by_mark
        kinds = [(board.marked([each]), each.mark) for each in board.own_shown if defined[each.mark].modify]
        kinds.append((cover, Terrain.COVER.value))
        kinds.append((~sum([kind for kind, _ in kinds]), OPEN))
        return [(cells & kind, me.on(mark)) for kind, mark in kinds if cells & kind]

    def _is_pressed(self) -> bool:
        mine, victory = self.objective.survive, self.state.scenario.victory
        for theirs in (victory[team] for team in {each.team for each in self.enemies} & victory.keys()):
            if theirs.survive is not None and (mine is None or theirs.survive <= mine):
                return True
            if theirs.complete is not None and mine is None:
                return True
        return False

    def intruders(self) -> list[tuple[Fighter, Mask]]:
        """Enemies to stand in the way of, and where each is going."""
        found = []
        for team, objective in self.state.scenario.victory.items():
            if objective.reach and (members := [each for each in self.enemies if each.team == team]):
                goal = self.board.layout.mask(objective.reach)
                found += [(each, goal) for each in _runners(self.state, members, objective)[:2]]
        if ward := next((each for each in self.friends if each.name in self.stakes), None):
            found += [(enemy, self.board.band(ward.cell, 1, 1)) for enemy in self.enemies[:2]]
        return found

    def threats(self, attacker: Unit, target: Unit) -> Threats:
        return self.values.threats(attacker.profile, target.profile, attacker.means)

    def turn_harm(self, attacker: Unit, target: Unit) -> float:
        """What its best whole turn would take."""
        found = self.values.threats(attacker.profile, target.profile, attacker.means)
        return found[0][1][-1] if found else 0.0

    def menace(self, attacker: Unit, target: Unit, sprints: int = 1) -> float:
        """The same, by those attacks that could reach the target next turn."""
        stride = (attacker.profile.speed or 0) + sprints * self.values.pace
        gap = self.board.distance(attacker.cell, target.cell) - stride
        for each, harm in self.values.threats(attacker.profile, target.profile, attacker.means):
            if each.far >= gap:
                return harm[-1]
        return 0.0

    @cached_property
    def mp_price(self) -> float:
        return mp_price(self.state, self.values, self.me, self.foes[0] if self.foes else None)

    @cached_property
    def overdue(self) -> int:
        """How pressed it is to get on with the fight, counted in rounds that it has waited too long.

        Whoever ends a stand-off takes the first blow. That falls to the side that acts later, so that
        winning the initiative is never a handicap. While wounds are dealt it is pressed only a little.
        Nobody waits under fire, unless their side shoots about as well.
        """
        state, me, patience = self.state, self.me.fighter, self.foresight.patience
        if self.hides or not self.foes or self.post != -1:
            return 0
        if self.pressed:
            return state.round + 2
        nearest = self.enemies[0]
        gap = self.board.distance(me.sheet.at or me.cell, nearest.sheet.at or nearest.cell)
        meeting = gap // (me.sheet.speed + nearest.sheet.speed + 4)
        leads = state.fighters[state.order[0]].team == me.team
        late = state.round
        if patience:
            waited = state.round - meeting - patience - weights.LEAD * leads
            quiet = state.round - 1 - min(state.last_wound, weights.LONG_FIGHT)
            late = max(0, min(waited, max(1, weights.LULL * quiet)))
        if self._enemy_fire > weights.OUTSHOT:
            return max(late, weights.CHARGE, state.round - meeting)
        return late or int(self._enemy_fire > weights.SHOT_AT)

    @property
    def impatience(self) -> int:
        """How many rounds' worth bolder it is."""
        is_shot_at = self.overdue and self._enemy_fire > weights.SHOT_AT
        return max(self.overdue, weights.UNDER_FIRE) if is_shot_at else self.overdue

    @cached_property
    def _enemy_fire(self) -> float:
        """The enemy's share of all the shooting that either side could do. 0 once it has attacked."""
        if not self.idle or all(foe.profile.farthest <= CLOSE for foe in self.foes):
            return 0.0
        theirs = self._shooting(self.foes, self.side)
        return theirs / (theirs + self._shooting(self.side, self.foes)) if theirs > 0.02 else 0.0

    def _shooting(self, side: list[Unit], opponents: list[Unit]) -> float:
        """What a side could do from afar next turn, to those whom it has in sight or could peep out at."""
        total, board = 0.0, self.board
        for unit in (each for each in side if each.profile.farthest > CLOSE):
            best, stride = 0.0, unit.profile.speed or 0
            stands = board.band(unit.cell, 0, min(CLOSE, stride)) & board.passable
            for target in opponents:
                gap = max(CLOSE + 1, board.distance(unit.cell, target.cell) - stride)
                if gap <= unit.profile.farthest and board.seeing(target.cell, stands):
                    harms = (harm[-1] for way, harm in self.threats(unit, target) if way.far >= gap)
                    best = max(best, next(harms, 0.0))
            total += best
        return total

    @cached_property
    def urgency(self) -> float:
        """What it is worth to get to grips. The strongest of a side feel that first."""
        if not self.overdue:
            return 0.0
        harms = [max([self.turn_harm(each, foe) for foe in self.foes[:3]]) for each in self.side]
        share = (harms[0] + 1e-6) / (max(harms) + 1e-6)
        rounds = self.overdue * (1 + min(weights.QUICKENING, self.overdue)) / 2
        return weights.URGENCY * rounds * max(0.05, min(1.0, 2 * share * share))
