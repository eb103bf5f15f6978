"""The step `ask`: its options, what each costs, why one is refused, and which is the default."""

from collections.abc import Iterable
from typing import Any

from fistful.sim.mechanics.game_file import Option, Refill
from fistful.sim.mechanics.program import DEFENCE, NO, NONE, YES, Step
from fistful.sim.mechanics.words import format_resource
from fistful.sim.model.attack_events import Consequence, ConsequenceKind
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.events import Term
from fistful.sim.rules.probes import read_field, read_helpless
from fistful.sim.rules.scope import DEFENCE_BOUGHT, DEFENCE_WEAPON, Scope
from fistful.sim.rules.step_parts import SKIPPED, Offer, Question, StepResult, owner_of
from fistful.sim.rules.step_rolls import pools_of
from fistful.sim.util import limits
from fistful.sim.util.words import fold

LARGEST = "largest"


def _option_pool(step: Step, scope: Scope, name: str, weapon: str | None) -> Pool | None:
    """The dice that an option would give, if a roll reads them."""
    rolls = (each for each in step.program.rolls.values() if each.keys.dice)
    roll = next((each for each in rolls if f"{step.name}.dice" in each.keys.dice.names), None)  # type: ignore[union-attr]
    words = {"option": name, step.name: (fold(name),), DEFENCE_WEAPON: weapon}
    return pools_of(roll, scope.having(words))[0][0] if roll else None


def _size(offer: Offer) -> int:
    return total(offer.pool.terms) if offer.pool else -limits.RESULT


def _refusal(step: Step, scope: Scope, name: str, option: Option) -> str:
    owner, defends = owner_of(step, scope), step.name == DEFENCE and name != NONE
    attacking = defends and scope.fact("attacking")
    if attacking and (helpless := owner.read(read_helpless)):
        return f"is {helpless}, and cannot defend"
    if not scope.holds(option.when):
        return f"cannot choose {name} here: that needs {option.when}"
    for refusal in option.unless:
        if scope.holds(refusal.when):
            gripped = owner.read(read_field, "two_handed") if "{weapon}" in refusal.say else ""
            return refusal.say.replace("{weapon}", gripped or "")
    bans = owner.traits().bans if attacking else {}
    words = ("defend", fold(name), *["weapons"] * bool(option.weapon))
    return next((f"cannot {name} because of {bans[word].trait.name}" for word in words if word in bans), "")


def _offer(step: Step, scope: Scope, name: str, value: int | str, option: Option, times: int = 1) -> Offer:
    owner, game = owner_of(step, scope), scope.context.state.game
    if refusal := _refusal(step, scope, name, option):
        return Offer(name, value, refusal=refusal)
    cost = []
    for what, formula in option.cost.items():
        resource = game.names.sizes[fold(what)]
        what = fold(what) if fold(what) in ("ap", "mp") else resource.name
        if amount := max(0, scope.amount(formula)) * times:
            cost.append(Term(what, amount))
            comes_back = scope.context.best_case and resource.refills in (Refill.TURN, Refill.ROUND)
            if (
                scope.step_value(step.name) is None
                and (has := owner.resource(what)) < amount
                and not comes_back
            ):
                title = step.title if type(value) is int else name
                return Offer(
                    name, value, refusal=f"needs {amount} {format_resource(what)} for {title}, and has {has}"
                )
    weapons: list[str | None] = [None]
    if option.weapon:
        names = (each.name for each in owner.sheet.weapons)
        weapons = [each for each in names if scope.having({DEFENCE_WEAPON: each}).holds(option.weapon)]
    if option.weapon and not weapons:
        gripped = owner.read(read_field, "two_handed")
        kind = "melee weapon" if "target.weapon.ranged" in option.weapon.names else "weapon"
        why = (
            f"has both hands on the {gripped}, and cannot {name}"
            if gripped
            else f"has no {kind} to {name} with"
        )
        return Offer(name, value, refusal=why)
    offers = [
        Offer(name, value, tuple(cost), w, _option_pool(step, scope, name, w) if option.dice else None)
        for w in weapons
    ]
    return max(offers, key=_size)


class _OptionNames:
    """For a `default`, in which the name of an option stands for its place, from 1."""

    def __init__(self, scope: Scope, options: Iterable[str]) -> None:
        self._scope, self.call = scope, scope.call
        self._places = {fold(name): place for place, name in enumerate(options, 1)} or {NO: 0, YES: 1}

    def value(self, owner: str, name: str) -> Any:
        return self._places[name] if not owner and name in self._places else self._scope.value(owner, name)


def ask_step(step: Step, scope: Scope) -> StepResult:
    keys, priced = step.keys, Option(cost=step.keys.cost)
    if keys.options:
        offers = [_offer(step, scope, name, name, option) for name, option in keys.options.items()]
    elif keys.up_to:
        most = max(0, min(limits.OPTIONS, scope.amount(keys.up_to)))
        offers = [_offer(step, scope, str(number), number, priced, number) for number in range(most + 1)]
    else:
        offers = [Offer(NO, 0), _offer(step, scope, YES, 1, priced)]
    by_name, allowed = (
        {each.name: each for each in offers},
        tuple(each for each in offers if not each.refusal),
    )
    if not allowed:
        return SKIPPED
    if (earlier := scope.step_value(step.name)) is not None:  # chosen with an area's other targets
        kept = by_name[earlier] if by_name[earlier] in allowed else allowed[-1]
        lost = {DEFENCE_BOUGHT: 0} if kept.name != earlier else {}
        return StepResult({step.name: kept.value, DEFENCE_WEAPON: kept.weapon, **lost})
    if keys.default is None:
        default = allowed[0]
    elif keys.default.text == LARGEST:
        default = max(allowed, key=_size)
    else:
        place = keys.default(_OptionNames(scope, keys.options)) - bool(keys.options)
        place = int(bool(place)) if not (keys.options or keys.up_to) else max(0, min(len(offers) - 1, place))
        default = offers[place] if offers[place] in allowed else allowed[-1]
    return StepResult(question=Question(step, by_name, allowed, default))


def answered(step: Step, offer: Offer, bought: int = 0) -> StepResult:
    """What comes of taking an option. `bought` are the dice that MP adds to a defence."""
    values = {step.name: offer.value}
    if step.name == DEFENCE:
        values |= {
            name: value for name, value in ((DEFENCE_WEAPON, offer.weapon), (DEFENCE_BOUGHT, bought)) if value
        }
    choice = Consequence(ConsequenceKind.CHOICE, step.side, step.title, bought, offer.cost, offer.name)
    return StepResult(values, (choice,))
