"""The odds of an attack that someone asks about, staged as it could happen: the fight begun, and in reach."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import dist
from typing import TypeVar

from fistful.sim.engine.forecasts import against_one, odds_of
from fistful.sim.grid import Cell, Terrain
from fistful.sim.mechanics.active_traits import actions_of, own_traits
from fistful.sim.mechanics.definitions import Action, Aim, Moment
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Arrived, Placed
from fistful.sim.model.gear import AttackOption
from fistful.sim.model.state import UP, Fighter, PendingAction, State, Status
from fistful.sim.model.views import AttackOdds
from fistful.sim.rules.aims import Plan, action_context, find_action, options_for, span
from fistful.sim.rules.attacks import declare, require_nonlethal, resolve
from fistful.sim.rules.context import attack_context
from fistful.sim.rules.enlisting import attack_options
from fistful.sim.rules.initiative import turn_order
from fistful.sim.rules.moments import fire
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.placement import nearest_free
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import price_of
from fistful.sim.rules.scope import Scope
from fistful.sim.rules.step_odds import Policy
from fistful.sim.rules.turns import start_round
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.words import fold, hint, listed, match

T = TypeVar("T", int, str)
Way = tuple[float, State]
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
        fire(play, play.state.fighters[name], Moment.FIGHT_START)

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
        start_round(Play(state, Dice(0)), turn_order(state, {}, Dice(0)), fight_start=False)
        starters = [name for name in state.order if state.fighters[name].at]
    for fighter in (state.fighters[name] for name in present):
        if fighter.status is Status.WAITING and fighter.hp_left and fighter.sheet.at:
            taken = {other.cell for other in state.standing()}
            cell = nearest_free(state.board, fighter.sheet.at, taken) or fighter.sheet.at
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


def _action_odds(
    state: State, actor: Fighter, target: Fighter, action: Action, policy: Policy, nonlethal: bool
) -> AttackOdds:
    """An action on one target, whatever its `when` and its cost."""
    options, aim = options_for(state, actor, action, None), target.at or target.sheet.at or (0, 0)
    distance = state.board.distance(actor.at or aim, aim)
    fits = (each for each in options if span(action, each)[0] <= distance <= span(action, each)[1])
    weapon = next(fits, options[0])
    scope = Scope(action_context(state, actor, action, weapon, target, aim), actor)
    price = price_of(scope, action.cost, weapon.ap if weapon else 1)
    underway = PendingAction(actor.name, action.name, (), aim, weapon.name if weapon else None, nonlethal, 0)
    on = actor if action.target is Aim.SELF and not action.spreads else target
    exchange = against_one(state, Plan(action, underway, on, price), on.name)

    def run(play: Play) -> None:
        play.in_the_open = True
        exchange(play)

    branches = outcomes(state, run, policy=policy)
    return odds_of(branches, actor.name, target.name, max(1, price["ap"]), action.rolls)


def _policy(state: State, choose: Mapping[str, str]) -> Policy:
    game = state.game
    choices = [step.title for step in game.choices.values()]
    choices += (name for name, trait in state.mechanics.by_name.items() if trait.reaction)
    for name in choose:
        if not match(name, choices):
            lacks = f"choice called {name!r}{hint(name, choices)}"
            raise IllegalAction(f"{game.title} has no {'defences to choose' if name == DEFENCE else lacks}")
    return Policy(tuple((fold(name), option) for name, option in choose.items()))


def attack_odds(
    state: State,
    attacker: Fighter,
    target: Fighter,
    using: str | None = None,
    choose: Mapping[str, str] = {},
    nonlethal: bool = False,
) -> AttackOdds:
    """One attack or action as if in reach and in the open."""
    policy = _policy(state, choose)
    require_nonlethal(state, nonlethal)
    option = _way_to_attack(state, attacker, using)
    if isinstance(option, Action):
        return _action_odds(state, attacker, target, option, policy, nonlethal)

    def run(play: Play) -> None:
        play.state.underway = play.state.pending = None
        striker, struck = (play.state.fighters[each.name] for each in (attacker, target))
        context = attack_context(play.state, striker, option, struck, nonlethal)
        context.stage(option.near, option.far)
        play.emit(declare(context))
        resolve(play, context)

    return odds_of(outcomes(state, run, policy=policy), attacker.name, target.name, max(1, option.ap))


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


def _weighed(tables: Iterable[tuple[float, Mapping[T, float]]]) -> dict[T, float]:
    sums: dict[T, float] = defaultdict(float)
    for weight, table in tables:
        for key, chance in table.items():
            sums[key] += weight * chance
    return {key: min(1.0, chance) for key, chance in sorted(sums.items())}


def _mixed(ways: Sequence[tuple[float, AttackOdds]]) -> AttackOdds:
    return AttackOdds(
        min(1.0, sum(chance * odds.hit for chance, odds in ways)),
        _weighed((chance, odds.damage) for chance, odds in ways),
        sum(chance * odds.mean_damage for chance, odds in ways),
        min(1.0, sum(chance * odds.down for chance, odds in ways)),
        ways[0][1].actions,
        _weighed((chance, odds.conditions) for chance, odds in ways),
        all(odds.exact for _, odds in ways),
    )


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
    names, ways = (state.fighter(attacker).name, state.fighter(target).name), []
    choose = {**choose, DEFENCE: defence} if defence else choose
    for chance, scene in begun(state, *names):
        striker, struck = (scene.fighters[name] for name in names)
        if striker is not struck and striker.at and struck.at:
            _step_into_reach(scene, striker, struck.at, _way_to_attack(scene, striker, using))
        ways.append((chance, attack_odds(scene, striker, struck, using, choose, nonlethal)))
    return _mixed(ways)
