"""The exact odds of an attack or an action with all that it sets off, as things stand or as if in reach."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import dist, prod
from typing import NamedTuple

from attrs import evolve

from fistful.sim.engine.loop import decide
from fistful.sim.grid import Cell, Terrain
from fistful.sim.mechanics.definitions import Action, Aim, Moment
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.mechanics.traits import actions_of, active_traits, own_traits
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.effect_events import Contested, Hurt
from fistful.sim.model.events import Arrived, Event, Placed
from fistful.sim.model.sheet import AttackOption
from fistful.sim.model.state import UP, Fighter, PendingAction, State, Status
from fistful.sim.model.views import AttackOdds
from fistful.sim.rules import attacks, initiative, moments, placement, prices, turns
from fistful.sim.rules.action_checks import Plan, action_context, find_action, options_for, span
from fistful.sim.rules.actions import begin
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.rules.context import attack_context
from fistful.sim.rules.outcomes import Branch, Branches, outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.roll_odds import TooManyWays
from fistful.sim.rules.scope import Scope
from fistful.sim.rules.step_odds import Policy
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.words import fold, hint, listed, match

TAIL = 1e-4
"""What a preview may leave out of the rarest ways, which is far less than it rounds away."""
GLANCE = 400
"""The most ways that a preview follows. Past that it goes by the likeliest, and says so."""
Run = Callable[[Play], None]


def making(command: Command) -> Run:
    """A command. Under `outcomes` its choices go by the defaults."""
    return lambda play: decide(play, command)


def succeeded(events: Sequence[Event], actor: str) -> bool:
    verdicts = (e for e in events if isinstance(e, (Struck, Contested)) and e.who == actor)
    return next((e.hit if isinstance(e, Struck) else e.success for e in verdicts), True)


def suffered(events: Sequence[Event], who: str) -> int:
    """The damage that a fighter took from any source, not cut to its HP."""
    struck = sum(each.damage for each in events if isinstance(each, Struck) and each.target == who)
    hurts = (each for each in events if isinstance(each, Hurt) and each.who == who)
    return struck + sum(each.damage for each in hurts if not each.is_a_fall)


def odds_of(
    branches: Sequence[Branch], actor: str, target: str, actions: int = 1, rolls: bool = True
) -> AttackOdds:
    hit = down = 0.0
    amounts, conditions = defaultdict[int, float](float), defaultdict[str, float](float)
    for chance, state, events in branches:
        after = state.fighters[target]
        hit += chance * (not rolls or succeeded(events, actor))
        down += chance * (after.status in (Status.DOWN, Status.DEAD) or not (after.at or after.hp_left))
        amounts[suffered(events, target)] += chance
        for each in after.conditions:
            conditions[each.name] += chance
    mean = sum(amount * chance for amount, chance in amounts.items())
    kept = {name: min(1.0, chance) for name, chance in sorted(conditions.items())}
    exact = not isinstance(branches, Branches) or branches.exact
    damage = {amount: min(1.0, chance) for amount, chance in sorted(amounts.items())}
    return AttackOdds(min(1.0, hit), damage, mean, min(1.0, down), actions, kept, exact)


class Glance(NamedTuple):
    branches: list[Branch]
    whole: bool

    def marked(self, summary: str) -> str:
        return summary if self.whole else f"about {summary}"


def glance(state: State, run: Run, most: int = GLANCE) -> Glance:
    """The ways that something can go, quickly enough for a screen."""
    try:
        branches = outcomes(state, run, most, TAIL)
    except TooManyWays as error:
        branches = Branches(error.branches)
    seen = sum(branch.chance for branch in branches)
    scaled = [branch._replace(chance=branch.chance / seen) for branch in branches]
    return Glance(scaled, seen > 0.999 and branches.exact)


def against_one(state: State, planned: Plan, target: str | None) -> Run:
    """An action as it falls on one of its targets, as if the others were not there."""
    alone = planned._replace(underway=evolve(planned.underway, targets=(target,) if target else ()))
    return lambda play: begin(play, alone)


def glances(state: State, planned: Plan) -> dict[str, Glance]:
    """An action as it falls on each target.

    Each is followed alone, since together their ways multiply. If one exchange can change another, they are
    followed together, or where that is too much, the answers are not `whole`.
    """
    targets = planned.underway.targets
    most = max(40, GLANCE // max(1, len(targets)))
    apart = {name: glance(state, against_one(state, planned, name), most) for name in targets}
    if not any(_tells_on_later(state, planned, name, apart[name]) for name in targets[:-1]):
        return apart
    if prod(len(each.branches) for each in apart.values()) > GLANCE:
        return {name: each._replace(whole=False) for name, each in apart.items()}

    return dict.fromkeys(targets, glance(state, lambda play: begin(play, planned)))


def _tells_on_later(state: State, planned: Plan, target: str, seen: Glance) -> bool:
    """Whether the exchange with one target can leave the actor, or another target, otherwise than it was."""
    underway = planned.underway
    watched = [underway.who, *(name for name in underway.targets if name != target)]

    def bearing(after: State) -> object:
        fighters = map(after.fighters.__getitem__, watched)
        own = [(f.hp_left, f.at, f.conditions, f.numbers, active_traits(after, f).stacks) for f in fighters]
        return own, [bonus for bonus in after.bonuses if bonus.who in watched]

    untouched = bearing(glance(state, against_one(state, planned, None), 1).branches[0].state)
    return any(bearing(branch.state) != untouched for branch in seen.branches)


Way = tuple[float, State]
Staged = tuple[Run, int, bool]
"""An attack that is ready to be made, its cost in AP, and whether it is rolled."""
_FEW_WAYS, _MOST_WAYS = 64, 1000


def _as_felt(state: State, bystanders: Sequence[str]) -> object:
    """A state's key, less the numbers and conditions of those bystanders whom nobody else can feel."""
    seen = state.copy()
    sources = {each.source for f in state.fighters.values() for each in f.conditions if each.source != f.name}
    for fighter in (seen.fighters[name] for name in bystanders if name not in sources):
        if not any(trait.aura for trait in own_traits(state, state.fighters[fighter.name]).own):
            fighter.conditions = fighter.numbers = ()
    return seen.key()


def _after_fight_start(ways: list[Way], name: str, bystanders: Sequence[str]) -> list[Way]:
    """The ways of a crowd multiply, so there those that differ only within `bystanders` are taken as one."""

    def run(play: Play) -> None:
        moments.fire(play, play.state.fighters[name], Moment.FIGHT_START)

    found = [(chance * way.chance, way.state) for chance, state in ways for way in outcomes(state, run)]
    if len(found) == len(ways):
        return found
    merged: dict[object, Way] = {}
    for chance, state in sorted(found, key=lambda way: -way[0]):
        key = _as_felt(state, bystanders) if len(found) > _FEW_WAYS else state.key()
        so_far, likeliest = merged.get(key, (0.0, state))
        merged[key] = so_far + chance, likeliest
    if len(merged) > _MOST_WAYS:
        raise FistfulError(
            f"`fight_start` can go too many ways to weigh exactly, past the limit of {_MOST_WAYS:,}; "
            "leave out some of the other fighters"
        )
    return list(merged.values())


def begun(state: State, *present: str) -> list[Way]:
    """Each way that `fight_start` can leave a fight, with its chance. Those `present` have arrived."""
    state, starters = state.copy(), []
    if not state.round:
        turns.start_round(Play(state, Dice(0)), initiative.turn_order(state, {}, Dice(0)), fight_start=False)
        starters = [name for name in state.order if state.fighters[name].at]
    for fighter in (state.fighters[name] for name in present):
        if fighter.status is Status.WAITING and fighter.hp_left and fighter.sheet.at:
            taken = {other.cell for other in state.standing()}
            cell = placement.nearest_free(state.board, fighter.sheet.at, taken) or fighter.sheet.at
            Arrived(fighter.name, cell, UP).apply(state)
            starters.append(fighter.name)
    ways, bystanders = [(1.0, state)], []
    for name in starters if Moment.FIGHT_START in state.mechanics.moments else ():
        bystanders += [] if name in present else [name]
        ways = _after_fight_start(ways, name, bystanders)
    return ways


def _way_to_attack(state: State, attacker: Fighter, using: str | None) -> AttackOption | Action:
    """The weapon, the harmful spell or the action of that name. By default, the first that is listed."""
    options, actions = attack_options(state, attacker), actions_of(state, attacker)
    if option := next((each for each in options if not using or fold(each.name) == fold(using)), None):
        return option
    if using and match(using, actions):
        return find_action(state, attacker, using)
    kinds = ["weapon", *["harmful spell"] * bool(state.game.spell_command), *["action"] * bool(actions)]
    names = [*(each.name for each in reversed(options)), *actions]
    called = f" called '{using}'{hint(using, names)}" if using else ""
    raise IllegalAction(f"{attacker.name} has no {listed(kinds, 'or')}{called}")


def _staged_action(state: State, actor: Fighter, target: Fighter, action: Action, nonlethal: bool) -> Staged:
    """An action on one target, whatever its `when` and its cost."""
    options, aim = options_for(state, actor, action, None), target.at or target.sheet.at or (0, 0)
    distance = state.board.distance(actor.at or aim, aim)
    fits = (each for each in options if span(action, each)[0] <= distance <= span(action, each)[1])
    weapon = next(fits, options[0])
    scope = Scope(action_context(state, actor, action, weapon, target, aim), actor)
    price = prices.price_of(scope, action.cost, weapon.ap if weapon else 1)
    underway = PendingAction(actor.name, action.name, (), aim, weapon.name if weapon else None, nonlethal, 0)
    on = actor if action.target is Aim.SELF and not action.spreads else target
    exchange = against_one(state, Plan(action, underway, on, price), on.name)

    def run(play: Play) -> None:
        play.in_the_open = True
        exchange(play)

    return run, price["ap"], action.rolls


def _staged_attack(attacker: str, target: str, option: AttackOption, nonlethal: bool) -> Staged:
    def run(play: Play) -> None:
        state = play.state
        state.underway = state.pending = None
        context = attack_context(state, state.fighters[attacker], option, state.fighters[target], nonlethal)
        context.stage(option.near, option.far)
        play.emit(attacks.declare(context))
        attacks.resolve(play, context)

    return run, option.ap, True


def _policy(state: State, choose: Mapping[str, str]) -> Policy:
    game = state.game
    choices = [step.title for step in game.choices.values()]
    choices += (name for name, trait in state.mechanics.by_name.items() if trait.reaction)
    for name in choose:
        if not match(name, choices):
            lacks = f"choice called {name!r}{hint(name, choices)}"
            raise IllegalAction(f"{game.title} has no {'defences to choose' if name == DEFENCE else lacks}")
    return Policy(tuple((fold(name), option) for name, option in choose.items()))


def _step_into_reach(state: State, attacker: Fighter, target: Cell, way: AttackOption | Action) -> None:
    """It takes the nearest free cell from which it reaches, and open ground before any other."""
    if isinstance(way, Action) and way.target is Aim.SELF:
        return
    board, here = state.board, attacker.cell
    if isinstance(way, Action):
        near, far = span(way, options_for(state, attacker, way, None)[0])
    else:
        near, far = way.near, way.far
    if near <= board.distance(here, target) <= far:
        return
    taken = {other.at for other in state.standing()}

    def effort(cell: Cell) -> tuple[bool, bool, float, Cell]:
        plain = board.ground(cell) == board.legend[Terrain.OPEN.value]
        return cell in taken, not plain, dist(*map(board.geometry.centre, (here, cell))), cell

    if cell := min(filter(board.is_passable, board.in_sight(target, near, far)), key=effort, default=None):
        Placed(attacker.name, cell, attacker.status).apply(state)


def staged_attack_odds(
    state: State,
    attacker: str,
    target: str,
    using: str | None = None,
    defence: str | None = None,
    nonlethal: bool = False,
    choose: Mapping[str, str] = {},
) -> AttackOdds:
    """One attack in the open, after `fight_start`, from where the attacker would stand to make it."""
    names, found = (state.fighter(attacker).name, state.fighter(target).name), Branches()
    policy = _policy(state, {**choose, DEFENCE: defence} if defence else choose)
    attacks.require_nonlethal(state, nonlethal)
    costs = []
    for chance, scene in begun(state, *names):
        striker, struck = (scene.fighters[name] for name in names)
        way = _way_to_attack(scene, striker, using)
        if striker is not struck and striker.at and struck.at:
            _step_into_reach(scene, striker, struck.at, way)
        if isinstance(way, Action):
            run, ap, rolls = _staged_action(scene, striker, struck, way, nonlethal)
        else:
            run, ap, rolls = _staged_attack(*names, way, nonlethal)
        branches = outcomes(scene, run, policy=policy)
        found += (each._replace(chance=chance * each.chance) for each in branches)
        found.exact &= branches.exact
        costs.append(max(1, ap))
    return odds_of(found, *names, costs[0], rolls)
