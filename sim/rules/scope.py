"""What the names in a formula stand for, and the modifiers that formulas give. The two lean on each other."""

from collections.abc import Iterable, Iterator
from typing import Any

from fistful.sim.mechanics.active_traits import (
    ActiveTrait,
    ActiveTraits,
    Modifier,
    active_traits,
    held,
    widened,
)
from fistful.sim.mechanics.definition_set import ANYTHING
from fistful.sim.model.dice import Finer, total
from fistful.sim.model.events import Term
from fistful.sim.model.formula import ROLES, Formula, NoValue
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.combat import AttackContext
from fistful.sim.rules.registry import combat_of, game_of
from fistful.sim.util import limits
from fistful.sim.util.words import fold

NO_CASE: AttackContext = {}
IN_HAND = frozenset(
    (
        *("distance", "melee", "ranged", "spell", "weapon", "defence", "roll"),
        *("successes", "net", "damage", "type", "cell"),
    )
)
"""The names that a `AttackContext` gives."""
SCORES = ("successes", "net")
_SHIFTING = frozenset(
    ("distance", "defence", "terrain", "moved", "allies", "enemies", "round", "ap", "mp", "has", "speed")
)
"""The names whose values can change while nobody is hurt and no effect runs."""


def wielding(
    state: State, case: AttackContext, who: str, traits: Iterable[str], *more: ActiveTrait
) -> AttackContext:
    """The case in which a fighter also has these traits: those of a weapon that it uses, or of an action."""
    extra = (*held(state.mechanics, traits), *more)
    if not extra:
        return case
    wielded = case.get("_wielded", NO_CASE)
    return case | {"_wielded": wielded | {who: wielded.get(who, ()) + extra}}


def kit_in(
    state: State, fighter: Fighter, case: AttackContext, about: tuple[str, ...] = ANYTHING
) -> ActiveTraits:
    kit = active_traits(state, fighter, about)
    if "_wielded" in case and (extra := case["_wielded"].get(fighter.name)):
        kit = widened(kit, extra)
    return kit


class Scope:
    """Gives a formula its names. `case["_bare"]` holds those that are read without their modifiers."""

    __slots__ = ("bearer", "case", "held", "state")

    def __init__(
        self, state: State, bearer: Fighter, case: AttackContext, held: ActiveTrait | None = None
    ) -> None:
        self.state, self.bearer, self.case, self.held = state, bearer, case, held

    def who(self, role: str) -> Fighter:
        if not role or role == "self":
            return self.bearer
        if role == "source":
            source = self.held.source if self.held else None
            return self.state.fighters.get(source, self.bearer) if source else self.bearer
        fighter: Fighter | None = self.case.get(role)
        if fighter is None:
            raise NoValue
        return fighter

    def value(self, owner: str, name: str) -> Any:
        case = self.case
        if not owner:
            if name in ROLES:
                return self.who(name).name
            if name in case:
                return case[name]
            if name in IN_HAND:
                raise Finer(case["_coarse"]) if "_coarse" in case and name in SCORES else NoValue
            if name == "round":
                return self.state.round
            if name == "stacks":
                return self.held.stacks if self.held else 1
        elif owner == "weapon":
            if "_gear" not in case:
                raise NoValue
            return combat_of(self.state).gear_value(case["_gear"], name)
        return self._of(self.who(owner), name)

    def _of(self, fighter: Fighter, name: str) -> Any:
        state = self.state
        if name in ("hp", "hp_left", "tier", "moved"):
            return getattr(fighter, name)
        if number := state.mechanics.number_names.get(name):
            return fighter.resource(number)
        if name == "size":
            return (fighter.sheet.size.value,)
        if name == "terrain":
            if fighter.at is None:
                raise NoValue
            return (fold(state.board.ground(fighter.at).name),)
        game, bare = game_of(state), self.case.get("_bare", ())
        if name == "ap":
            return game.playbook.full_actions(fighter) if "turn" in bare else fighter.resource(name)
        if name == "speed":
            return fighter.sheet.speed if "turn" in bare else turn_number(state, fighter, name, self.case)
        assert game.combat and game.dialect
        base = game.combat.value(fighter, name)
        if name in game.dialect.attributes:
            return base + total(attribute_terms(state, fighter, name, base, self.case))
        return base

    def call(self, owner: str, name: str, argument: Any) -> int:
        state, fighter = self.state, self.who(owner)
        if name == "has":
            return kit_in(state, fighter, self.case).stacks.get(argument, 0)
        here, distance, same, count = fighter.at, state.board.distance, name == "allies", 0
        for other in state.fighters.values() if here else ():
            if other.status is UP and (other.team == fighter.team) == same and other.name != fighter.name:
                count += distance(here, other.at) <= argument  # type: ignore[arg-type]
        return count

    def holds(self, when: Formula | None) -> bool:
        """A `when` that reads a name with no value does not hold."""
        try:
            return when is None or bool(when.exact(self))
        except NoValue:
            return False

    def amount(self, formula: Formula) -> int:
        """A formula's value, or 0 if it reads a name that has none."""
        try:
            return formula(self)
        except NoValue:
            return 0


def can_shift(formula: Formula | None) -> bool:
    return formula is not None and any(use.name in _SHIFTING for use in formula.uses)


def _hoped(scope: Scope, modifier: Modifier, what: str) -> int:
    """The most that a modifier could ever favour `case["_hope"]`, if nobody is hurt and no effect runs."""
    favour = (
        1 if (scope.bearer is scope.case["_hope"]) != (what == "penalty") or what == "damage_taken" else -1
    )
    if not (can_shift(modifier.when) or scope.holds(modifier.when)):
        return 0
    amount = favour * limits.NUMBER if can_shift(modifier.amount) else scope.amount(modifier.amount)
    sure = not (modifier.held.passing or can_shift(modifier.when))
    return amount if sure or amount * favour > 0 else 0


def amounts(
    state: State, fighter: Fighter, kit: ActiveTraits, what: str, case: AttackContext
) -> Iterator[tuple[str, int]]:
    """Each modifier of one thing that counts now, by the name of its trait."""
    for modifier in kit.modifiers.get(what, ()):
        each, formula, when = modifier
        if "_hope" in case:
            amount = _hoped(Scope(state, fighter, case, each), modifier, what)
        elif when is None and formula.constant is not None:
            amount = formula.constant
        else:
            scope = Scope(state, fighter, case, each)
            amount = scope.amount(formula) if scope.holds(when) else 0
        if amount:
            yield each.trait.name, amount


def terms(
    state: State, fighter: Fighter, whats: Iterable[str], case: AttackContext, kit: ActiveTraits | None = None
) -> list[Term]:
    """What a fighter's traits add to a number that goes by any of these names: a term for each trait."""
    kit, sums = kit or kit_in(state, fighter, case), dict[str, int]()
    for what in whats:
        if what in kit.modifiers:
            for name, amount in amounts(state, fighter, kit, what, case):
                sums[name] = sums.get(name, 0) + amount
    return [Term(name, amount) for name, amount in sums.items() if amount]


def floored(found: list[Term], base: int) -> list[Term]:
    """The terms, with the losses cut so that they take no more than there is."""
    excess, kept = -base - total(found), []
    for term in reversed(found):
        cut = max(0, min(excess, -term.value))
        excess -= cut
        if term.value + cut:
            kept.append(Term(term.name, term.value + cut) if cut else term)
    return kept[::-1]


def _bare(case: AttackContext, what: str) -> AttackContext:
    return case | {"_bare": (*case.get("_bare", ()), what)}


def attribute_terms(
    state: State, fighter: Fighter, name: str, base: int, case: AttackContext, kit: ActiveTraits | None = None
) -> list[Term]:
    kit = kit or kit_in(state, fighter, case)
    if name not in kit.modifiers or "attributes" in case.get("_bare", ()):
        return []
    found = floored(terms(state, fighter, (name,), _bare(case, "attributes"), kit), base)
    return [Term(f"{term.name} ({name})", term.value) for term in found]


def turn_terms(state: State, fighter: Fighter, what: str, case: AttackContext = NO_CASE) -> list[Term]:
    """What modifiers add to its `ap` or its `speed` when its turn starts."""
    kit = kit_in(state, fighter, case, (what,))
    return terms(state, fighter, (what,), _bare(case, "turn"), kit) if what in kit.modifiers else []


def turn_number(state: State, fighter: Fighter, what: str, case: AttackContext = NO_CASE) -> int:
    """The `ap` or the `speed` that a turn would give it now."""
    base = fighter.sheet.speed if what == "speed" else game_of(state).playbook.full_actions(fighter)
    if state.mechanics is None:
        return base
    return max(0, min(limits.NUMBER, base + total(turn_terms(state, fighter, what, case))))
