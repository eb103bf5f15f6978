"""An attack from start to end: it is paid for and declared, takes its steps, perhaps waits, and lands."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from fistful.sim.grid import Cell
from fistful.sim.mechanics import game_names, traits
from fistful.sim.mechanics.program import ATTACKER, TARGET
from fistful.sim.model.attack_events import Attacked, Consequence
from fistful.sim.model.commands import Attack, Command
from fistful.sim.model.effect_events import Exerted
from fistful.sim.model.events import Event
from fistful.sim.model.sheet import AttackOption, Mode, Weapon
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules import plain_tests, prices, reactions
from fistful.sim.rules.attack_options import ready_melee, threatens, weapon_bans, weapon_options
from fistful.sim.rules.context import AttackContext, as_if_in_reach, attack_context
from fistful.sim.rules.landing import Verdict, after_attack, land
from fistful.sim.rules.legality import on_turn, require_reach, target_of
from fistful.sim.rules.play import Play, happen_at_once
from fistful.sim.rules.step_results import Offer, StepResult
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold, known_name

_SPELL, _RANGED = Mode.SPELL, Mode.RANGED


def can_make(state: State, attacker: Fighter, option: AttackOption, target: Fighter | None = None) -> bool:
    """Whether an attack is allowed and can be paid for, AP aside. With no target: whether it might be."""
    gear = option.gear
    if isinstance(gear, Weapon) and (gear.when or gear.cost):
        uses = (use for each in (gear.when, *gear.cost.values()) if each for use in each.uses)
        if target or not any(use.owner or use.name in game_names.IN_HAND for use in uses):
            return prices.free_price(as_if_in_reach(state, attacker, option, target or attacker)) is not None
    is_forbidden = state.mechanics.bans and traits.forbidden(state, attacker, *weapon_bans(gear))
    return option.mp <= attacker.mp and not is_forbidden


def chosen_weapon(state: State, attacker: Fighter, target: Fighter, using: str | None) -> AttackOption:
    """The weapon of that name, or with none, the first that it could strike with."""
    options = weapon_options(state, attacker)
    if using:
        for each in options:
            if each.name == using:
                return each
        names = {each.name: each for each in options}
        return names[known_name(using, names, f"{attacker.name} has no weapon")]
    if not options:
        raise IllegalAction(f"{attacker.name} has no weapon")
    for each in options:
        in_reach = state.board.reaches(attacker.cell, target.cell, each.near, each.far)
        if in_reach and each.ap <= attacker.ap and can_make(state, attacker, each, target):
            return each
    return options[0]


def attack_command(
    state: State, by: Fighter, option: AttackOption, target: Fighter, nonlethal: bool = False, mp: int = 0
) -> Command:
    """The command that makes an attack with a weapon or a spell."""
    make = state.game.spell_command if option.mode is _SPELL else state.game.attack_command
    return _command(make, by.name, target.name, option.name, *(nonlethal, mp) if nonlethal or mp else ())


@lru_cache(maxsize=1024)
def _command(make: Callable[..., Command], *fields: Any) -> Command:
    """Bots give the same few again and again."""
    return make(*fields)


def require_nonlethal(state: State, nonlethal: bool) -> None:
    if nonlethal and not state.game.first_track.nonlethal:
        raise IllegalAction(f"{state.game.title} has no non-lethal damage")


def declare(context: AttackContext, cause: str | None = None, ap: int = 0, mp: int = 0) -> Attacked:
    """The event that begins an attack, and pays `ap` and `mp`. A one-handed attack frees no hand."""
    attacker, target, option, facts = context.attacker, context.target, context.option, context.facts
    assert attacker and target and option
    grip = option.name if option.two_handed else attacker.two_handed
    context.declared = Attacked(
        target.name, "free" in facts, attacker.name, option.mode, option.name,
        bool(facts.get("nonlethal")), facts.get("bought", 0), attacker.ap - ap, attacker.mp - mp, grip, cause,
    )  # fmt: skip
    return context.declared


def paid_declaration(context: AttackContext) -> list[Event]:
    """Check an attack's price, and give the events that declare it and pay."""
    state, attacker, name = context.state, context.attacker, context.facts["label"]
    assert attacker
    price = prices.weapon_price(context)
    ap, mp = price.pop("ap"), price.pop("mp", 0)
    bought = context.facts.get("bought", 0)
    prices.ap_after(attacker, ap)
    if bought or mp:
        prices.mp_after(state, attacker, bought, mp)
    events: list[Event] = [declare(context, None, ap, mp + bought)]
    if price:
        prices.require_means(attacker, name, price)
        events += prices.payment(attacker, name, price)
    if not ap:
        prices.require_fresh(attacker, name)
        events.append(Exerted(attacker.name, attacker.exertions + 1))
    return events


def exchange(play: Play, context: AttackContext, answer: StepResult | None = None) -> Verdict | None:
    """Take an attack's or an opposed roll's steps, and land it. None if it waits for a choice.

    `answer` is that of the choice which it has waited for.
    """
    game, option, asked = play.state.game, context.option, play.state.pending
    assert option
    if (program := game.steps_of(option)) is None:
        verdict = plain_tests.opposed_tests(play, context)
    else:
        start = 0
        earlier: tuple[Consequence, ...] = ()
        if answer:
            start = program.choices[fold(asked.choice)].place + 1
            earlier = asked.consequences + answer.consequences
            context.values.update(answer.values)
            happen_at_once(play, context, answer.consequences)
        if (outcome := play.take_steps(program, context, start, earlier)) is None:
            return None
        verdict = land(play, program, context, outcome)
    if option.gear:
        return verdict
    attacker = context.fighter(ATTACKER)
    if option.mode is Mode.CONTEST:
        play.emit(verdict.as_event(attacker.name, option.name))
    elif result := game.results.get(option.mode):
        play.emit(*result(attacker, context.fighter(TARGET), verdict.success))
    return verdict


def resolve(play: Play, context: AttackContext, reaction: Offer | None = None) -> None:
    """An attack that is no part of an action, once it is declared. `reaction` is one it waited for.

    A free attack that a trait makes draws no reactions, so that those cannot answer each other for ever.
    """
    draws = play.state.mechanics.reacts and context.declared and context.option and context.option.is_attack
    if not draws or reactions.hear_reactions(play, context, reaction):
        finish(play, context)


def finish(play: Play, context: AttackContext, answer: StepResult | None = None) -> None:
    """Take a declared attack's steps, land it, and then fire the moments of its hit or miss."""
    outer, play.in_hand = play.in_hand, object()
    if verdict := exchange(play, context, answer):
        after_attack(play, verdict)
    play.in_hand = outer


def make_attack(play: Play, context: AttackContext) -> None:
    play.emit(*paid_declaration(context))
    resolve(play, context)


def decide_attack(play: Play, command: Attack) -> None:
    state = play.state
    attacker = on_turn(state, command.who)
    target = target_of(state, attacker, command.target)
    option = chosen_weapon(state, attacker, target, command.using)
    require_nonlethal(state, command.nonlethal)
    require_reach(state, attacker, target, option.name, option.near, option.far, option.mode is _RANGED)
    make_attack(play, attack_context(state, attacker, option, target, command.nonlethal, command.mp))


def free_attack(
    state: State, attacker: Fighter, option: AttackOption, target: Fighter
) -> AttackContext | None:
    """An attack that costs no AP, if it can be made."""
    context = attack_context(state, attacker, option, target)
    context.facts = {**context.facts, "free": True}
    return None if prices.free_price(context) is None else context


def make_free_attack(play: Play, context: AttackContext, cause: str | None) -> None:
    """One that a trait `cause`s comes in the middle of other things, so its choices go by the defaults."""
    paid = prices.payment(context.fighter(ATTACKER), context.facts["label"], prices.free_price(context) or {})
    if cause:
        play.emit(*paid)
        play.emit(declare(context, cause))
        context.declared = None
    else:
        play.emit(declare(context), *paid)
    resolve(play, context)


def provoked(state: State, mover: Fighter, here: Cell, there: Cell | None) -> AttackContext | None:
    """The free attack of the first enemy in the turn order whose reach a step leaves. None: off the map."""
    for enemy in state.in_turn_order():
        if enemy.team == mover.team or enemy.status is not UP or enemy.free_attack_used:
            continue
        if state.is_surprised(enemy) or (there and threatens(state, enemy, there)):
            continue
        for option in ready_melee(state, enemy):
            in_reach = state.board.reaches(enemy.cell, here, option.near, option.far)
            if in_reach and (context := free_attack(state, enemy, option, mover)):
                return context
    return None
