"""What an action or a weapon costs, and what forbids it."""

from collections.abc import Mapping
from typing import Any

from fistful.sim.mechanics.active_traits import active_traits, forbidden
from fistful.sim.mechanics.words import format_resource
from fistful.sim.model.effect_events import Gained
from fistful.sim.model.events import Event
from fistful.sim.model.formula import Formula
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.combat import AttackContext
from fistful.sim.rules.scope import Scope, can_shift
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold

Price = dict[str, int]


def require_allowed(state: State, fighter: Fighter, what: str, *bans: str) -> None:
    """`what` follows "cannot" in the refusal."""
    if cause := forbidden(state, fighter, *bans):
        raise IllegalAction(f"{fighter.name} cannot {what} because of {cause}")


def require_when(scope: Scope, name: str, when: Formula | None) -> None:
    if not scope.holds(when):
        raise IllegalAction(f"{name} needs this to hold: {when}")


def price_of(scope: Scope, cost: Mapping[str, Formula], ap: int) -> Price:
    return {"ap": ap} | {what: max(0, scope.amount(amount)) for what, amount in cost.items()}


def require_means(fighter: Fighter, name: str, price: Price) -> None:
    for what, amount in price.items():
        if amount > (has := fighter.resource(what)):
            raise IllegalAction(
                f"{name} needs {amount} {format_resource(what)}, and {fighter.name} has {has}"
            )


def payment(fighter: Fighter, name: str, price: Price) -> list[Event]:
    return [
        Gained(fighter.name, what, -amount, max(0, fighter.resource(what) - amount), name, True)
        for what, amount in price.items()
        if amount
    ]


def weapon_bans(gear: Any) -> tuple[str, ...]:
    return ("act",) if fold(gear.name) == "unarmed" else ("act", "weapons")


def weapon_price(state: State, fighter: Fighter, gear: Any, ap: int, case: AttackContext) -> Price:
    """What an attack with a weapon costs. It is refused if anything but that price forbids it."""
    scope = Scope(state, fighter, case)
    require_allowed(state, fighter, f"attack with {gear.name}", *weapon_bans(gear))
    require_when(scope, gear.name, getattr(gear, "when", None))
    return price_of(scope, getattr(gear, "cost", {}), ap)


def free_price(state: State, fighter: Fighter, gear: Any, case: AttackContext) -> Price | None:
    """What an attack with a weapon costs besides AP. None if it cannot be made."""
    if state.mechanics is None:
        return {}
    try:
        price = weapon_price(state, fighter, gear, 0, case) | {"ap": 0}
        require_means(fighter, gear.name, price)
    except IllegalAction:
        return None
    return price


def barred_for_good(
    state: State, fighter: Fighter, bans: tuple[str, ...], gear: Any, case: AttackContext
) -> bool:
    """Whether it can never do this, so long as nobody is hurt and no effect runs."""
    has, scope, when = (
        active_traits(state, fighter).bans,
        Scope(state, fighter, case),
        getattr(gear, "when", None),
    )
    if any(ban in has and not has[ban].passing for ban in bans) or not (can_shift(when) or scope.holds(when)):
        return True
    cost = getattr(gear, "cost", {}).items()
    lasting = (
        (what, amount) for what, amount in cost if what not in ("ap", "movement") and not can_shift(amount)
    )
    return any(scope.amount(amount) > fighter.resource(what) for what, amount in lasting)
