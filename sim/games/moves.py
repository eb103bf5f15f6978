"""The part `moves`: using one of 66's moves to harm or to heal. It needs the part `scenes`."""

from collections.abc import Iterable, Iterator
from functools import partial

from attrs import evolve

from fistful.sim.games import proficiencies, scenes
from fistful.sim.games.proficiencies import MoveEffect, MoveWeapon, Technique, character, find_skill
from fistful.sim.games.scenes import Check, CheckKept, check_details, check_of, check_values
from fistful.sim.mechanics.traits import forbidden
from fistful.sim.model.attack_events import Adjusted, Attacked, Healed, Struck, TrackSet
from fistful.sim.model.commands import Command, actor
from fistful.sim.model.dice import total
from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.sheet import UNARMED
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input, Preview, neediest_first, targets
from fistful.sim.rules import endings, harm, landing, plain_tests, prices
from fistful.sim.rules.attacks import chosen_weapon, declare, resolve
from fistful.sim.rules.context import APART, AttackContext, attack_context
from fistful.sim.rules.game_part import GamePart, LabHooks, SupportAction, camp_cure, hurt_friends
from fistful.sim.rules.legality import at_leisure, named, require_present, require_reach, target_of
from fistful.sim.rules.outline import outline
from fistful.sim.rules.play import Play
from fistful.sim.story import Ink, Line, attacks, format_sum, previews, tell
from fistful.sim.story.lines import detail, gm_line, line, name, tells, working
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import number, optional, signed
from fistful.sim.util.words import fold


class Use(Command):
    """Use an attack move or an effect move."""

    asks = True
    who: str = actor()
    target: str = optional("Whom it is used on.", "")
    using: str | None = optional("The move. Left out: the first.", spelling="with")
    advantage: int = signed("Added to the hits after rolling.")
    give_up: int = number(0, "Hits given up on purpose.")
    charisma: bool = scenes.by_charisma()


class Used(Event):
    """A character used a healing `move` on `target`, and now has this `ap`."""

    audience = Audience.WITNESSES
    sets = ("ap",)
    who: str
    move: str
    target: str
    ap: int


class Guarded(Event):
    """Traits made a character's guard the sum of these `terms`, for one attack."""

    audience = Audience.OWN_TEAM
    who: str
    terms: tuple[Term, ...]


tells(Used, lambda event: line(name(event.who), f" uses {event.move} on ", name(event.target), "."))
tells(
    Guarded, lambda e: detail(name(e.who), f" has guard {total(e.terms)}", working(e.terms, total(e.terms)))
)


def _attacked(event: Attacked, before: Event | None) -> Iterator[Line]:
    attacker, target = name(event.attacker), name(event.who)
    if event.free:
        because = f", because of {event.cause}" * bool(event.cause)
        yield line(attacker, " takes a free attack on ", target, f" with {event.weapon}{because}.")
    elif not event.cause:
        yield line(attacker, f" uses {event.weapon} on ", target, ".")


def _struck(event: Struck, before: Event | None) -> Iterator[Line]:
    if event.terms:
        parts = f" = {format_sum(event.terms, value_first=True)}", Ink.FAINT
        yield detail((f"{event.damage} damage", Ink.HARM), parts)


def _track_set(event: TrackSet, before: Event | None) -> Iterator[Line]:
    hp = f"{event.hp_left}/{event.hp} HP."
    if isinstance(before, Adjusted):
        yield gm_line(name(event.who), f" now has {hp}")
    elif isinstance(before, Healed):
        yield detail(name(event.who), " heals ", (str(before.lethal), Ink.HEAL), f", and has {hp}")
    elif event.hp_left:
        yield detail(name(event.who), f" has {hp}")
    yield from attacks.tell_status(event)


def _adjusted(event: Adjusted, before: Event | None) -> Iterable[Line]:
    return tell(event) if any(term.name == "AP" for term in event.changed) else ()


def find_move(fighter: Fighter, using: str | None) -> Technique:
    if not using:
        sheet = character(fighter)
        usable = [*(each.name for each in sheet.arms), *(move.name for _, move in sheet.healing_moves)]
        if not usable:
            raise IllegalAction(f"{fighter.name} has no move with a reach, a range or an effect")
        using = usable[0]
    move = find_skill(fighter, using)[1]
    if move is None or not move.in_fights:
        raise IllegalAction(f"{using} is not a move with a reach, a range or an effect; make a check instead")
    return move


def _use_of(state: State, user: Fighter, move: Technique, target: Fighter, command: Use) -> AttackContext:
    if move.effect is MoveEffect.HEAL:
        as_check = Check(user.name, move.name, None, command.advantage, command.give_up, command.charisma)
        check = check_of(state, user, as_check)
        check.target, check.alone, check.facts = target, False, {**check.facts, **APART}
        return check
    attack = attack_context(state, user, chosen_weapon(state, user, target, move.name), target)
    attack.values = check_values(user, command.advantage, command.give_up, command.charisma)
    return attack


def decide_use(play: Play, command: Use) -> None:
    state = play.state
    user = at_leisure(state, command.who)
    move, fighting = find_move(user, command.using), not state.at_peace
    heals = move.effect is MoveEffect.HEAL
    if fighting and not user.ap:
        raise IllegalAction(f"{user.name} has already used this turn's one move")
    if state.ended and not heals:
        raise IllegalAction("the fight is over")
    is_armed = not heals and fold(move.name) != UNARMED
    prices.require_allowed(state, user, f"use {move.name}", "act", *["weapons"] * is_armed)
    target = state.fighter(command.target or user.name) if heals else target_of(state, user, command.target)
    require_present(target)
    if heals and target.status is Status.DEAD:
        raise IllegalAction(f"{target.name} is dead, and the dead do not heal")
    if not state.ended:
        require_reach(state, user, target, move.name, 0, move.far, move.range is not None)
    context, ap = _use_of(state, user, move, target, command), user.ap - fighting
    forgotten = [CheckKept(user.name, None)] * bool(user.last_check)
    if not heals:
        play.emit(declare(context, ap=int(fighting)), *forgotten)
        resolve(play, context)
        return
    play.emit(Used(user.name, move.name, target.name, ap), *forgotten)
    verdict = plain_tests.make_test(play, context)
    if hits := min(verdict.value("successes"), target.lethal):
        harm.heal(play, target, (), hits, 0)
    landing.fire_mishaps(play, verdict, verdict.context.having())


def _revived(state: State, healer: Fighter) -> list[Fighter]:
    """Wounds cost nothing here, so only the fallen gain by it."""
    reach = max((move.far for _, move in character(healer).healing_moves), default=None)
    if reach is None or endings.barred_for_good(AttackContext(state, healer), ("act",)):
        return []
    fallen = (each for each in hurt_friends(state, healer) if each.status is Status.DOWN)
    gets_near = partial(state.board.can_get_within, healer.cell, near=0, far=reach, stride=healer.sheet.speed)
    near = (each for each in fallen if gets_near(each.cell))
    return [evolve(friend, status=UP, hp_left=friend.hp, lethal=0, tier=0) for friend in near]


def _inputs(people: tuple[str, ...], moves: tuple[str, ...]) -> tuple[Input, ...]:
    whom = Input("target", "Target", Entry.FIGHTER, people)
    return whom, Input("using", "Move", Entry.CHOICE, moves), scenes.ADVANTAGE


def _healing_forms(state: State, fighter: Fighter) -> Iterator[Form]:
    if moves := tuple(move.name for _, move in character(fighter).healing_moves):
        everyone = (state.fighters[each] for each in (fighter.name, *targets(state, fighter)))
        people = neediest_first(fighter, everyone)
        yield Form("Heal", Use(fighter.name, people[0], moves[0]), _inputs(people, moves), "h")


def _forms(state: State, fighter: Fighter) -> Iterator[Form]:
    people, moves = targets(state, fighter), tuple(each.name for each in fighter.sheet.arms)
    if moves and people:
        inputs = *_inputs(people, moves), Input("give_up", "Give up hits", Entry.NUMBER, high=12)
        yield Form("Attack", Use(fighter.name, people[0], moves[0]), inputs, "a")
    yield from _healing_forms(state, fighter)


def _preview(state: State, command: Use) -> Preview:
    user = named(state, command.who)
    move, target = find_move(user, command.using), state.fighter(command.target or user.name)
    context, notice = _use_of(state, user, move, target, command), state.game.file.notice
    if move.effect is MoveEffect.HEAL:
        healing = plain_tests.expected(context, lambda hits: min(hits, target.lethal))
        return Preview(f"{healing:.1f} healing expected", (check_details(context), notice))
    guards = [total(terms) for _, value, terms in outline(context).values if value == "difficulty"]
    details = check_details(context, f" against guard {guards[0]}" if guards else ""), notice
    return Preview(previews.preview_attack(state, command, context).summary, details)


def _support(state: State, me: Fighter) -> Iterator[SupportAction]:
    """Each healing move, the highest level and the worst hurt first."""
    moves = sorted(character(me).healing_moves, key=lambda pair: -pair[0].level)
    if moves and not forbidden(state, me, "act"):
        for patient in sorted(hurt_friends(state, me), key=lambda fighter: fighter.hp_left):
            for _, move in moves:
                yield SupportAction(Use(me.name, patient.name, move.name), patient.cell, move.far)


PART = GamePart(
    commands={Use: decide_use},
    events=(Used, Guarded),
    weapon=MoveWeapon,
    attack_command=Use,
    shown={"difficulty": lambda summed, values: Guarded(summed.who, summed.terms)},
    revived=_revived,
    forms=_forms,
    downtime_forms=_healing_forms,
    previews={Use: _preview},
    retold={
        Attacked: _attacked,
        Struck: _struck,
        TrackSet: _track_set,
        Adjusted: _adjusted,
        Healed: lambda *_: (),
    },
    support=_support,
    lab=LabHooks(
        {Used: lambda event: event.move},
        points=proficiencies.points,
        options=lambda sheet: (move.name for _, move in sheet.healing_moves),
        left_out=lambda sheet: (f"healing move {move.name}" for _, move in sheet.healing_moves),
        armed=proficiencies.with_only,
        weapon_word="move",
    ),
    camp=lambda state: camp_cure(state, _support),
)
