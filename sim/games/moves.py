"""The part `moves`: using one of 66's moves to harm or to heal. It needs the part `scenes`."""

from collections.abc import Iterable, Iterator

from attrs import evolve, field

from fistful.sim.games.proficiencies import (
    MoveEffect,
    MoveWeapon,
    Technique,
    character,
    find_skill,
    points,
    with_only,
)
from fistful.sim.games.scenes import (
    ADVANTAGE,
    Check,
    CheckKept,
    by_charisma,
    check_details,
    check_of,
    check_values,
)
from fistful.sim.mechanics.active_traits import forbidden
from fistful.sim.model.attack_events import Adjusted, Attacked, Healed, Struck, TrackSet
from fistful.sim.model.commands import Command, actor
from fistful.sim.model.dice import total
from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.gear import UNARMED
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input, Preview, targets
from fistful.sim.rules.attacks import chosen_weapon, declare, resolve
from fistful.sim.rules.context import APART, AttackContext, attack_context
from fistful.sim.rules.game_part import GamePart, LabHooks, SupportAction, camp_cure, hurt_friends
from fistful.sim.rules.harm import heal
from fistful.sim.rules.landing import fire_mishaps
from fistful.sim.rules.legality import at_leisure, named, require_present, require_reach, target_of
from fistful.sim.rules.outline import outline
from fistful.sim.rules.plain_tests import expected, make_test
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import require_allowed
from fistful.sim.rules.stalemates import barred_for_good
from fistful.sim.story import Ink, Line, format_sum, tell
from fistful.sim.story.attacks import tell_status
from fistful.sim.story.lines import gm_line, line, name
from fistful.sim.story.previews import preview_attack
from fistful.sim.util.classes import frozen
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import key, number, signed
from fistful.sim.util.words import fold


@frozen
class Use(Command):
    """Use an attack move or an effect move."""

    asks = True
    who: str = actor()
    target: str = field(default="", metadata=key("Whom it is used on."))
    using: str | None = field(default=None, metadata=key("The move. Left out: the first.", spelling="with"))
    advantage: int = signed("Added to the hits after rolling.")
    give_up: int = number(0, "Hits given up on purpose.")
    charisma: bool = by_charisma()


@frozen
class Used(Event):
    """A character used a healing `move` on `target`, and now has this `ap`."""

    audience = Audience.WITNESSES
    who: str
    move: str
    target: str
    ap: int

    def apply(self, state: State) -> None:
        state.fighters[self.who].ap = self.ap


@frozen
class Guarded(Event):
    """Traits made a character's guard the sum of these `terms`, for one attack."""

    audience = Audience.OWN_TEAM
    who: str
    terms: tuple[Term, ...]


@tell.register
def _used(event: Used) -> Iterator[Line]:
    yield line(name(event.who), f" uses {event.move} on ", name(event.target), ".")


@tell.register
def _guarded(event: Guarded) -> Iterator[Line]:
    yield line(
        name(event.who),
        f" has guard {total(event.terms)}",
        (f" = {format_sum(event.terms)}", Ink.FAINT),
        depth=2,
    )


def _attacked(event: Attacked, before: Event | None) -> Iterator[Line]:
    if event.free:
        because = f", because of {event.cause}" * bool(event.cause)
        yield line(
            name(event.attacker),
            " takes a free attack on ",
            name(event.who),
            f" with {event.weapon}{because}.",
        )
    elif not event.cause:
        yield line(name(event.attacker), f" uses {event.weapon} on ", name(event.who), ".")


def _struck(event: Struck, before: Event | None) -> Iterator[Line]:
    if event.terms:
        working = f" = {format_sum(event.terms, value_first=True)}"
        yield line((f"{event.damage} damage", Ink.HARM), (working, Ink.FAINT), depth=2)


def _track_set(event: TrackSet, before: Event | None) -> Iterator[Line]:
    hp = f"{event.hp_left}/{event.hp} HP."
    if isinstance(before, Adjusted):
        yield gm_line(name(event.who), f" now has {hp}")
    elif isinstance(before, Healed):
        yield line(name(event.who), " heals ", (str(before.lethal), Ink.HEAL), f", and has {hp}", depth=2)
    elif event.hp_left:
        yield line(name(event.who), f" has {hp}", depth=2)
    yield from tell_status(event)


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
        check = check_of(
            state,
            user,
            Check(user.name, move.name, None, command.advantage, command.give_up, command.charisma),
        )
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
    require_allowed(
        state, user, f"use {move.name}", "act", *["weapons"] * (not heals and fold(move.name) != UNARMED)
    )
    target = (
        (state.fighter(command.target) if command.target else user)
        if heals
        else target_of(state, user, command.target)
    )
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
    verdict = make_test(play, context)
    if hits := min(verdict.value("successes"), target.lethal):
        heal(play, target, (), hits, 0)
    fire_mishaps(play, verdict, verdict.context.having())


def _revived(state: State, healer: Fighter) -> list[Fighter]:
    """Wounds cost nothing here, so only the fallen gain by it."""
    reach = max((move.far for _, move in character(healer).healing_moves), default=None)
    if reach is None or barred_for_good(AttackContext(state, healer), ("act",)):
        return []
    fallen = (each for each in hurt_friends(state, healer) if each.status is Status.DOWN)
    near = (
        f for f in fallen if state.board.can_get_within(healer.cell, f.cell, 0, reach, healer.sheet.speed)
    )
    return [evolve(friend, status=UP, hp_left=friend.hp, lethal=0, tier=0) for friend in near]


def _form(state: State, fighter: Fighter, healing: bool) -> Iterator[Form]:
    sheet, people = character(fighter), targets(state, fighter)
    moves = (
        tuple(move.name for _, move in sheet.healing_moves)
        if healing
        else tuple(each.name for each in sheet.arms)
    )
    if healing:
        everyone = (state.fighters[each] for each in (fighter.name, *people))
        people = tuple(
            f.name for f in sorted(everyone, key=lambda f: (f.team != fighter.team, f.hp_left - f.hp))
        )
    if moves and people:
        inputs = (
            Input("target", "Target", Entry.FIGHTER, people),
            Input("using", "Move", Entry.CHOICE, moves),
            ADVANTAGE,
        )
        command, give_up = (
            Use(fighter.name, people[0], moves[0]),
            Input("give_up", "Give up hits", Entry.NUMBER, high=12),
        )
        yield (
            Form("Heal", command, inputs, "h")
            if healing
            else Form("Attack", command, (*inputs, give_up), "a")
        )


def _preview(state: State, command: Command) -> Preview | None:
    if not isinstance(command, Use):
        return None
    user = named(state, command.who)
    move, target = find_move(user, command.using), state.fighter(command.target or user.name)
    context, notice = _use_of(state, user, move, target, command), state.game.file.notice
    if move.effect is MoveEffect.HEAL:
        return Preview(
            f"{expected(context, lambda hits: min(hits, target.lethal)):.1f} healing expected",
            (check_details(context), notice),
        )
    guards = (
        f" against guard {total(terms)}"
        for _, value, terms in outline(context).values
        if value == "difficulty"
    )
    return Preview(
        preview_attack(state, command, context).summary, (check_details(context, next(guards, "")), notice)
    )


def _support(state: State, me: Fighter) -> Iterator[SupportAction]:
    """Each healing move, the highest level and the worst hurt first."""
    moves = sorted(character(me).healing_moves, key=lambda pair: -pair[0].level)
    if moves and not forbidden(state, me, "act"):
        for patient in sorted(hurt_friends(state, me), key=lambda fighter: fighter.hp_left):
            yield from (
                SupportAction(Use(me.name, patient.name, move.name), patient.cell, move.far)
                for _, move in moves
            )


PART = GamePart(
    commands={Use: decide_use},
    events=(Used, Guarded),
    weapon=MoveWeapon,
    attack_command=Use,
    shown={"difficulty": lambda summed, values: Guarded(summed.who, summed.terms)},
    revived=_revived,
    forms=lambda state, fighter: (*_form(state, fighter, False), *_form(state, fighter, True)),
    downtime_forms=lambda state, fighter: _form(state, fighter, True),
    preview=_preview,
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
        points=points,
        options=lambda sheet: (move.name for _, move in sheet.healing_moves),
        left_out=lambda sheet: (f"healing move {move.name}" for _, move in sheet.healing_moves),
        armed=with_only,
        weapon_word="move",
    ),
    camp=lambda state: camp_cure(state, _support),
)
