"""Simple and extended tests, in a fight, out of one, and on their own."""

from collections.abc import Callable
from typing import Any

from fistful.sim.games.fistfulla6.commands import SkillTest
from fistful.sim.games.fistfulla6.events import Began, Deed, Progressed, Result, Tested, TimePassed
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.goal import Goal, parse_goal
from fistful.sim.games.fistfulla6.rolling import (
    FUMBLE,
    TEST,
    ap_after,
    attribute,
    bought,
    mishap,
    mishap_events,
    modified,
    mp_after,
    plus,
    pool,
    skill,
    wounds,
)
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.sheet import Task
from fistful.sim.grid import label
from fistful.sim.model.dice import Dice, Pool
from fistful.sim.model.events import Completed, Event, Mishap, Rolled, Term
from fistful.sim.rules.gm import checked_name
from fistful.sim.rules.legality import at_leisure, bonus_terms
from fistful.sim.rules.prices import require_allowed
from fistful.sim.rules.scope import NO_CASE
from fistful.sim.util import limits
from fistful.sim.util.durations import ROUND, format_duration
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold


def judge(roll: Rolled, goal: Goal, before: int = 0, rolls: int = 1) -> Tested:
    """Where a roll leaves a test. An extended test goes on until it is passed or fumbled."""
    successes = before + roll.successes
    if successes >= goal.tn:
        result = Result.PASSED
    elif goal.interval and mishap(roll.dice, roll.ones, False) != FUMBLE and rolls < limits.TEST_ROLLS:
        result = Result.GOING
    else:
        result = Result.FAILED
    return Tested(roll.who, result, successes, goal.tn, goal.interval and goal.interval * rolls)


def roll_out(goal: Goal, roll: Callable[[int], tuple[list[Event], Rolled]]) -> tuple[list[Event], Tested]:
    """Roll a test to its end. `roll` makes each roll, given how many came before it."""
    events: list[Event] = []
    successes = rolls = 0
    while True:
        thrown, rolled = roll(rolls)
        rolls += 1
        tested = judge(rolled, goal, successes, rolls)
        kind = mishap(rolled.dice, rolled.ones, tested.result is Result.PASSED)
        events += [*thrown, *([Mishap(rolled.who, kind)] if kind else []), tested]
        if tested.result is not Result.GOING:
            return events, tested
        successes = tested.successes


def require_dice(test_pool: Pool) -> None:
    if not test_pool.dice:
        raise IllegalAction("a test with no dice is impossible")


def skill_pool(state: State, fighter: Fighter, command: SkillTest, mp: int, again: bool = False) -> Pool:
    stat = [attribute(fighter, command.stat)] if command.stat else []
    own = pool(state.rules, *stat, skill(fighter, command.skill), wounds(fighter.penalty))
    own = modified(state, fighter, own, command.stat, TEST, NO_CASE)
    return plus(own, state.rules, (*bonus_terms(state, fighter.name, again), bought(mp)))


def task_command(fighter: Fighter, task: Task) -> SkillTest:
    return SkillTest(fighter.name, task.stat, task.skill, task.tn, task.name)


def progress_key(command: SkillTest) -> str:
    return fold(command.name or f"{command.skill or command.stat} {parse_goal(command.tn).tn}")


def decide_test(state: State, command: SkillTest, dice: Dice) -> list[Event]:
    fighter, goal = at_leisure(state, command.who), parse_goal(command.tn)
    name = checked_name(command.name or command.skill or command.stat or "test")
    mp_after(fighter, state.rules, command.mp)
    require_dice(skill_pool(state, fighter, command, command.mp))
    if state.at_peace:
        events, tested = _at_leisure(state, fighter, command, goal, name, dice)
    else:
        events, tested = _under_pressure(state, fighter, command, goal, name, dice)
    if tested.result is Result.PASSED and command.name:
        events.append(Completed(fighter.team, name))
    return events


def _at_leisure(
    state: State, fighter: Fighter, command: SkillTest, goal: Goal, name: str, dice: Dice
) -> tuple[list[Event], Tested]:
    """Bought dice go on each roll for as long as the MP lasts."""
    if goal.interval:
        require_dice(skill_pool(state, fighter, command, 0, again=True))
    mp = fighter.mp

    def roll(earlier: int) -> tuple[list[Event], Rolled]:
        nonlocal mp
        spent = min(command.mp, mp)
        mp -= spent
        each = skill_pool(state, fighter, command, spent, again=earlier > 0)
        return dice.throw(fighter.name, "test", name, each, state.rules.success_on)

    events, tested = roll_out(goal, roll)
    time = [TimePassed(tested.seconds, state.clock + tested.seconds)] if tested.seconds else []
    return [Began(fighter.name, Deed.TEST, name, None, fighter.ap, mp), *events, *time], tested


def _under_pressure(
    state: State, fighter: Fighter, command: SkillTest, goal: Goal, name: str, dice: Dice
) -> tuple[list[Event], Tested]:
    """In a fight each roll costs 1 AP, and an extended test gets one roll a round."""
    if goal.interval and goal.interval > ROUND:
        raise IllegalAction(f"a roll that takes {format_duration(goal.interval)} is too slow for a fight")
    require_allowed(state, fighter, "make a test", "act")
    task = fighter.sheet.task
    if task and task.at and fold(task.name) == fold(name) and state.board.distance(fighter.cell, task.at) > 1:
        raise IllegalAction(f"{name} is at {label(task.at)}, out of {fighter.name}'s reach")
    key = progress_key(command)
    before, last_round = fighter.progress.get(key, (0, 0)) if goal.interval else (0, 0)
    if last_round == state.round:
        raise IllegalAction(f"{fighter.name} has already rolled for {name} this round")
    ap, mp = ap_after(fighter), mp_after(fighter, state.rules, command.mp)
    rolls, roll = dice.throw(
        fighter.name, "test", name, skill_pool(state, fighter, command, command.mp), state.rules.success_on
    )
    tested = judge(roll, goal, before)
    tested = Tested(tested.who, tested.result, tested.successes, tested.tn, None)
    mishaps = mishap_events(state, roll, tested.result is Result.PASSED, ap)
    events = [Began(fighter.name, Deed.TEST, name, None, ap, mp), *rolls, *mishaps, tested]
    if goal.interval:
        kept = tested.successes if tested.result is Result.GOING else 0
        events.append(Progressed(fighter.name, {**fighter.progress, key: (kept, state.round)}))
    return events, tested


def bare_pool(rules: Rules, size: int, advantage: int) -> Pool:
    if advantage:
        raise IllegalAction("FistFulla6 has no advantage: add or remove dice instead")
    return Pool((), pool(rules, Term("pool", size)).dice)


def roll_alone(
    rules: Rules, size: int, tn: str | None, advantage: int, dice: Dice
) -> tuple[list[Event], dict[str, Any]]:
    goal, test_pool = parse_goal(tn or "1"), bare_pool(rules, size, advantage)
    if goal.interval:
        require_dice(test_pool)
    events, tested = roll_out(goal, lambda _: dice.throw("", "test", "roll", test_pool, rules.success_on))
    rolls = [event for event in events if isinstance(event, Rolled)]
    passed = tested.result is Result.PASSED
    fields = {
        "successes": tested.successes,
        "success": passed,
        "mishap": mishap(rolls[-1].dice, rolls[-1].ones, passed),
    }
    if goal.interval:
        return events, {**fields, "rolls": len(rolls), "seconds": tested.seconds}
    return events, {"dice": list(rolls[0].faces or ()), "rerolls": [], **fields}
