"""Who would win from a position: bots play on from it many times, with fresh dice."""

import pickle
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from math import ceil
from time import monotonic
from typing import Any, NamedTuple

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.lab import stats, tasks
from fistful.sim.lab.setup import PackedScenario, Setup
from fistful.sim.lab.workers import WorkerPool, Workers
from fistful.sim.model.events import FightEnded, TurnStarted
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep, Timeline
from fistful.sim.model.win_chances import Chance, Chances
from fistful.sim.util import limits, memo
from fistful.sim.util.errors import FistfulError

MARGIN = 0.05
PASSES = (20, 100, 200, 300, 400)
"""The fights played from each position by the end of each pass. The first is for a quick, rough chart."""
TASK_SECONDS = 0.5
"""A task hands back what it has by then, so that slow bots cannot keep anyone from leaving."""
_SEED, _OPENING = 66, LogStep(0, None, ())


class _Task(NamedTuple):
    step: int
    parcel: PackedScenario
    position: bytes
    numbers: range


def _packed(state: State) -> bytes:
    """The state without its scenario, which a worker opens once."""
    bare: Any = state.copy()
    bare.scenario = bare.game = bare.mechanics = None
    for fighter in bare.fighters.values():
        fighter.known_traits = None
    return pickle.dumps(bare)


def _unpacked(task: _Task) -> State:
    state: State = pickle.loads(task.position)
    scenario = reduce(Scenario.including, state.included, task.parcel.open().blind.chain[state.stage])
    state.scenario, state.game, state.mechanics = scenario, scenario.game, scenario.mechanics
    if state.board == scenario.board:
        state.board = scenario.board  # which has its paths worked out already
    return state


def _play(task: _Task) -> Counter[str | None]:
    """Every position meets the same seeds, so a change in the chances is seldom only noise."""
    state, winners, until = _unpacked(task), Counter[str | None](), monotonic() + TASK_SECONDS
    try:
        with memo.seldom_sweeping():
            for number in task.numbers:
                fight = Fight(state.scenario, tasks.fight_seed(_SEED, number), Timeline(state, [_OPENING]))
                fight.hurry(choose)
                winners[fight.state.winner] += 1
                if monotonic() > until:
                    break
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        why = "`fistful verify` says whether its log has been edited"
        raise FistfulError(f"the fight cannot be played on from step {task.step}; {why}") from error
    return winners


def turns_of(timeline: Timeline, last: int | None = None) -> dict[int, State]:
    """The positions to ask about: the first, each turn's start, each ending and the last."""
    last = timeline.last if last is None else last
    kinds = [set(map(type, step.events)) for step in timeline.steps[: last + 1]]
    turns = [number for number, held in enumerate(kinds) if TurnStarted in held]
    endings = [number for number, held in enumerate(kinds) if FightEnded in held]
    wanted = {0, *turns[:: ceil(len(turns) / limits.CHANCES) or 1], *endings, last}
    return {step.number: state.copy() for step, state in timeline.walk() if step.number in wanted}


def chances_from(
    scenario: Scenario, positions: Mapping[int, State], workers: Workers
) -> Generator[Chances, None, None]:
    """Ever better answers for these steps, with no points until each step has a rough one.

    The last is the same however many workers there are. `scenario` is the first of the run.
    """
    parcel = Setup(scenario).parcel
    fighters = (fighter for state in positions.values() for fighter in state.fighters.values())
    tactics = tuple(dict.fromkeys(fighter.sheet.tactic.value for fighter in fighters))
    winners: dict[int, Counter[str | None]] = {step: Counter() for step in positions}
    decided = {step: state for step, state in positions.items() if state.ended or not state.contested}
    found = {step: _chance(step, state, Counter([state.winner]), 0) for step, state in decided.items()}
    unsure = [step for step in positions if step not in found]

    def so_far(progress: float) -> Chances:
        points = [found[step] for step in positions] if len(found) == len(positions) else []
        return Chances(tuple(points), _turning_point(points, positions), progress, tactics)

    def short_of(due: int) -> list[tuple[int, range]]:
        return [(step, range(winners[step].total(), due)) for step in unsure if winners[step].total() < due]

    with WorkerPool(workers) as pool:
        for due in PASSES:
            while short := short_of(due):
                packed = (_Task(step, parcel, _packed(positions[step]), numbers) for step, numbers in short)
                for task, result in pool.map(_play, packed):
                    step = task.step
                    winners[step] += result
                    fights = winners[step].total()
                    if fights >= PASSES[0]:
                        found[step] = _chance(step, positions[step], winners[step], fights)
                    if fights == due and _is_sure(winners[step]):
                        unsure.remove(step)
                    owed = sum(PASSES[-1] - winners[each].total() for each in unsure)
                    yield so_far(min(0.99, 1 - owed / (PASSES[-1] * len(positions))))
    yield so_far(1.0)


def _chance(step: int, state: State, winners: Counter[str | None], fights: int) -> Chance:
    return Chance(step, {team: winners[team] / winners.total() for team in state.teams}, fights)


def _is_sure(winners: Counter[str | None]) -> bool:
    """Whether every 95% interval lies within `MARGIN` of its estimate."""
    rates = (stats.wilson(wins, winners.total()) for wins in winners.values())
    return all(max(rate.high - rate.value, rate.value - rate.low) <= MARGIN for rate in rates)


def _turning_point(points: Sequence[Chance], positions: Mapping[int, State]) -> tuple[int, str] | None:
    """The greatest gain from one point to the next by the team that won that fight, or that leads it."""
    ends = {positions[point.step].stage: point.win for point in points}
    gains = []
    for before, after in pairwise(points):
        if (stage := positions[after.step].stage) == positions[before.step].stage:
            best = max(ends[stage].values())
            for team in (team for team, chance in ends[stage].items() if chance == best):
                gains.append((after.win.get(team, 0) - before.win.get(team, 0), after.step, team))
    return max(gains, key=lambda gain: gain[0])[1:] if gains else None
