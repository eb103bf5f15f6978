"""What each kind of step means. A step changes nothing: it gives a `StepResult`, which a runner acts on.

The dice runner is in `play`, and the odds runner in `step_odds`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from attrs import evolve, field

from fistful.sim.mechanics.game_file import DiceKeys, DiceKind, Option, Refill, Showing
from fistful.sim.mechanics.game_names import DICE_MODIFIERS
from fistful.sim.mechanics.program import ATTACKER, DEFENCE, LARGEST, NO, NONE, TARGET, YES, Program, Step
from fistful.sim.mechanics.traits import NEXT_ROLL
from fistful.sim.mechanics.words import format_resource
from fistful.sim.model.attack_events import Consequence, ConsequenceKind, Summed
from fistful.sim.model.dice import INITIATIVE, Pool, total
from fistful.sim.model.die import HIGHEST, HITS, LOWEST, SET, SUM, Die
from fistful.sim.model.events import Term
from fistful.sim.model.formula import Formula, NoValue
from fistful.sim.model.sheet import PURE
from fistful.sim.rules.context import NOTHING_KNOWN, ROLE_OF_SIDE, AttackContext
from fistful.sim.rules.probes import read_field
from fistful.sim.rules.rolls import ADDED, COUNTED, FACES, Roll
from fistful.sim.rules.scope import DEFENCE_BOUGHT, DEFENCE_WEAPON, Scope, floored
from fistful.sim.rules.sums import MODIFIERS, Sum, damage_terms
from fistful.sim.util import limits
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

    @property
    def price(self) -> dict[str, int]:
        return {term.name: term.value for term in self.cost}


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


def _only(kind: ConsequenceKind, side: int, name: str = "", amount: int = 0, **more: Any) -> StepResult:
    return StepResult(consequences=(Consequence(kind, side, name, amount, **more),))


def side_scope(context: AttackContext, side: int) -> Scope:
    return Scope(context, context.fighter(side), None, ROLE_OF_SIDE[side != context.swapped], True)


def _owner_of(step: Step, scope: Scope) -> Scope:
    return scope.of("target") if step.side else scope


def _taking(step: Step, scope: Scope, takes: tuple[str, ...]) -> tuple[Scope, tuple[str, ...]]:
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


def _bonuses_spent(step: Step, owner: Scope, takes: tuple[str, ...]) -> tuple[Consequence, ...]:
    bonuses = len(owner.traits().modifiers.get(NEXT_ROLL, ())) if NEXT_ROLL in takes else 0
    return (Consequence(ConsequenceKind.BONUSES_SPENT, step.side, amount=bonuses),) * bool(bonuses)


def _bought_terms(step: Step, scope: Scope) -> list[Term]:
    if not (step.takes_bought and scope.context.state.game.file.bought_dice):
        return []
    return [Term("MP", (scope.step_value(DEFENCE_BOUGHT) if step.side else scope.fact("bought")) or 0)]


# Rolls: how many dice `roll` and `reroll` have, of what kind, and what is read of them

_MAIN_READINGS = (HITS, SUM, HIGHEST, LOWEST, SET)


def _dice_key(layers: Sequence[DiceKeys], name: str) -> Any:
    return next((found for keys in layers if (found := getattr(keys, name))), None)


def _faces_where(scope: Scope, formula: Formula | None, faces: Iterable[int]) -> frozenset[int]:
    if formula is None:
        return frozenset()
    return frozenset(face for face in faces if scope.having({"face": face}).holds(formula))


def _totals(die: Die) -> Iterable[int]:
    return range(1, max(die.faces) * (limits.EXPLOSIONS + 1) + 1) if die.roll_on else sorted(set(die.faces))


def _die(scope: Scope, layers: Sequence[DiceKeys], modified_by: Scope | None) -> Die:
    shape = next((keys for keys in layers if keys.faces or keys.sides), layers[0])
    sides = max(1, min(limits.SIDES, scope.amount(shape.sides))) if shape.sides else 6
    faces = shape.faces or tuple(range(1, sides + 1))
    needed = _dice_key(layers, "success_on")
    tests = (_dice_key(layers, key) for key in ("reroll_on", "explode", "roll_on"))
    reroll, explode, roll_on = (_faces_where(scope, test, faces) for test in tests)
    success_on, causes = max(1, scope.amount(needed)) if needed else 0, ["", ""]
    if modified_by and success_on and not scope.context.state.mechanics.modified.isdisjoint(DICE_MODIFIERS):
        traits = modified_by.traits()
        if change := total(modified_by.modifier_terms(("success_on",))):
            success_on = max(2, min(max(faces), success_on + change))
        if lucky := max(modified_by.amounts("reroll", traits), key=lambda pair: pair[1], default=None):
            reroll, causes[0] = reroll | {f for f in faces if f <= lucky[1] and f < success_on}, lucky[0].name
        if wild := [trait for trait, amount in modified_by.amounts("explode", traits) if amount > 0]:
            explode, causes[1] = explode | {max(faces)}, wild[0].name
    die = Die(faces, success_on, (), reroll, explode, roll_on, (causes[0], causes[1]))
    counts = {fold(name): formula for keys in reversed(layers) for name, formula in keys.count.items()}
    weights = tuple(
        (name, tuple((face, scope.having({"face": face}).amount(formula)) for face in _totals(die)))
        for name, formula in counts.items()
    )
    return evolve(die, counts=weights) if weights else die


@lru_cache(maxsize=256)
def _kinds(step: Step) -> dict[str, DiceKind]:
    kinds = step.keys.kinds or {"": step.keys.dice or Formula("0")}
    return {name: DiceKind(dice=each) if isinstance(each, Formula) else each for name, each in kinds.items()}


@lru_cache(maxsize=256)
def _read_of(step: Step, names: frozenset[str]) -> list[str]:
    prefix = f"{step.name}."
    return sorted(name.removeprefix(prefix) for name in names if name.startswith(prefix))


def _pools_of(
    step: Step, scope: Scope, counted: bool = True
) -> tuple[tuple[Pool, ...], tuple[Consequence, ...]]:
    """A pool for each kind of a roll's dice, and what making it uses up. Not `counted`, they have no dice."""
    rolling, counts_as = _taking(step, scope, step.counts_as)
    scope, takes = _taking(step, scope, step.takes)
    program, kinds, owner = step.program, _kinds(step), _owner_of(step, scope)
    has_own_dice = step.keys.purpose == INITIATIVE and not step.keys.success_on
    usual = () if has_own_dice else (scope.context.state.game.file.dice,)
    main = match(step.keys.modified or "", kinds) or next(iter(kinds))
    takes_any_pool = step.is_first_roll and "pool" not in program.all_reads and program.last_miss >= 0
    given = scope.fact("pool") if takes_any_pool else None
    read_here = [each.rpartition(".")[2] for each in _read_of(step, program.all_reads)]
    pools = []
    for name, kind in kinds.items():
        layers, is_main = (kind, step.keys, *usual), name == main
        die = _die(scope, layers, _owner_of(step, rolling) if "rolls" in counts_as else None)
        terms: list[Term] = []
        if counted and (is_main or given is None or kind.replaces):
            terms = Sum(scope, owner, takes * is_main, program).add(kind.dice, given).terms()
        if counted and is_main and takes:
            terms += (*owner.modifier_terms(takes, of_sheet=False), *_bought_terms(step, scope))
        fewest = _dice_key(layers, "at_least") if is_main else None
        dice = min(limits.POOL_DICE, max(total(terms), scope.amount(fewest) if fewest else 0, 0))
        readings = (HITS, *(name for name, _ in die.counts), *_MAIN_READINGS)
        reading = next((each for each in readings if each in read_here), HITS if die.success_on else SUM)
        is_rerolled = any(each.rolled_by is step for each in program.steps)
        by_counts = reading == HITS and COUNTED.issuperset(read_here) and not (is_rerolled or step.keys.kinds)
        pools.append(Pool(tuple(term for term in terms if term.value), dice, die, name, reading, by_counts))
    for place in (place for place, kind in enumerate(kinds.values()) if kind.replaces):
        whole, part = pools[at := list(kinds).index(main)], pools[place]
        if dice := min(whole.dice, part.dice):
            pools[at] = evolve(whole, terms=(*whole.terms, Term(part.kind, -dice)), dice=whole.dice - dice)
        pools[place] = evolve(part, terms=(), dice=dice)
    return tuple(pools), _bonuses_spent(step, owner, takes)


def _picked_up(reroll: Step, scope: Scope, pools: Sequence[Pool]) -> tuple[frozenset[int], ...]:
    by_kind = {fold(name): kind.dice for name, kind in _kinds(reroll).items()}
    tests = ((by_kind.get(fold(pool.kind), by_kind.get("")), pool.die) for pool in pools)
    return tuple(_faces_where(scope, test, _totals(die)) for test, die in tests)


def _roll_of(step: Step, scope: Scope, pools: tuple[Pool, ...]) -> Roll:
    keys, state = step.keys, scope.context.state
    layers = (keys,) if keys.purpose == INITIATIVE else (keys, state.game.file.dice)
    keep, retry = _dice_key(layers, "keep"), _dice_key(layers, "retry")
    rerolls = [each for each in step.program.steps if each.rolled_by is step]
    tests = (kind.dice for each in rerolls for kind in _kinds(each).values())
    known = all(name == "face" or name.startswith("rules.") for formula in tests for name in formula.names)
    read = _read_of(step, step.program.all_reads | state.mechanics.reads)
    readings = [each for each in read if each not in ("weapon", "bought")]
    readings += (f"{part}.{kind}" for kind in range(len(pools) * bool(rerolls)) for part in (FACES, ADDED))
    purpose, label = keys.purpose or step.name, keys.label or step.title
    if step.is_first_roll and purpose != INITIATIVE:
        is_free = purpose == "attack" and scope.fact("free")
        purpose = scope.fact("purpose") or ("free attack" if is_free else purpose)
        label = keys.label or scope.fact("label")
    elif step.name == DEFENCE:
        label = keys.label or scope.step_value(DEFENCE) or label
    kept = keep and (max(0, scope.amount(keep.best)) if keep.best else -max(0, scope.amount(keep.worst)))
    retried = retry and (_faces_where(scope, retry.on, pools[0].die.faces), scope.holds(retry.chain))
    later = tuple(_picked_up(each, scope, pools) for each in rerolls) if known else None
    return Roll(step.name, step.side, purpose, label, pools, tuple(readings), kept, retried, later=later)


def _roll_step(step: Step, scope: Scope) -> StepResult:
    for name, choice in step.program.choices.items():
        if step.keys.dice and f"{name}.dice" in step.keys.dice.names:
            option = choice.keys.options.get(scope.step_value(name))
            if not (option and option.dice):
                return SKIPPED
    pools, spent = _pools_of(step, scope)
    return StepResult(consequences=spent, roll=_roll_of(step, scope, pools))


def _reroll_step(step: Step, scope: Scope) -> StepResult:
    assert step.rolled_by
    pools, _ = _pools_of(step.rolled_by, scope, counted=False)
    roll = _roll_of(step.rolled_by, scope, pools)
    return StepResult(roll=evolve(roll, label=step.cause or "reroll", again=_picked_up(step, scope, pools)))


# Choices: the options of `ask`, what each costs, why one is refused, and which is the default


def _option_pool(step: Step, scope: Scope, name: str, weapon: str | None) -> Pool | None:
    """The dice that an option would give, if a roll reads them."""
    rolls = (each for each in step.program.rolls.values() if each.keys.dice)
    roll = next((each for each in rolls if f"{step.name}.dice" in each.keys.dice.names), None)  # type: ignore[union-attr]
    words = {"option": name, step.name: (fold(name),), DEFENCE_WEAPON: weapon}
    return _pools_of(roll, scope.having(words))[0][0] if roll else None


def _size(offer: Offer) -> int:
    return total(offer.pool.terms) if offer.pool else -limits.RESULT


def _refusal(step: Step, scope: Scope, name: str, option: Option) -> str:
    owner, defends = _owner_of(step, scope), step.name == DEFENCE and name != NONE
    attacking = defends and scope.fact("attacking")
    if attacking and (helpless := owner.why_helpless()):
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
    owner, game = _owner_of(step, scope), scope.context.state.game
    if refusal := _refusal(step, scope, name, option):
        return Offer(name, value, refusal=refusal)
    cost = []
    for what, formula in option.cost.items():
        resource = game.names.sizes[fold(what)]
        what = fold(what) if fold(what) in ("ap", "mp") else resource.name
        if amount := max(0, scope.amount(formula)) * times:
            cost.append(Term(what, amount))
            comes_back = scope.context.best_case and resource.refills in (Refill.TURN, Refill.ROUND)
            is_due = scope.step_value(step.name) is None and not comes_back
            if is_due and (has := owner.resource(what)) < amount:
                needs = f"{amount} {format_resource(what)} for {step.title if type(value) is int else name}"
                return Offer(name, value, refusal=f"needs {needs}, and has {has}")
    weapons: list[str | None] = [None]
    if option.weapon:
        names = (each.name for each in owner.sheet.weapons)
        weapons = [each for each in names if scope.having({DEFENCE_WEAPON: each}).holds(option.weapon)]
    if option.weapon and not weapons:
        if gripped := owner.read(read_field, "two_handed"):
            return Offer(name, value, refusal=f"has both hands on the {gripped}, and cannot {name}")
        kind = "melee weapon" if "target.weapon.ranged" in option.weapon.names else "weapon"
        return Offer(name, value, refusal=f"has no {kind} to {name} with")
    is_undefended = scope.context.best_case and step.name == DEFENCE and NONE in step.keys.options
    is_rolled = option.dice and not is_undefended
    pools = {each: _option_pool(step, scope, name, each) if is_rolled else None for each in weapons}
    return max((Offer(name, value, tuple(cost), *armed) for armed in pools.items()), key=_size)


class _OptionNames:
    """For a `default`, in which the name of an option stands for its place, from 1."""

    def __init__(self, scope: Scope, options: Iterable[str]) -> None:
        self._scope, self.call = scope, scope.call
        self._places = {fold(name): place for place, name in enumerate(options, 1)} or {NO: 0, YES: 1}

    def value(self, owner: str, name: str) -> Any:
        return self._places[name] if not owner and name in self._places else self._scope.value(owner, name)


def _ask_step(step: Step, scope: Scope) -> StepResult:
    keys, priced = step.keys, Option(cost=step.keys.cost)
    if keys.options:
        offers = [_offer(step, scope, name, name, option) for name, option in keys.options.items()]
    elif keys.up_to:
        most = max(0, min(limits.OPTIONS, scope.amount(keys.up_to)))
        offers = [_offer(step, scope, str(number), number, priced, number) for number in range(most + 1)]
    else:
        offers = [Offer(NO, 0), _offer(step, scope, YES, 1, priced)]
    by_name = {each.name: each for each in offers}
    allowed = tuple(each for each in offers if not each.refusal)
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
        how = {DEFENCE_WEAPON: offer.weapon, DEFENCE_BOUGHT: bought}
        values |= {name: value for name, value in how.items() if value}
    choice = Consequence(ConsequenceKind.CHOICE, step.side, step.title, bought, offer.cost, offer.name)
    return StepResult(values, (choice,))


# Any step, and the kinds that give values and consequences


def step_result(step: Step, context: AttackContext) -> StepResult:
    """`context.begin_steps` must have been called."""
    return context.state.scenario.traced.get(step, context, _work_out)


def last_step(program: Program, context: AttackContext) -> int:
    """The place where the steps end. An attack with no weapon or spell only decides whether it hits."""
    facts = context.facts
    only_hits = facts.get("attacking") and "armed" not in facts and program is context.state.game.attack
    return program.last_miss + 1 if only_hits else len(program.steps)


def _work_out(step: Step, context: AttackContext) -> StepResult:
    scope = side_scope(context, ATTACKER)
    if any(scope.step_value(name) != wanted for name, wanted in step.guards) or not scope.holds(step.when):
        return SKIPPED
    try:
        return _STEP_HANDLERS[step.verb](step, scope)
    except NoValue:  # it reads a target, and there is none
        return SKIPPED


def _let(step: Step, scope: Scope) -> StepResult:
    assert step.formula
    keys = step.keys
    scope, takes = _taking(step, scope, step.takes)
    if not (takes or step.is_told):
        value = scope.amount(step.formula)
        return StepResult({step.name: max(value, scope.amount(keys.at_least)) if keys.at_least else value})
    owner = _owner_of(step, scope)
    first, *rest = Sum(scope, owner, takes, step.program).add(step.formula).terms() or [Term("", 0)]
    terms, more = [first, *(term for term in rest if term.value)], owner.modifier_terms(takes, of_sheet=False)
    if takes and step.is_fixed_defence:
        more = floored(more, total(terms))
        if owner.is_caught_out():
            terms = more = []
        elif ban := owner.traits().bans.get("defend"):
            more = [Term(ban.trait.name, -total(terms))]
    terms += (*more, *(term for term in _bought_terms(step, scope) if term.value))
    value = max(total(terms), scope.amount(keys.at_least)) if keys.at_least else total(terms)
    result = StepResult({step.name: value}, _bonuses_spent(step, owner, takes))
    result.sum = tuple(terms) if step.is_told else None
    if terms[1:] if keys.show is Showing.SUMS else keys.show is Showing.ALWAYS or keys.against:
        against = scope.amount(keys.against) if keys.against else None
        success = None if against is None else value >= against
        if keys.succeeds:
            success = scope.having({step.name: value}).holds(keys.succeeds)
        result.shown = Summed("", step.title, value, tuple(terms), against, success)
    return result


def _track(step: Step, scope: Scope) -> str:
    return scope.context.state.game.names.tracks[fold(step.keys.track)].name if step.keys.track else ""


def _damage(step: Step, scope: Scope) -> StepResult:
    formula, own = step.keys.damage, scope.context.state.rules.formulas.damage
    assert formula
    base = None
    if own and MODIFIERS in formula.names and not scope.fact("spell"):
        base = [Term("by formula", scope.for_trait(None).amount(own))]
    found = Sum(scope, scope, ("damage",), step.program).add(formula, base)
    first, *rest = found.terms()
    terms = [first, *(term for term in rest if term.value or term.name in found.from_dice)]
    amount, told = damage_terms(terms, scope.fact("type", (PURE,)), scope, scope.of("target"))
    return _only(ConsequenceKind.DAMAGE, TARGET, _track(step, scope), amount, terms=told)


def _hurt(step: Step, scope: Scope) -> StepResult:
    assert step.keys.hurt
    if (amount := scope.amount(step.keys.hurt)) <= 0:
        return SKIPPED
    cause = step.cause or scope.fact("label")
    return _only(ConsequenceKind.HURT, step.side, _track(step, scope), amount, word=cause)


def _mishap(step: Step, scope: Scope) -> StepResult:
    costly = bool(step.keys.loses_ap and scope.holds(step.keys.loses_ap) and not scope.fact("at leisure"))
    return _only(ConsequenceKind.MISHAP, step.side, step.name, int(costly))


def _grant(step: Step, scope: Scope) -> StepResult:
    assert step.formula
    amount = scope.amount(step.formula)
    return _only(ConsequenceKind.GRANT, step.side, step.title, amount) if amount else SKIPPED


_STEP_HANDLERS: dict[str, Callable[[Step, Scope], StepResult]] = {
    "roll": _roll_step,
    "reroll": _reroll_step,
    "ask": _ask_step,
    "let": _let,
    "flag": lambda step, scope: StepResult({step.name: int(scope.holds(step.formula))}),
    "miss": lambda step, scope: StepResult(misses=True) if scope.holds(step.keys.miss) else SKIPPED,
    "damage": _damage,
    "hurt": _hurt,
    "mishap": _mishap,
    "grant": _grant,
    "effects": lambda step, scope: _only(ConsequenceKind.EFFECTS, step.side, amount=step.place),
}
