"""What a step can come to, and what every kind of step needs: whose it is, and which modifiers it takes."""

from collections.abc import Mapping
from typing import Any

from attrs import field

from fistful.sim.mechanics.active_traits import NEXT_ROLL
from fistful.sim.mechanics.program import DEFENCE, NO, YES, Step
from fistful.sim.model.attack_events import Consequence, ConsequenceKind, Summed
from fistful.sim.model.dice import Pool
from fistful.sim.model.events import Term
from fistful.sim.rules.context import NOTHING_KNOWN, ROLE_OF_SIDE, AttackContext
from fistful.sim.rules.rolls import Roll
from fistful.sim.rules.scope import DEFENCE_BOUGHT, Scope
from fistful.sim.util.classes import define, frozen
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold, hint, match


@frozen
class Offer:
    """One option of a choice."""

    name: str
    value: int | str
    cost: tuple[Term, ...] = ()
    weapon: str | None = None
    """The weapon that a defence is made with."""
    pool: Pool | None = None
    refusal: str = ""
    """Why it cannot be taken, to follow the chooser's name. Empty if it can."""


@frozen(eq=False)
class Question:
    step: Step
    offers: Mapping[str, Offer]
    open: tuple[Offer, ...]
    """Those that can be taken."""
    default: Offer
    unasked: "dict[str, StepResult]" = field(factory=dict)
    """What each option comes to when nobody is asked."""

    def offer(self, option: str, who: str) -> Offer:
        """The option that a typed word stands for. One that cannot be had is refused."""
        word = {"true": YES, "false": NO}.get(fold(option), option)
        if (known := word if word in self.offers else match(word, self.offers)) is None:
            raise IllegalAction(f"there is no {self.step.title} called '{option}'{hint(option, self.offers)}")
        if refusal := self.offers[known].refusal:
            raise IllegalAction(f"{who} {refusal}")
        return self.offers[known]


@define(eq=False)
class StepResult:
    values: Mapping[str, Any] = NOTHING_KNOWN
    consequences: tuple[Consequence, ...] = ()
    roll: Roll | None = None
    question: Question | None = None
    sum: tuple[Term, ...] | None = None
    """The terms of a value that the story could tell."""
    shown: Summed | None = None
    misses: bool = False


SKIPPED = StepResult()


def side_scope(context: AttackContext, side: int) -> Scope:
    return Scope(context, context.fighter(side), None, ROLE_OF_SIDE[side != context.swapped], True)


def owner_of(step: Step, scope: Scope) -> Scope:
    return scope.of("target") if step.side else scope


def taking(step: Step, scope: Scope, takes: tuple[str, ...]) -> tuple[Scope, tuple[str, ...]]:
    """The scope, with the word that `roll` is there, and the modifiers that add to a step this time."""
    if takes == (step.name,) and step.name not in scope.context.state.mechanics.modified:
        return scope, ()
    if not takes or scope.fact("luck"):
        return scope, ()
    if "attack" in takes and "test" in takes:
        takes = tuple(each for each in takes if each != ("test" if scope.fact("attacking") else "attack"))
    if DEFENCE in takes and (option := scope.extra.get("option") or scope.step_value(DEFENCE)):
        takes = (DEFENCE, fold(option), *(each for each in takes if each != DEFENCE))
    word = next((each for each in takes if each in ("attack", DEFENCE, "test")), None)
    return scope.having({"roll": (word,)}) if word else scope, (*takes, *[NEXT_ROLL] * step.takes_bought)


def bonuses_spent(step: Step, owner: Scope, takes: tuple[str, ...]) -> tuple[Consequence, ...]:
    bonuses = len(owner.traits().modifiers.get(NEXT_ROLL, ())) if NEXT_ROLL in takes else 0
    return (Consequence(ConsequenceKind.BONUSES_SPENT, step.side, amount=bonuses),) * bool(bonuses)


def bought_terms(step: Step, scope: Scope) -> list[Term]:
    if not (step.takes_bought and scope.context.state.game.file.bought_dice):
        return []
    return [Term("MP", (scope.step_value(DEFENCE_BOUGHT) if step.side else scope.fact("bought")) or 0)]
