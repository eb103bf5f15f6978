"""Building a pool, buying dice, and judging a roll."""

from collections.abc import Iterable
from functools import cache
from operator import attrgetter

from attrs import evolve

from fistful.sim.games.fistfulla6.events import ApLost, TrackSet
from fistful.sim.games.fistfulla6.fighter import Fighter, Play, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.rules import Fumble, Rules
from fistful.sim.mechanics.active_traits import Held, Kit, held, widened
from fistful.sim.model.chances import DiceRule, ones_chances
from fistful.sim.model.dice import Finer, Pool, total
from fistful.sim.model.events import Event, Mishap, Rolled, Term
from fistful.sim.rules.combat import Case
from fistful.sim.rules.moments import minds_mishaps
from fistful.sim.rules.readings import Focus, reading
from fistful.sim.rules.scope import NO_CASE, amounts, attribute_terms, floored, kit_in, terms
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.memo import reused

FUMBLE = "fumble"
ODDITY = "oddity"
TEST = ("test",)
VARIANTS = ("success_on", "reroll", "explode")
_EMPTY, _VALUE = Pool((), 0), attrgetter("value")


def pool(rules: Rules, *parts: Term) -> Pool:
    """The pool that these terms make. Those worth 0 are left out."""
    return plus(_EMPTY, rules, parts)


def plus(base: Pool, rules: Rules, extra: Iterable[Term]) -> Pool:
    kept = tuple(filter(_VALUE, (*base.terms, *extra)))
    dice = total(kept)
    if dice > limits.POOL_DICE and base.dice < total(base.terms):  # modifiers were cut to the limit
        dice = limits.POOL_DICE
    return Pool(kept, dice if dice > rules.minimum_pool else rules.minimum_pool, base.rule)


def modified(
    state: State, fighter: Fighter, base: Pool, stat: Stat | None, kinds: tuple[str, ...], case: Case
) -> Pool:
    """A pool under the fighter's traits. `stat` is its attribute, and `kinds` the modifiers that it takes.

    The first of `kinds` is the word that `roll` is.
    """
    if state.mechanics is None:
        return base
    focus = _focus(stat, kinds)
    if not (kit := kit_in(state, fighter, case, focus.about)).modifiers:
        return base
    key = (
        base,
        stat,
        fighter.penalty,
        fighter.ability,
        reading(state, fighter, kit, focus, case),
    )
    found: Pool | None = fighter.derived.memo.get(key)
    return found or fighter.derived.memo.keep(key, _modified(state, fighter, kit, base, stat, kinds, case))


@cache
def _focus(stat: Stat | None, kinds: tuple[str, ...]) -> Focus:
    return Focus((*([stat.value] if stat else []), "penalty", *kinds, "rolls", *VARIANTS), ("roll",))


def _modified(
    state: State,
    fighter: Fighter,
    kit: Kit,
    base: Pool,
    stat: Stat | None,
    kinds: tuple[str, ...],
    case: Case,
) -> Pool:
    case, rules = case | {"roll": kinds[:1]}, state.rules
    extra = (
        attribute_terms(state, fighter, stat.value, attribute(fighter, stat).value, case, kit) if stat else []
    )
    if "penalty" in kit.modifiers:
        eased = floored(terms(state, fighter, ("penalty",), case, kit), fighter.penalty)
        extra += (Term(f"{term.name} (wounds)", -term.value) for term in eased)
    extra += terms(state, fighter, (*kinds, "rolls"), case, kit)
    rule = _dice_rule(state, fighter, kit, case) if any(each in kit.modifiers for each in VARIANTS) else None
    if not (extra or rule):
        return base
    more = plus(base, rules, extra)
    return Pool(more.terms, min(more.dice, limits.POOL_DICE), rule)


def _dice_rule(state: State, fighter: Fighter, kit: Kit, case: Case) -> DiceRule | None:
    usual = state.rules.success_on
    success_on = max(2, min(6, usual + total(terms(state, fighter, ("success_on",), case, kit))))
    lucky, face = max(amounts(state, fighter, kit, "reroll", case), key=lambda pair: pair[1], default=("", 0))
    wild = next((name for name, amount in amounts(state, fighter, kit, "explode", case) if amount > 0), "")
    if success_on == usual and face <= 0 and not wild:
        return None
    return DiceRule(success_on, max(0, min(5, face)), bool(wild), (lucky, wild))


def with_gear(state: State, fighter: Fighter, kit: Kit) -> Kit:
    """A kit with the traits of all its weapons and spells at once, to stand in a key for any of them."""
    gear: tuple[Held, ...] | None = fighter.derived.memo.get("gear traits")
    if gear is None:
        gear = fighter.derived.memo.keep("gear traits", held(state.mechanics, fighter.sheet.gear_traits))
    return widened(kit, gear) if gear else kit


def initiative_pool(fighter: Fighter, rules: Rules) -> Pool:
    return pool(rules, Term("initiative", fighter.initiative))


def attribute(fighter: Fighter, stat: Stat) -> Term:
    """An attribute, less its ability damage."""
    lost = dict(fighter.ability).get(stat, 0)
    return Term(stat.value, max(0, getattr(fighter.sheet.attributes, stat) - lost))


def skill(fighter: Fighter, name: str | None) -> Term:
    return Term(name or "skill", fighter.sheet.skill(name) if name else 0)


def wounds(penalty: int, name: str = "wounds") -> Term:
    return Term(name, -penalty)


@reused
def bought(dice: int) -> Term:
    return Term("MP", dice)


def most_dice(fighter: Fighter, rules: Rules, cost: int = 0) -> int:
    """The most dice it can buy for a roll that also costs `cost` MP."""
    spare = max(0, fighter.mp - cost)
    return spare if rules.mp_dice_cap is None else min(spare, rules.mp_dice_cap)


def mp_after(fighter: Fighter, rules: Rules, dice: int, cost: int = 0) -> int:
    """The MP it has left after paying `cost` and buying `dice`."""
    if not dice and not cost:
        return fighter.mp
    if dice < 0:
        raise IllegalAction("the MP spent cannot be negative")
    if rules.mp_dice_cap is not None and dice > rules.mp_dice_cap:
        raise IllegalAction(f"the cap on dice bought with MP is {rules.mp_dice_cap} a roll, not {dice}")
    if cost + dice > fighter.mp:
        raise IllegalAction(f"this needs {cost + dice} MP, and {fighter.name} has {fighter.mp}")
    return fighter.mp - cost - dice


def ap_after(fighter: Fighter, cost: int = 1) -> int:
    if cost > fighter.ap:
        raise IllegalAction(f"this needs {cost} AP, and {fighter.name} has {fighter.ap} left")
    return fighter.ap - cost


def mishap(dice: int, ones: int, succeeded: bool) -> str | None:
    """More than half 1s on a success is an oddity. Half or more on a failure is a fumble."""
    if succeeded:
        return ODDITY if 2 * ones > dice else None
    return FUMBLE if dice and 2 * ones >= dice else None


def ap_after_fumble(ap: int, owed: int, rules: Rules) -> tuple[int, int]:
    """The AP that a fumbler has left, and what it owes from the next round."""
    if rules.fumble is Fumble.NOTE:
        return ap, owed
    return (ap - 1, owed) if ap else (0, owed + 1)


def mishap_events(state: State, roll: Rolled, succeeded: bool, ap: int | None = None) -> list[Event]:
    """`ap` is what the roller has once the action is paid for, and None outside a fight."""
    kind = mishap(roll.dice, roll.ones, succeeded)
    if kind is None:
        return []
    events: list[Event] = [Mishap(roll.who, kind)]
    if kind == FUMBLE and ap is not None:
        before = ap, state.fighters[roll.who].ap_owed
        if (after := ap_after_fumble(*before, state.rules)) != before:
            events.append(ApLost(roll.who, *after))
    return events


def mishap_chance(dice: int, rule: DiceRule, successes: int, succeeded: bool) -> float:
    """The chance of an oddity on a success, or of a fumble on a failure, given the count of successes."""
    ones = ones_chances(dice, rule, successes)
    return sum(chance for count, chance in enumerate(ones) if mishap(dice, count, succeeded))


def slip(play: Play, roll: Rolled, rolled: Pool, succeeded: bool, case: Case) -> tuple[tuple[str, str], ...]:
    """Judge a roll in a fight for a mishap, and emit what that brings. Gives it as a `Verdict` holds it."""
    state = play.state
    if play.dice.exact and roll.dice:
        costly = state.rules.fumble is not Fumble.NOTE and not succeeded
        if not (costly or minds_mishaps(play, state.fighters[roll.who], case)):
            return ()
        if "_coarse" in case and "successes" not in case:
            raise Finer(case["_coarse"])
        chance = mishap_chance(roll.dice, rolled.rule or DiceRule(roll.success_on), roll.successes, succeeded)
        roll = evolve(roll, ones=play.dice.pick([(0, max(0.0, 1 - chance)), (roll.dice, chance)]))
    kind = mishap(roll.dice, roll.ones, succeeded)
    if kind is None:
        return ()
    play.emit(*mishap_events(state, roll, succeeded, state.fighters[roll.who].ap))
    return ((roll.who, kind),)


def penalty_now(state: State, fighter: Fighter, own: int | None = None) -> int:
    """Its wound penalty, or one of `own`, with what its traits add to that."""
    own = fighter.penalty if own is None else own
    return (
        own if state.mechanics is None else max(0, own + total(terms(state, fighter, ("penalty",), NO_CASE)))
    )


def with_penalty_in_force(state: State, event: Event) -> Event:
    """A change of wound tier also says what the fighter's traits make of the new penalty."""
    if state.mechanics is None or not isinstance(event, TrackSet) or event.tier == event.was_tier:
        return event
    if not event.hp_left or not any(
        "penalty" in each for t in state.mechanics.by_name.values() for each in t.modify
    ):
        return event
    event.apply(after := state.copy())
    dice = penalty_now(after, after.fighters[event.who])
    return event if dice == event.penalty else evolve(event, in_force=dice)
