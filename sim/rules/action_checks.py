"""Checking an action of the designer's own: whether it may be taken, at what, and whom it would touch."""

from typing import Any, NamedTuple

from attrs import evolve

from fistful.sim.grid import Cell, areas, label, parse_label
from fistful.sim.mechanics.definitions import Action, Aim, AttackKind, Role
from fistful.sim.mechanics.program import ATTACKER
from fistful.sim.mechanics.traits import ActiveTrait, actions_of
from fistful.sim.model.commands import Act
from fistful.sim.model.events import Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import AttackOption, Mode
from fistful.sim.model.state import Fighter, PendingAction, State, Status
from fistful.sim.rules import attack_options, attacks, legality, moments, movement, prices
from fistful.sim.rules.context import AttackContext, attack_context
from fistful.sim.rules.scope import Scope
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count, fold, hint, known_name, match


class Plan(NamedTuple):
    """An action that has passed every check."""

    action: Action
    underway: PendingAction
    target: Fighter | None
    """Whom it is aimed at. None for a cell."""
    price: prices.Price


def find_action(state: State, actor: Fighter, name: str) -> Action:
    names = actions_of(state, actor)
    if not name:
        raise IllegalAction(f"say which action it is, under 'with'{hint('', names)}")
    return state.mechanics.actions[known_name(name, names, f"{actor.name} has no action")]


def usage(fighter: Fighter, action: Action) -> tuple[int, int | None]:
    """The times that it has taken a limited action in this fight, and the last round in which it did."""
    return next(((times, last) for name, times, last in fighter.used if name == action.name), (0, None))


def uses_left(fighter: Fighter, action: Action) -> int | None:
    return None if action.uses is None else max(0, action.uses - usage(fighter, action)[0])


def ready_in(fighter: Fighter, action: Action) -> int:
    """The first round in which its cooldown lets it be taken."""
    last = usage(fighter, action)[1]
    return 0 if last is None or action.cooldown is None else last + action.cooldown + 1


def require_ready(state: State, actor: Fighter, action: Action) -> None:
    """Refuse an action that no choice of target could allow."""
    name, casting = action.name, ["cast"] * (action.attack is AttackKind.SPELL)
    prices.require_allowed(state, actor, f"use {name}", "act", fold(name), *casting)
    if uses_left(actor, action) == 0:
        raise IllegalAction(f"{name} has no uses left: it has {count(action.uses or 0, 'use')} in a fight")
    if (ready := ready_in(actor, action)) > state.round:
        raise IllegalAction(f"{name} is not ready until round {ready}")
    prices.require_fresh(actor, name)


def span(action: Action, option: AttackOption | None) -> tuple[int, int]:
    """The nearest and the farthest that it can be aimed."""
    if action.target is Aim.SELF:
        return 0, 0
    near, far = (option.near, option.far) if option else (0, 1)
    return near, far if action.range is None else action.range


def covered(state: State, origin: Cell, action: Action, aim: Cell) -> list[Cell]:
    """The cells that an action falls on. One that is aimed at a fighter, with no area, has none."""
    area, board = action.area, state.board
    if area and area.line:
        return areas.line(board, origin, aim, area.line)
    if area and area.cone:
        return areas.cone(board, origin, aim, area.cone)
    return areas.burst(board, aim, (area and area.burst) or 0) if action.spreads else []


def touched(state: State, actor: Fighter, action: Action, aim: Cell) -> list[Fighter]:
    """Who stands in its area and is affected, in the order that their exchanges come."""
    cells = set(covered(state, actor.cell, action, aim))
    outward = bool(action.area and (action.area.line or action.area.cone))
    spared = actor if outward or action.attack is AttackKind.WEAPON else None
    there = (other for other in state.standing() if other.at in cells and other is not spared)
    inside = (other for other in there if action.affects.takes(actor.team, other.team))
    return moments.in_order(state, inside, actor.cell if outward else aim)


def _rolled_term(scope: Scope, formula: Formula, name: str, roller: str = "") -> tuple[Term]:
    return (Term(formula.as_term(name, roller), min(limits.POOL_DICE, scope.amount(formula))),)


def action_context(
    state: State, actor: Fighter, action: Action, weapon: AttackOption | None, at: Fighter | None, aim: Cell
) -> AttackContext:
    """An action as its formulas read it, before its own dice are known."""
    option = weapon or AttackOption(Mode(action.attack or Mode.CONTEST), action.name)
    if action.steps:
        option = evolve(option, program=state.game.programs_by_key["actions", action.name])
    context = attack_context(state, actor, option, at)
    context.facts = facts = dict(context.facts)
    if at is None and actor.at:
        facts["distance"] = state.board.distance(actor.at, aim)
    if action.spreads:
        facts["cell"] = (fold(state.board.ground(aim).name),)
    context.wield(actor, (ActiveTrait(action.as_trait),) * bool(action.modify))
    context.reads = state.mechanics.names_read_by(action) | {"damage"}
    return context


def weapon_of(state: State, underway: PendingAction) -> AttackOption | None:
    options = attack_options.weapon_options(state, state.fighters[underway.who]) if underway.weapon else ()
    return next((each for each in options if each.name == underway.weapon), None)


def exchange_context(state: State, underway: PendingAction, target: Fighter | None) -> AttackContext:
    """An action's exchange with one target, with the dice that it rolls."""
    actor, action = state.fighters[underway.who], state.mechanics.actions[underway.action]
    context = action_context(state, actor, action, weapon_of(state, underway), target, underway.cell)
    scope, more = Scope(context, actor), dict[str, Any](bought=underway.bought)
    if action.roll:
        more["pool"] = _rolled_term(scope, action.roll, action.name)
        more["tn"] = scope.amount(action.tn) if action.tn else 1
    if action.opposed:
        more["against"] = _rolled_term(scope, action.opposed, action.name, "target")
    context.facts = {**context.facts, **more, "nonlethal": underway.nonlethal}
    return context


def _cell_named(state: State, action: Action, text: str) -> Cell:
    if known := match(text, state.fighters):
        legality.require_present(state.fighters[known])
        return state.fighters[known].cell
    found = parse_label(text)
    if found is None or found not in state.board:
        raise IllegalAction(f"{action.name} is aimed at a cell of the map, such as A1, not '{text}'")
    return found


def _aimed_at(state: State, actor: Fighter, action: Action, text: str) -> tuple[Fighter | None, Cell]:
    aim = action.target
    if not text and aim in (Aim.ENEMY, Aim.CELL):
        raise IllegalAction(f"say what {action.name} is aimed at, under 'target'")
    if aim is Aim.CELL:
        return None, _cell_named(state, action, text)
    target = state.fighter(text) if text else actor
    legality.require_present(target)
    wanted = {
        Aim.SELF: (target is actor, f"only {actor.name} themself"),
        Aim.ENEMY: (target.team != actor.team, "an enemy"),
        Aim.ALLY: (target.team == actor.team, "an ally"),
    }
    fits, who = wanted.get(aim, (True, ""))
    if not fits:
        raise IllegalAction(f"{action.name} is aimed at {who}, not {target.name}")
    if target.status is Status.DEAD:
        raise IllegalAction(f"{action.name} cannot be aimed at {target.name}, who is dead")
    if target is actor and action.attack and not action.area:
        raise IllegalAction(f"{action.name} is an attack, and {actor.name} cannot be their own target")
    return target, target.cell


def _require_range(
    state: State, actor: Fighter, action: Action, option: AttackOption | None, aim: Cell, it: str
) -> None:
    legality.require_distance(state.board.distance(actor.cell, aim), it, action.name, *span(action, option))
    if not state.board.in_view(actor.cell, aim):
        raise IllegalAction(f"{action.name} needs a line of sight to {it}, and that is blocked")
    if aim == actor.cell and action.area and (action.area.line or action.area.cone):
        raise IllegalAction(f"{action.name} needs a direction: aim it at another cell")


def options_for(
    state: State, actor: Fighter, action: Action, weapon: str | None
) -> list[AttackOption | None]:
    """The weapons that it might be made with. One that grants the action is tried first."""
    if action.attack is not AttackKind.WEAPON:
        if weapon:
            raise IllegalAction(f"{action.name} takes no weapon")
        return [None]
    options = {option.name: option for option in attack_options.weapon_options(state, actor)}
    if weapon:
        known_name(weapon, options, f"{action.name}: {actor.name} has no weapon")
    if not options:
        raise IllegalAction(f"{action.name} needs a weapon, and {actor.name} has none")
    chosen = [option for name, option in options.items() if not weapon or fold(name) == fold(weapon)]
    return [*sorted(chosen, key=lambda option: action.name not in getattr(option.gear, "actions", ()))]


def cost_of(action: Action, context: AttackContext) -> prices.Price:
    """The action's own cost, and its weapon's. An `ap` of the action's replaces the weapon's."""
    price = prices.weapon_price(context) if context.option and context.option.gear else {"ap": 1}
    own = prices.price_of(Scope(context, context.fighter(ATTACKER)), action.cost, price.pop("ap"))
    for what, amount in own.items():
        price[what] = price.get(what, 0) + amount
    return price


def plan(state: State, actor: Fighter, command: Act) -> Plan:
    """Check an action in full, or raise `IllegalAction` with what forbids it."""
    action = find_action(state, actor, command.using)
    require_ready(state, actor, action)
    target, aim = _aimed_at(state, actor, action, command.target)
    refusals = []
    for option in options_for(state, actor, action, command.weapon):
        try:
            _require_range(state, actor, action, option, aim, target.name if target else label(aim))
            context = action_context(state, actor, action, option, target, aim)
            prices.require_when(Scope(context, actor), action.name, action.when)
            price = cost_of(action, context)
            prices.require_means(actor, action.name, price)
            break
        except IllegalAction as error:
            named = action.name in str(error)
            refusals.append(error if named else IllegalAction(f"{action.name}: {error}"))
    else:
        raise refusals[0]
    attacks.require_nonlethal(state, command.nonlethal)
    if command.mp and not action.rolls:
        raise IllegalAction(f"{action.name} has no roll to spend MP on")
    if command.nonlethal and action.attack is not AttackKind.WEAPON:
        raise IllegalAction(f"{action.name} is not made with a weapon, so it cannot be made non-lethal")
    prices.mp_after(state, actor, command.mp, price.get("mp", 0))
    if command.mp:
        price["mp"] = price.get("mp", 0) + command.mp
    if any(each.place and each.to in (None, Role.SELF) and not each.when for each in action.effects):
        try:
            movement.require_room(state, actor, aim)
        except IllegalAction as error:
            raise IllegalAction(f"{action.name} needs a free cell: {error}") from error
    targets = touched(state, actor, action, aim) if action.spreads or target is None else [target]
    names, weapon = tuple(each.name for each in targets), option.name if option else None
    pending = PendingAction(actor.name, action.name, names, aim, weapon, command.nonlethal, command.mp)
    return Plan(action, pending, target, price)
