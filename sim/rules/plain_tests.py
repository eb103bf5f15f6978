"""A game's plain test: some dice against a target number or another's test, in a fight or outside any."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from attrs import evolve

from fistful.sim.grid import Board, Grid
from fistful.sim.model.attack_events import ConsequenceKind
from fistful.sim.model.dice import Dice, Pool
from fistful.sim.model.events import BonusGiven, Event, Rolled, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Rules
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import RollOdds
from fistful.sim.rules import enlisting, stages
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game import Game
from fistful.sim.rules.landing import Verdict, land
from fistful.sim.rules.outline import outline
from fistful.sim.rules.play import Play
from fistful.sim.rules.step_odds import PATIENTLY, StepOdds, step_odds
from fistful.sim.util.errors import IllegalAction

SUCCESSES = frozenset(("successes",))
AT_LEISURE = {"at leisure": True}
"""The facts of a test outside a fight, where a fumble costs no action."""
RollReport = tuple[list[Event], dict[str, Any]]
"""The events of a bare test, and the fields of `fistful roll --json`."""


def test_context(
    state: State, fighter: Fighter, pool: tuple[Term | Formula, ...], tn: int, label: str, **facts: Any
) -> AttackContext:
    """A test by one fighter. Further `facts` are its `purpose`, its `bought` dice, and `luck`."""
    facts = {"pool": pool, "tn": tn, "label": label, **facts}
    return AttackContext(state, fighter, None, facts, reads=SUCCESSES, alone=True)


def make_test(play: Play, context: AttackContext) -> Verdict:
    """The caller runs the moments of its mishaps, once the test's own result is told."""
    program = play.state.game.test
    outcome = play.take_steps(program, context)
    assert outcome
    return land(play, program, context, outcome)


def opposed_tests(play: Play, context: AttackContext) -> Verdict:
    """For a game with no `opposed` steps: each side makes a test, and a tie goes to the target."""
    facts, reads = context.facts, context.reads | SUCCESSES
    mine = make_test(play, evolve(context, values={}, reads=reads, declared=None))
    turned = evolve(context, facts={**facts, "pool": facts["against"]}, values={}, reads=reads, declared=None)
    turned.swapped = True
    theirs = make_test(play, turned)
    net = mine.context.values["net"] = mine.value("successes") - theirs.value("successes")
    return Verdict(net > 0, mine.context, 0, mine.mishaps + theirs.mishaps)


def _odds(context: AttackContext) -> StepOdds:
    kinds = frozenset((ConsequenceKind.MISHAP,))
    return step_odds(context.state.game.test, context, kinds=kinds, most=PATIENTLY)


def test_ways(context: AttackContext) -> Iterator[tuple[bool, int, str | None, float]]:
    """Each way that a test can go: whether it is passed, its successes, its mishap, and the chance."""
    for outcome, chance in _odds(context).ways:
        mishap = next((each.name for each in outcome.consequences), None)
        yield outcome.hit, outcome.values.get("successes", 0), mishap, chance


def test_odds(context: AttackContext) -> RollOdds:
    steps = context.state.game.test.steps
    mishaps = dict.fromkeys((step.name for step in steps if step.verb == "mishap"), 0.0)
    success, successes = 0.0, defaultdict[int, float](float)
    for passed, number, mishap, chance in test_ways(context):
        success += chance * passed
        successes[number] += chance
        if mishap:
            mishaps[mishap] += chance
    return RollOdds(min(1.0, success), mishaps, dict(sorted(successes.items())), _odds(context).exact)


def expected(context: AttackContext, effect: Callable[[int], int]) -> float:
    """The mean of something that follows from a test's successes."""
    return sum(effect(number) * chance for _, number, _, chance in test_ways(context))


def test_pool(context: AttackContext) -> Pool:
    """The dice of its first roll."""
    pools = outline(context, context.state.game.test).pools
    return pools[0][2] if pools else Pool((), 0)


def bare_test(game: Game, rules: Rules, size: int, tn: int, label: str = "roll") -> AttackContext:
    """A test outside any fight, by nobody."""
    board, sheet = Board(Grid.SQUARE, (".",), rules.diagonals), game.sheet_type()
    blank, nobody = game.blank_definitions, enlisting.enlist(game, sheet, rules)
    scenario = Scenario(ruleset=game.name, game=game, rules=rules, board=board, mechanics=blank)
    state = stages.state_with(scenario, {"": nobody})
    return test_context(state, nobody, (Term("pool", size),), tn, label, **AT_LEISURE)


def roll_report(play: Play, verdict: Verdict) -> RollReport:
    events = [event for event in play.events if not isinstance(event, BonusGiven)]
    for place, event in enumerate(events):
        if isinstance(event, Rolled) and [term.name for term in event.terms] == ["pool"]:
            events[place] = event.but(terms=())
    rolls = [event for event in events if isinstance(event, Rolled)]
    return events, {
        "dice": [face for roll in rolls if "reroll" not in roll.purpose for face in roll.faces or ()],
        "rerolls": [face for roll in rolls if "reroll" in roll.purpose for face in roll.faces or ()],
        "successes": verdict.value("successes"),
        "success": verdict.success,
        "mishap": next((name for _, name in verdict.mishaps), None),
    }


class LoneTest:
    """The test of `fistful roll` and `fistful odds roll`. A game's part may have its own kind."""

    tells_verdict = True
    """False where the test's own events say whether it succeeded."""

    def __init__(self, game: Game, rules: Rules, size: int, tn: str | None, advantage: int) -> None:
        if advantage:
            raise IllegalAction(f"{game.title} has no advantage: add or remove dice instead")
        self.context = bare_test(game, rules, size, self.target_number(game, tn or "1"))

    def target_number(self, game: Game, typed: str) -> int:
        if not re.fullmatch(r"\s*[+-]?[0-9]{1,6}\s*", typed):
            raise IllegalAction(f"'{typed}' is not a target number; {game.title} takes a whole number")
        return int(typed)

    def roll(self, dice: Dice) -> RollReport:
        play = Play(self.context.state, dice)
        verdict = make_test(play, self.context)
        if self.tells_verdict:
            play.emit(verdict.as_event("", "roll"))
        return roll_report(play, verdict)

    def odds(self) -> RollOdds:
        return test_odds(self.context)


def lone_test(game: Game, rules: Rules, size: int, tn: str | None, advantage: int) -> LoneTest:
    kind: type[LoneTest] = next((part.lone_test for part in game.parts if part.lone_test), LoneTest)
    return kind(game, rules, size, tn, advantage)
