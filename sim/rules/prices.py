"""What an action or a weapon costs, and what forbids it."""

from collections.abc import Mapping

from fistful.sim.mechanics import program, traits, words
from fistful.sim.model.effect_events import Gained
from fistful.sim.model.events import Event
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Weapon
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.attack_options import weapon_bans
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.scope import Scope
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction

Price = dict[str, int]
EXERTION_LIMIT = f"the limit of {limits.EXERTIONS} gains and free actions in a turn"


def require_allowed(state: State, fighter: Fighter, what: str, *bans: str) -> None:
    """`what` follows "cannot" in the refusal."""
    if cause := traits.forbidden(state, fighter, *bans):
        raise IllegalAction(f"{fighter.name} cannot {what} because of {cause}")


def require_when(scope: Scope, name: str, when: Formula | None) -> None:
    if not scope.holds(when):
        raise IllegalAction(f"{name} needs this to hold: {when}")


def price_of(scope: Scope, cost: Mapping[str, Formula], ap: int) -> Price:
    return {"ap": ap} | {what: max(0, scope.amount(amount)) for what, amount in cost.items()}


def require_means(fighter: Fighter, name: str, price: Price) -> None:
    for what, amount in price.items():
        if amount > (has := fighter.resource(what)):
            needed = f"{amount} {words.format_resource(what)}"
            raise IllegalAction(f"{name} needs {needed}, and {fighter.name} has {has}")


def payment(fighter: Fighter, name: str, price: Price) -> list[Event]:
    left = {what: max(0, fighter.resource(what) - amount) for what, amount in price.items() if amount}
    return [Gained(fighter.name, what, -price[what], now, name, True) for what, now in left.items()]


def most_bought(state: State, fighter: Fighter, cost: int = 0) -> int:
    """The most dice that it can buy for a roll that also costs `cost` MP."""
    game = state.game
    return max(0, min(fighter.mp - cost, game.house_rule(state.rules, game.file.bought_dice)))


def mp_after(state: State, fighter: Fighter, dice: int, cost: int = 0) -> int:
    """The MP that it has left after paying `cost` and buying `dice`."""
    game = state.game
    if dice < 0:
        raise IllegalAction("the MP spent cannot be negative")
    if dice and game.file.bought_dice is None:
        raise IllegalAction(f"{game.title} has no MP to buy dice with")
    if dice and dice > (cap := game.house_rule(state.rules, game.file.bought_dice)):
        raise IllegalAction(f"the cap on dice bought with MP is {cap} a roll, not {dice}")
    if cost + dice > fighter.mp:
        raise IllegalAction(f"this needs {cost + dice} MP, and {fighter.name} has {fighter.mp}")
    return fighter.mp - cost - dice


def ap_after(fighter: Fighter, cost: int = 1) -> int:
    if cost > fighter.ap:
        raise IllegalAction(f"this needs {cost} AP, and {fighter.name} has {fighter.ap} left")
    return fighter.ap - cost


def require_fresh(actor: Fighter, name: str) -> None:
    if actor.exertions >= limits.EXERTIONS:
        raise IllegalAction(f"{name} is past {EXERTION_LIMIT}")


def weapon_price(context: AttackContext) -> Price:
    """What the attack in hand costs. It is refused if anything but that price forbids it."""
    fighter, option = context.attacker, context.option
    assert fighter and option
    gear = option.gear
    if context.state.mechanics.bans:
        require_allowed(context.state, fighter, f"attack with {option.name}", *weapon_bans(gear))
    if not isinstance(gear, Weapon) or not (gear.when or gear.cost):
        return {"ap": option.ap, "mp": option.mp} if option.mp else {"ap": option.ap}
    scope = Scope(context, fighter)
    require_when(scope, gear.name, gear.when)
    return price_of(scope, gear.cost, option.ap)


def free_price(context: AttackContext) -> Price | None:
    """What the attack in hand costs besides AP. None if it cannot be made."""
    try:
        price = weapon_price(context) | {"ap": 0}
        require_means(context.fighter(program.ATTACKER), "", price)
    except IllegalAction:
        return None
    return price
