"""The part `skill_tests`: simple and extended tests of an attribute and a skill, and a fighter's task."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum

from attrs import evolve, frozen

from fistful.sim.engine.choices import mp_inputs
from fistful.sim.games.undertakings import USES, Began, TimePassed, Undertaking, skill_term, test_by
from fistful.sim.grid import Cell, label
from fistful.sim.mechanics.program import ATTACKER
from fistful.sim.model.commands import Command, actor, bought_dice
from fistful.sim.model.dice import Dice, Pool
from fistful.sim.model.events import Audience, Completed, Event, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Entry, Form, Input, Preview, RollOdds
from fistful.sim.rules import gm, legality, plain_tests, prices
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import GamePart, LabHooks, SupportAction
from fistful.sim.rules.landing import Verdict, fire_mishaps
from fistful.sim.rules.plain_tests import LoneTest, RollReport, make_test, test_odds, test_pool
from fistful.sim.rules.play import Play
from fistful.sim.story import Ink, Line, tell
from fistful.sim.story.dice import format_pool
from fistful.sim.story.lines import detail
from fistful.sim.util import limits
from fistful.sim.util.durations import ROUND, format_duration, parse_duration
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import optional
from fistful.sim.util.words import fold, match, percent

FUMBLE = "fumble"


@frozen
class Goal:
    tn: int
    interval: int | None = None
    """Seconds for each roll. None for a simple test."""


def parse_goal(text: str) -> Goal:
    """Read `3`, `20/5 minutes`, `20 / 1 hour` or `8/round`."""
    tn, extended, interval = text.partition("/")
    if not re.fullmatch(r"\s*\+?[0-9]{1,9}\s*", tn):
        raise IllegalAction(f"'{text}' is not a TN; write a number such as 3, or TN/time: '20/5 minutes'")
    if int(tn) > limits.NUMBER:
        raise IllegalAction(f"a TN of {int(tn)} is past the limit of {limits.NUMBER}")
    return Goal(int(tn), parse_duration(interval) if extended else None)


@frozen(kw_only=True)
class Task:
    """A test that the fighter is there to pass, such as picking a lock. A bot goes and attempts it."""

    name: str = optional("What the story and `victory` call it.", "the task")
    stat: str | None = optional("The attribute rolled.", names="attributes")
    skill: str | None = optional("The skill rolled.")
    tn: str = optional("A TN such as 3, or TN/time: 8/round.", "1", check=parse_goal)
    at: Cell | None = optional("The cell it must be in or next to.")


@frozen(kw_only=True, slots=False)
class TaskSheet(Sheet):
    task: Task | None = optional("A test that it is there to pass.")


class SkillTest(Command):
    """Make a simple or an extended test."""

    kind = "test"
    who: str = actor()
    stat: str | None = optional("The attribute rolled.", names="attributes")
    skill: str | None = optional("The skill rolled.")
    tn: str = optional("A TN such as 3, or TN/time: 20/5 minutes.", "1", check=parse_goal)
    name: str = optional("What the story and `victory` call it.", "")
    mp: int = bought_dice()


class TestResult(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    GOING = "going"


class Tested(Event):
    """A roll of a test left it at `successes` of `tn`. `seconds` is an extended test's time so far."""

    audience = Audience.OWN_TEAM
    who: str
    result: TestResult
    successes: int
    tn: int
    seconds: int | None


class Progressed(Event):
    """A fighter's extended tests in a fight now stand so: successes, and the round of the last roll."""

    sets = ("progress",)
    who: str
    progress: Mapping[str, tuple[int, int]]


@tell.register
def _tested(event: Tested) -> Iterator[Line]:
    time = f", after {format_duration(event.seconds)}" if event.seconds else ""
    score = f"{event.successes} of {event.tn}"
    if event.result is TestResult.GOING:
        yield detail(f"Progress: {score}{time}.")
    elif event.result is TestResult.PASSED:
        margin = f", a margin of {event.successes - event.tn}" if event.successes > event.tn else ""
        yield detail(("Success", Ink.HEAL), f": {score}{margin}{time}.", moment=True)
    else:
        yield detail(("Failure", Ink.HARM), f": {score}{time}.")


_Attempt = tuple[Tested, list[Verdict]]
"""How a test stands, and how each of its rolls went."""


def require_dice(test_pool: Pool) -> None:
    if not test_pool.dice:
        raise IllegalAction("a test with no dice is impossible")


def task_command(fighter: Fighter, task: Task) -> SkillTest:
    return SkillTest(fighter.name, task.stat, task.skill, task.tn, task.name)


def progress_key(command: SkillTest) -> str:
    return fold(command.name or f"{command.skill or command.stat} {parse_goal(command.tn).tn}")


def _task_of(fighter: Fighter) -> Task | None:
    return fighter.sheet.task if isinstance(fighter.sheet, TaskSheet) else None


def _skill_test(
    state: State, fighter: Fighter, command: SkillTest, tn: int, mp: int, name: str = ""
) -> AttackContext:
    if command.stat:
        legality.require_attribute(state, command.stat)
    stat = [Formula(fold(command.stat))] if command.stat else []
    pool: tuple[Term | Formula, ...] = (*stat, skill_term(fighter, command.skill))
    return test_by(state, fighter, pool, tn, name, "test", mp)


def _roll(
    play: Play, test: AttackContext, goal: Goal, before: int, rolls: int | None
) -> tuple[Tested, Verdict]:
    """One roll toward a goal. An extended test goes on until it is passed or fumbled."""
    test.facts = {**test.facts, "tn": goal.tn - before}
    verdict = make_test(play, test)
    fumbled = any(mishap == FUMBLE for _, mishap in verdict.mishaps)
    goes_on = goal.interval and not fumbled and (rolls or 0) < limits.TEST_ROLLS
    result = TestResult.PASSED if verdict.success else TestResult.GOING if goes_on else TestResult.FAILED
    seconds = goal.interval and rolls and goal.interval * rolls
    so_far = before + verdict.value("successes")
    play.emit(tested := Tested(test.fighter(ATTACKER).name, result, so_far, goal.tn, seconds))
    return tested, verdict


def _roll_out(play: Play, goal: Goal, next_test: Callable[[], AttackContext]) -> _Attempt:
    verdicts: list[Verdict] = []
    successes = 0
    while True:
        tested, verdict = _roll(play, next_test(), goal, successes, len(verdicts) + 1)
        verdicts.append(verdict)
        if tested.result is not TestResult.GOING:
            return tested, verdicts
        successes = tested.successes


def decide_test(play: Play, command: SkillTest) -> None:
    state = play.state
    fighter, goal = legality.at_leisure(state, command.who), parse_goal(command.tn)
    name = gm.checked_name(command.name or command.skill or command.stat or "test")
    prices.mp_after(state, fighter, command.mp)
    require_dice(test_pool(_skill_test(state, fighter, command, 0, command.mp)))
    attempt = _at_leisure if state.at_peace else _under_pressure
    tested, verdicts = attempt(play, fighter, command, goal, name)
    if tested.result is TestResult.PASSED and command.name:
        play.emit(Completed(fighter.team, name))
    for verdict in verdicts:
        fire_mishaps(play, verdict)


def _later_pool(state: State, fighter: Fighter, command: SkillTest) -> Pool:
    """The dice of a roll after the first, with no MP and no bonus to the next roll."""
    later = state.copy()
    later.bonuses = tuple(bonus for bonus in state.bonuses if bonus.until is not None)
    return test_pool(_skill_test(later, later.fighters[fighter.name], command, 0, 0))


def _at_leisure(play: Play, fighter: Fighter, command: SkillTest, goal: Goal, name: str) -> _Attempt:
    """Bought dice go on each roll for as long as the MP lasts."""
    state = play.state
    if goal.interval:
        require_dice(_later_pool(state, fighter, command))
    play.emit(began := Began(fighter.name, Undertaking.TEST, name, None, fighter.ap, fighter.mp))
    place, mp = len(play.events) - 1, fighter.mp

    def next_test() -> AttackContext:
        nonlocal mp
        spent = min(command.mp, mp)
        mp -= spent
        return _skill_test(state, fighter, command, 0, spent, name)

    tested, verdicts = _roll_out(play, goal, next_test)
    play.events[place] = began.but(mp=mp)  # only now is the whole price known
    play.events[place].apply(state)
    if tested.seconds:
        play.emit(TimePassed(tested.seconds, state.clock + tested.seconds))
    return tested, verdicts


def _under_pressure(play: Play, fighter: Fighter, command: SkillTest, goal: Goal, name: str) -> _Attempt:
    """In a fight each roll costs 1 AP, and an extended test gets one roll a round."""
    state, task, key = play.state, _task_of(fighter), progress_key(command)
    if goal.interval and goal.interval > ROUND:
        raise IllegalAction(f"a roll that takes {format_duration(goal.interval)} is too slow for a fight")
    prices.require_allowed(state, fighter, "make a test", "act")
    if task and task.at and fold(task.name) == fold(name) and state.board.distance(fighter.cell, task.at) > 1:
        raise IllegalAction(f"{name} is at {label(task.at)}, out of {fighter.name}'s reach")
    before, last_round = fighter.progress.get(key, (0, 0)) if goal.interval else (0, 0)
    if last_round == state.round:
        raise IllegalAction(f"{fighter.name} has already rolled for {name} this round")
    ap, mp = prices.ap_after(fighter), prices.mp_after(state, fighter, command.mp)
    play.emit(Began(fighter.name, Undertaking.TEST, name, None, ap, mp))
    test = _skill_test(state, fighter, command, 0, command.mp, name)
    tested, verdict = _roll(play, test, goal, before, None)
    if goal.interval:
        kept = tested.successes if tested.result is TestResult.GOING else 0
        play.emit(Progressed(fighter.name, {**fighter.progress, key: (kept, state.round)}))
    return tested, [verdict]


def extended_odds(test: AttackContext, tn: int) -> RollOdds:
    """`successes` is the total with which the test ends, whether passed or fumbled."""
    going, final = defaultdict(float, {0: 1.0}), defaultdict[int, float](float)
    mishaps = dict.fromkeys(test_odds(test).mishap, 0.0)
    for before in range(max(tn, 1)):
        test.facts = {**test.facts, "tn": tn - before}
        ways = [
            (passed or mishap == FUMBLE, number, mishap, chance)
            for passed, number, mishap, chance in plain_tests.test_ways(test)
        ]
        moves_on = sum(chance for ends, number, _, chance in ways if ends or number)
        for ends, number, mishap, chance in ways if moves_on else ():
            weight = going[before] * chance / moves_on
            if ends or number:
                (final if ends else going)[before + number] += weight
            if ends and mishap:
                mishaps[mishap] += weight
    return RollOdds(sum(p for n, p in final.items() if n >= tn), mishaps, dict(sorted(final.items())))


class LoneSkillTest(LoneTest):
    def __init__(self, game: Game, rules: Rules, size: int, tn: str | None, advantage: int) -> None:
        super().__init__(game, rules, size, tn, advantage)
        self.goal = parse_goal(tn or "1")
        if self.goal.interval:
            require_dice(test_pool(self.context))

    def target_number(self, game: Game, typed: str) -> int:
        return parse_goal(typed).tn

    def roll(self, dice: Dice) -> RollReport:
        play = Play(self.context.state, dice)
        tested, verdicts = _roll_out(play, self.goal, lambda: evolve(self.context, values={}))
        events, report = plain_tests.roll_report(play, verdicts[-1])
        if self.goal.interval:
            del report["dice"], report["rerolls"]
            report |= {"successes": tested.successes, "rolls": len(verdicts), "seconds": tested.seconds}
        return events, report

    def odds(self) -> RollOdds:
        return extended_odds(self.context, self.goal.tn) if self.goal.interval else super().odds()


def _forms(state: State, fighter: Fighter) -> list[Form]:
    task, mp, attributes = _task_of(fighter), mp_inputs(state, fighter), tuple(state.game.file.attributes)
    if task and (fighter.team, task.name) not in state.completed:
        return [Form(f"Test: {task.name}", task_command(fighter, task), mp, "t")]
    skills = dict.fromkeys((None, *fighter.sheet.skills, task and task.skill))
    inputs = (
        Input("stat", "Attribute", Entry.CHOICE, attributes or (None,)),
        Input("skill", "Skill", Entry.CHOICE, tuple(skills)),
        Input("tn", "TN, or TN/time", Entry.TEXT),
    )
    first = match("dexterity", attributes) or next(iter(attributes), None)
    return [Form("Test", SkillTest(fighter.name, first, tn="2"), inputs + mp, "t")]


def _preview(state: State, command: SkillTest) -> Preview:
    fighter, goal = legality.named(state, command.who), parse_goal(command.tn)
    test = _skill_test(state, fighter, command, goal.tn, command.mp)
    details, odds = [format_pool(test_pool(test))], test_odds(test)
    if goal.interval:
        so_far = 0 if state.at_peace else fighter.progress.get(progress_key(command), (0, 0))[0]
        each = f"{plain_tests.expected(test, int):.1f} expected every {format_duration(goal.interval)}"
        details.append(f"{so_far} of {goal.tn} so far; {each}")
        if test_pool(test) != _later_pool(state, fighter, command):
            details.append("these odds suppose that every roll has the extra dice")
        odds = extended_odds(test, max(0, goal.tn - so_far))
    when = " in the end" if goal.interval else ""
    summary = f"{percent(odds.success)} to pass{when}, {percent(odds.mishap.get(FUMBLE, 0))} to fumble"
    return Preview(summary, tuple(details))


def _card_notes(fighter: Fighter) -> list[str]:
    tests = fighter.progress.items()
    return [f"{name.replace('_', ' ')}: {done} so far" for name, (done, _) in tests if done]


def _support(state: State, me: Fighter) -> Iterator[SupportAction]:
    """Its task, until that is done or it has no dice left for it."""
    task = _task_of(me)
    if task and (me.team, task.name) not in state.completed and (parse_goal(task.tn).interval or 0) <= ROUND:
        command = task_command(me, task)
        if test_pool(_skill_test(state, me, command, 0, 0)).dice:
            yield SupportAction(command, task.at or me.cell, 1, pursue=True)


PART = GamePart(
    commands={SkillTest: decide_test},
    events=(Began, Tested, Progressed, TimePassed),
    sheet=TaskSheet,
    lone_test=LoneSkillTest,
    forms=_forms,
    downtime_forms=_forms,
    previews={SkillTest: _preview},
    card_notes=_card_notes,
    support=_support,
    lab=LabHooks(USES, left_out=lambda sheet: [f"task {sheet.task.name}"] if sheet.task else ()),
)
