"""What effects might do, read from their definitions. This says what to try, and never what it is worth."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from fistful.sim.mechanics.definitions import Action, Effect, Group, Moment
from fistful.sim.mechanics.program import formulas_in
from fistful.sim.mechanics.traits import ActiveTraits
from fistful.sim.model.state import State
from fistful.sim.rules.game import Game

STRIKING = (Moment.HIT, Moment.MISS, Moment.FUMBLE, Moment.ODDITY)
STRUCK = (Moment.WAS_HIT, Moment.WAS_MISSED, Moment.DAMAGED)
TICKING = (Moment.TURN_START, Moment.TURN_END)
OF_THE_FIELD = frozenset(("allies", "enemies", "engaged", "moved", "distance", "round"))


class SideEffects(NamedTuple):
    verbs: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    """The names in their formulas."""
    radius: int = 0
    """How far they reach to bystanders."""
    sums_read: frozenset[str] = frozenset()
    """Those of the names that an attack's own odds depend on."""

    def plus(self, other: "SideEffects") -> "SideEffects":
        return _both(self, other)


@lru_cache(maxsize=1024)
def _both(one: SideEffects, other: SideEffects) -> SideEffects:
    """Thousands of pairs of fighters share a few of these."""
    verbs, reads = one.verbs | other.verbs, one.reads | other.reads
    return SideEffects(verbs, reads, max(one.radius, other.radius), one.sums_read | other.sums_read)


def names_in(value: object) -> frozenset[str]:
    return frozenset(use.name for formula in formulas_in(value) for use in formula.uses)


def of_sums(formulas: object, *more: str) -> SideEffects:
    return SideEffects(reads=(names := names_in(formulas).union(more)), sums_read=names)


def of_effects(effects: Iterable[Effect]) -> SideEffects:
    found = SideEffects()
    for each in effects:
        radius = each.to.within if isinstance(each.to, Group) else 0
        found = found.plus(SideEffects(frozenset([each.verb]) - {"say"}, names_in(each), radius))
        if each.test:
            found = found.plus(of_effects((*each.test.passed, *each.test.failed)))
    return found


@lru_cache(maxsize=1024)
def of_action(action: Action) -> SideEffects:
    return of_effects((*action.hit, *action.miss, *action.effects))._replace(reads=names_in(action))


@lru_cache(maxsize=1024)
def of_traits(traits: ActiveTraits, moments: tuple[Moment, ...]) -> SideEffects:
    """With the names that their modifiers read."""
    found = of_effects(each for trait in traits.own for at in moments for each in trait.on.get(at, ()))
    formulas = tuple((each.amount, each.when) for listed in traits.modifiers.values() for each in listed)
    return found.plus(of_sums(formulas))


@lru_cache(maxsize=64)
def of_game(game: Game) -> SideEffects:
    found = of_effects(each for step in game.attack.steps for each in step.keys.effects)
    return found.plus(of_sums(game.file.values, *game.attack.all_reads))


@lru_cache(maxsize=1024)
def reads_wounds(names: frozenset[str]) -> bool:
    return any(name.endswith(("hp_left", "left", "lost")) for name in names)


def reads_field(state: State, traits: ActiveTraits) -> bool:
    """Whether a modifier depends on where others stand, or on the moment. A house rule may switch one off."""
    for _, amount, when in (each for listed in traits.modifiers.values() for each in listed):
        is_rule = all(name.startswith("rules.") for name in amount.names)
        is_off = is_rule and not state.game.house_rule(state.rules, amount)
        if names_in((amount, when)) & OF_THE_FIELD and not is_off:
            return True
    return False
