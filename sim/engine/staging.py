"""The odds of an attack that someone asks about, staged as it could happen: the fight begun, and in reach."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import dist
from typing import TypeVar

from fistful.sim.engine.forecasts import attack_odds, own_action
from fistful.sim.grid import Cell, Terrain
from fistful.sim.mechanics.active_traits import own_traits
from fistful.sim.mechanics.definitions import Aim, Moment
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Arrived, Placed
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import AttackOdds
from fistful.sim.rules.aims import find_action, options_for, span
from fistful.sim.rules.enlisting import attack_options
from fistful.sim.rules.initiative import turn_order
from fistful.sim.rules.moments import fire
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.placement import nearest_free
from fistful.sim.rules.play import Play
from fistful.sim.rules.turns import start_round
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import match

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


def _span(state: State, attacker: Fighter, using: str | None) -> tuple[int, int] | None:
    """The nearest and the farthest that an attack reaches. None if it is aimed at nobody, or is unknown."""
    spans = {each.name: (each.near, each.far) for each in attack_options(state, attacker)}
    if name := match(using, spans) if using else next(iter(spans), None):
        return spans[name]
    if name := own_action(state, attacker, using):
        action = find_action(state, attacker, name)
        if action.target is not Aim.SELF:
            return span(action, options_for(state, attacker, action, None)[0])
    return None


def _step_into_reach(state: State, attacker: Fighter, target: Cell, near: int, far: int) -> None:
    """It takes the nearest free cell from which it reaches, and open ground before any other."""
    board, here = state.board, attacker.cell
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
    likeliest = ways[0][1]
    conditions = _weighed((chance, odds.conditions) for chance, odds in ways)
    return AttackOdds(
        min(1.0, sum(chance * odds.hit for chance, odds in ways)),
        _weighed((chance, odds.damage) for chance, odds in ways),
        sum(chance * odds.mean_damage for chance, odds in ways),
        min(1.0, sum(chance * odds.down for chance, odds in ways)),
        likeliest.actions,
        conditions,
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
    for chance, scene in begun(state, *names):
        striker, struck = (scene.fighters[name] for name in names)
        if striker is not struck and striker.at and struck.at and (reach := _span(scene, striker, using)):
            _step_into_reach(scene, striker, struck.at, *reach)
        odds = attack_odds(
            scene, striker, struck, using, {**choose, DEFENCE: defence} if defence else choose, nonlethal
        )
        ways.append((chance, odds))
    return _mixed(ways)
