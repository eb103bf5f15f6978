"""The dice and the sums of some steps before any die is rolled, for sheets and previews."""

from typing import NamedTuple

from fistful.sim.mechanics.program import DEFENCE, Program
from fistful.sim.model.attack_events import ConsequenceKind
from fistful.sim.model.dice import Pool
from fistful.sim.model.events import Term
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.scope import DEFENCE_BOUGHT
from fistful.sim.rules.step_results import Offer, answered, last_step, step_result


class Outline(NamedTuple):
    """A side is 0 for the attacker, and 1 for the target. Whatever a roll would show counts as 0."""

    pools: list[tuple[int, str, Pool]]
    """The side, the label and the dice of each roll."""
    values: list[tuple[int, str, tuple[Term, ...]]]
    """The side, the name and the terms of each value that the story could tell."""
    damage: tuple[Term, ...]


def outline(context: AttackContext, program: Program | None = None, settled: bool = False) -> Outline:
    """With `settled`, it leaves out each roll or value that waits on a die."""
    program, before = program or program_of(context), context.values
    found, context.values = Outline([], [], ()), dict(before)
    context.begin_steps()
    unknown: set[str] = set()
    for step in program.steps[: last_step(program, context)]:
        result = step_result(step, context)
        if result.question:
            result = answered(step, result.question.default, context.values.get(DEFENCE_BOUGHT, 0))
        context.values.update(result.values)
        waits = settled and any(name.partition(".")[0] in unknown for name in program.reads[step.place])
        if step.verb == "roll" or (waits and step.verb != "ask"):
            unknown.add(step.name)
        if (roll := result.roll) and not (roll.again or waits):
            for pool in roll.pools:
                label = f"{roll.label} ({pool.kind})" if pool.kind else roll.label
                found.pools.append((roll.side, label, pool))
        if result.sum is not None and not waits:
            found.values.append((step.side, step.title, result.sum))
        for each in result.consequences:
            if each.kind is ConsequenceKind.DAMAGE and not found.damage:
                found = found._replace(damage=each.terms)
    context.values = before
    return found


def program_of(context: AttackContext) -> Program:
    """The steps that the attack, the opposed roll or the test in hand goes by."""
    game, option = context.state.game, context.option
    return (option and game.steps_of(option)) or game.test


def against_nobody(state: State, fighter: Fighter) -> AttackContext:
    """A fighter, standing and rested, as the target of an attack of which nothing is known."""
    fresh = fighter.copy()
    fresh.status, fresh.ap = UP, max(1, fighter.derived.ap)
    return AttackContext(state, fresh, fresh, {"attacking": True, "label": ""}, alone=True)


def defence_offers(state: State, fighter: Fighter) -> dict[str, Offer]:
    """Each defence that rolls any dice."""
    step, context = state.game.attack.choices.get(DEFENCE), against_nobody(state, fighter)
    context.begin_steps()
    if not (step and (question := step_result(step, context).question)):
        return {}
    return {name: offer for name, offer in question.offers.items() if step.keys.options[name].dice}


def defences(state: State, fighter: Fighter) -> dict[str, Pool | None]:
    """The dice of each of those. None for one that the fighter cannot make."""
    return {name: offer.pool for name, offer in defence_offers(state, fighter).items()}
