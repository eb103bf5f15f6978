"""Building a pool, buying dice, and judging a roll."""

from collections.abc import Iterable

from fistful.sim.games.fistfulla6.events import ApLost
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.rules import Fumble, Rules
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.events import Event, Mishap, Rolled, Term
from fistful.sim.util.errors import IllegalAction

FUMBLE = "fumble"
ODDITY = "oddity"


def pool(rules: Rules, *terms: Term) -> Pool:
    """The pool that these terms make. Those worth 0 are left out."""
    kept = tuple(term for term in terms if term.value)
    return Pool(kept, max(rules.minimum_pool, total(kept)))


def plus(base: Pool, rules: Rules, terms: Iterable[Term]) -> Pool:
    return pool(rules, *base.terms, *terms)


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
