"""Who goes first."""

from collections.abc import Mapping

from fistful.sim.mechanics.game_file import Each
from fistful.sim.mechanics.program import Program
from fistful.sim.mechanics.sheet_names import SheetNames
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event, Ranked
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.play import Play
from fistful.sim.rules.step_odds import PATIENTLY, step_odds
from fistful.sim.util import limits


def precedence(state: State, fighter: Fighter) -> tuple[int, int]:
    """The higher goes first, and ties are rolled off."""
    ties, memo = state.game.file.initiative.ties, fighter.derived.memo
    if (second := memo.get("ties")) is None:
        names = SheetNames(state.game.names, fighter.sheet, state.rules)
        second = memo.keep("ties", ties(names) if ties else 0)
    return fighter.initiative if fighter.score is None else fighter.score, second


def _steps(state: State, fighter: Fighter) -> Program | None:
    """None for a fighter who rolls no initiative."""
    when = state.game.file.initiative.when
    rolls = state.game.house_rule(state.rules, when) if when else fighter.sheet.initiative is None
    return state.game.initiative if rolls else None


def _context(state: State, fighter: Fighter) -> AttackContext:
    return AttackContext(state, fighter, reads=frozenset(("score",)), alone=True)


def initiative_odds(state: State, fighter: Fighter) -> dict[int, float] | None:
    """The chance of each score, if it rolls."""
    if (steps := _steps(state, fighter)) is None:
        return None
    ways = step_odds(steps, _context(state, fighter), most=PATIENTLY).ways
    return dict(sorted((outcome.values["score"], chance) for outcome, chance in ways))


def roll_initiative(play: Play, fighter: Fighter) -> tuple[int, list[Event]] | None:
    """Its score if it rolls, and the events of the roll, which the caller emits once the order is told."""
    if (steps := _steps(play.state, fighter)) is None:
        return None
    state, mark, rolls = play.state, len(play.events), play.state.rolls.copy()
    play.take_steps(steps, context := _context(state, fighter))
    events, state.rolls = play.events[mark:], rolls
    del play.events[mark:]
    return context.values["score"], events


def rolls_once(state: State) -> bool:
    return state.game.file.initiative.each is Each.FIGHT


def turn_order(state: State, scores: Mapping[str, int], dice: Dice) -> tuple[str, ...]:
    """`scores` replace their fighters' initiative."""
    ranks: dict[str, tuple[int, ...]] = {name: precedence(state, f) for name, f in state.fighters.items()}
    ranks |= {name: (score, *ranks[name][1:]) for name, score in scores.items()}
    if len(set(ranks.values())) < len(ranks):
        ranks = {name: (*rank, *dice.roll_off(name)) for name, rank in ranks.items()}
    return tuple(sorted(ranks, key=ranks.__getitem__, reverse=True))


def coming_order(play: Play, round: int) -> tuple[tuple[str, ...], list[Event]]:
    """A round's order, and the rolls that it comes from. Whoever is out of the fight comes last."""
    state, when = play.state, play.state.game.file.initiative.when
    if not state.game.initiative or (when and not state.game.house_rule(state.rules, when)):
        return state.order or turn_order(state, {}, play.dice), []
    once = rolls_once(state)
    if state.order and (once or not any(_steps(state, each) for each in state.fighters.values())):
        return state.order, []
    scores, events = dict[str, int](), list[Event]()
    for name, fighter in state.fighters.items():
        arrives = fighter.status is Status.WAITING and fighter.sheet.arrives <= round
        if not (once or arrives or fighter.status is UP):
            scores |= {name: -limits.RESULT} if _steps(state, fighter) else {}
        elif rolled := roll_initiative(play, fighter):
            scores[name] = rolled[0]
            events += (*rolled[1], *[Ranked(name, rolled[0])] * once)
    return turn_order(state, scores, play.dice), events
