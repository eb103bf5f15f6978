"""The steps `roll` and `reroll`: how many dice, of what kind, and what is read of them."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import evolve

from fistful.sim.mechanics.game_file import DiceKeys, DiceKind
from fistful.sim.mechanics.game_names import DICE_MODIFIERS
from fistful.sim.mechanics.program import DEFENCE, Step
from fistful.sim.model.attack_events import Consequence
from fistful.sim.model.dice import INITIATIVE, Pool, total
from fistful.sim.model.die import HIGHEST, HITS, LOWEST, SET, SUM, Die
from fistful.sim.model.events import Term
from fistful.sim.model.formula import Formula
from fistful.sim.rules.rolls import ADDED, COUNTED, FACES, Roll
from fistful.sim.rules.scope import Scope
from fistful.sim.rules.step_parts import SKIPPED, StepResult, bonuses_spent, bought_terms, owner_of, taking
from fistful.sim.rules.sums import Sum
from fistful.sim.util import limits
from fistful.sim.util.words import fold, match

_MAIN_READINGS = (HITS, SUM, HIGHEST, LOWEST, SET)


def _dice_key(layers: Sequence[DiceKeys], name: str) -> Any:
    return next((found for keys in layers if (found := getattr(keys, name))), None)


def _faces_where(scope: Scope, formula: Formula | None, faces: Iterable[int]) -> frozenset[int]:
    return (
        frozenset(face for face in faces if scope.having({"face": face}).holds(formula))
        if formula
        else frozenset()
    )


def _totals(die: Die) -> Iterable[int]:
    return range(1, max(die.faces) * (limits.EXPLOSIONS + 1) + 1) if die.roll_on else sorted(set(die.faces))


def _die(scope: Scope, layers: Sequence[DiceKeys], modified_by: Scope | None) -> Die:
    shape = next((keys for keys in layers if keys.faces or keys.sides), DiceKeys())
    sides = max(1, min(limits.SIDES, scope.amount(shape.sides))) if shape.sides else 6
    faces = shape.faces or tuple(range(1, sides + 1))
    needed = _dice_key(layers, "success_on")
    reroll, explode, roll_on = (
        _faces_where(scope, _dice_key(layers, key), faces) for key in ("reroll_on", "explode", "roll_on")
    )
    success_on, causes = max(1, scope.amount(needed)) if needed else 0, ["", ""]
    if modified_by and success_on and not scope.context.state.mechanics.modified.isdisjoint(DICE_MODIFIERS):
        traits = modified_by.traits()
        if change := total(modified_by.modifier_terms(("success_on",))):
            success_on = max(2, min(max(faces), success_on + change))
        if lucky := max(modified_by.amounts("reroll", traits), key=lambda pair: pair[1], default=None):
            reroll, causes[0] = reroll | {f for f in faces if f <= lucky[1] and f < success_on}, lucky[0].name
        if wild := next(
            (trait for trait, amount in modified_by.amounts("explode", traits) if amount > 0), None
        ):
            explode, causes[1] = explode | {max(faces)}, wild.name
    die = Die(faces, success_on, (), reroll, explode, roll_on, (causes[0], causes[1]))
    counts = {fold(name): formula for keys in reversed(layers) for name, formula in keys.count.items()}
    weights = tuple(
        (name, tuple((face, scope.having({"face": face}).amount(formula)) for face in _totals(die)))
        for name, formula in counts.items()
    )
    return evolve(die, counts=weights) if weights else die


def _kinds(step: Step) -> dict[str, DiceKind]:
    kinds = step.keys.kinds or {"": step.keys.dice or Formula("0")}
    return {name: DiceKind(dice=each) if isinstance(each, Formula) else each for name, each in kinds.items()}


def _read_of(step: Step, names: Iterable[str]) -> list[str]:
    prefix = f"{step.name}."
    return sorted(name.removeprefix(prefix) for name in names if name.startswith(prefix))


def pools_of(
    step: Step, scope: Scope, counted: bool = True
) -> tuple[tuple[Pool, ...], tuple[Consequence, ...]]:
    """A pool for each kind of a roll's dice, and what making it uses up. Not `counted`, they have no dice."""
    (rolling, counts_as), (scope, takes) = (
        taking(step, scope, step.counts_as),
        taking(step, scope, step.takes),
    )
    program, kinds, owner = step.program, _kinds(step), owner_of(step, scope)
    usual = (
        ()
        if step.keys.purpose == INITIATIVE and not step.keys.success_on
        else (scope.context.state.game.file.dice,)
    )
    main = match(step.keys.modified or "", kinds) or next(iter(kinds))
    given = (
        scope.fact("pool")
        if step.is_first_roll and "pool" not in program.all_reads and program.last_miss >= 0
        else None
    )
    read_here = [each.rpartition(".")[2] for each in _read_of(step, program.all_reads)]
    pools = []
    for name, kind in kinds.items():
        layers, is_main = (kind, step.keys, *usual), name == main
        die = _die(scope, layers, owner_of(step, rolling) if "rolls" in counts_as else None)
        terms: list[Term] = []
        if counted and (is_main or given is None or kind.replaces):
            terms = Sum(scope, owner, takes * is_main, program).add(kind.dice, given).terms()
        if counted and is_main and takes:
            terms += (*owner.modifier_terms(takes, of_sheet=False), *bought_terms(step, scope))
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
    return tuple(pools), bonuses_spent(step, owner, takes)


def _picked_up(reroll: Step, scope: Scope, pools: Sequence[Pool]) -> tuple[frozenset[int], ...]:
    by_kind = {fold(name): kind.dice for name, kind in _kinds(reroll).items()}
    return tuple(
        _faces_where(scope, by_kind.get(fold(pool.kind), by_kind.get("")), _totals(pool.die))
        for pool in pools
    )


def _roll_of(step: Step, scope: Scope, pools: tuple[Pool, ...]) -> Roll:
    keys, state = step.keys, scope.context.state
    layers = (keys,) if keys.purpose == INITIATIVE else (keys, state.game.file.dice)
    keep, retry = _dice_key(layers, "keep"), _dice_key(layers, "retry")
    rerolls = [each for each in step.program.steps if each.rolled_by is step]
    tests = (kind.dice for each in rerolls for kind in _kinds(each).values())
    known = all(name == "face" or name.startswith("rules.") for formula in tests for name in formula.names)
    readings = [
        r
        for r in _read_of(step, step.program.all_reads | state.mechanics.reads)
        if r not in ("weapon", "bought")
    ]
    readings += (f"{part}.{kind}" for kind in range(len(pools) * bool(rerolls)) for part in (FACES, ADDED))
    purpose, label = keys.purpose or step.name, keys.label or step.title
    if step.is_first_roll and purpose != INITIATIVE:
        purpose = scope.fact("purpose") or (
            "free attack" if purpose == "attack" and scope.fact("free") else purpose
        )
        label = keys.label or scope.fact("label")
    elif step.name == DEFENCE:
        label = keys.label or scope.step_value(DEFENCE) or label
    return Roll(
        step.name,
        step.side,
        purpose,
        label,
        pools,
        tuple(readings),
        keep and (max(0, scope.amount(keep.best)) if keep.best else -max(0, scope.amount(keep.worst))),
        retry and (_faces_where(scope, retry.on, pools[0].die.faces), scope.holds(retry.chain)),
        later=tuple(_picked_up(each, scope, pools) for each in rerolls) if known else None,
    )


def roll_step(step: Step, scope: Scope) -> StepResult:
    for name, choice in step.program.choices.items():
        if step.keys.dice and f"{name}.dice" in step.keys.dice.names:
            option = choice.keys.options.get(scope.step_value(name))
            if not (option and option.dice):
                return SKIPPED
    pools, spent = pools_of(step, scope)
    return StepResult(consequences=spent, roll=_roll_of(step, scope, pools))


def reroll_step(step: Step, scope: Scope) -> StepResult:
    assert step.rolled_by
    pools, _ = pools_of(step.rolled_by, scope, counted=False)
    roll = _roll_of(step.rolled_by, scope, pools)
    return StepResult(roll=evolve(roll, label=step.cause or "reroll", again=_picked_up(step, scope, pools)))
