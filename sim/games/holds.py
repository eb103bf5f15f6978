"""The part `holds`: grappling, breaking a hold, and letting go. It rolls strength and the skill grapple."""

from collections.abc import Iterator
from contextlib import suppress

from fistful.sim.engine.choices import mp_inputs
from fistful.sim.grid import walk
from fistful.sim.model.commands import Command, actor, bought_dice, target
from fistful.sim.model.events import Audience, Event
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import AttackOption, Mode
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.model.views import Entry, Form, Input, Preview, targets
from fistful.sim.rules import attacks, movement, prices
from fistful.sim.rules.context import attack_context
from fistful.sim.rules.game_part import GamePart, LabHooks, SupportAction
from fistful.sim.rules.legality import named, on_turn, require_up, target_of
from fistful.sim.rules.play import Play
from fistful.sim.story import Line, tell
from fistful.sim.story.lines import detail, line, name, tells
from fistful.sim.story.previews import preview_attack
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import listed

_WRESTLING = (Formula("strength + skills.grapple"),)
GRAPPLE = AttackOption(Mode.GRAPPLE, "grapple", dice={"pool": _WRESTLING})
ESCAPE = AttackOption(Mode.ESCAPE, "escape", dice={"pool": _WRESTLING, "against": _WRESTLING})


class Grapple(Command):
    """Step into an enemy's cell and try to hold it."""

    asks = True
    who: str = actor()
    target: str = target("Who is grappled.")
    mp: int = bought_dice()


class Escape(Command):
    """Try to break a hold."""

    asks = True
    who: str = actor()
    target: str = target("The holder. Left out: the first to take hold.")
    mp: int = bought_dice()


class Release(Command):
    """Let go of a hold."""

    who: str = actor()
    target: str = target("Who is let go. Left out: whoever is held.")


class Grappled(Event):
    """A grapple took hold of `target`, or failed to."""

    audience = Audience.WITNESSES
    who: str
    target: str
    held: bool

    def apply(self, state: State) -> None:
        if self.held:
            state.fighters[self.who].holding = self.target
            state.fighters[self.target].held_by += (self.who,)


class Released(Event):
    """`who` no longer holds `target`, who may have `escaped`."""

    audience = Audience.WITNESSES
    who: str
    target: str
    escaped: bool

    def apply(self, state: State) -> None:
        state.fighters[self.who].holding = None
        target = state.fighters[self.target]
        target.held_by = tuple(holder for holder in target.held_by if holder != self.who)


class HeldFast(Event):
    """`who` kept hold of `target`, who tried to escape."""

    audience = Audience.WITNESSES
    who: str
    target: str


@tell.register
def _grappled(event: Grappled) -> Iterator[Line]:
    verb = " holds " if event.held else " fails to hold "
    yield detail(name(event.who), verb, name(event.target), ".", moment=event.held)


@tell.register
def _released(event: Released) -> Iterator[Line]:
    if event.escaped:
        yield detail(name(event.target), " breaks free of ", name(event.who), ".", moment=True)
    else:
        yield line(name(event.who), " lets go of ", name(event.target), ".")


tells(HeldFast, lambda event: detail(name(event.who), " keeps hold of ", name(event.target), "."))


def lets_go(fighter: Fighter) -> list[Released]:
    """The end of the hold that a fighter has, as it moves or falls."""
    return [Released(fighter.name, fighter.holding, False)] if fighter.holding else []


def holds_ended(fighter: Fighter) -> list[Event]:
    """Every hold that a fighter is part of ends when it leaves its cell, by whatever means."""
    return [*lets_go(fighter), *(Released(holder, fighter.name, False) for holder in fighter.held_by)]


def decide_grapple(play: Play, command: Grapple) -> None:
    state = play.state
    grappler = on_turn(state, command.who)
    prices.require_allowed(state, grappler, "grapple", "act")
    target = target_of(state, grappler, command.target)
    require_up(target)
    if grappler.holding == target.name:
        raise IllegalAction(f"{grappler.name} already holds {target.name}")
    attempt = attack_context(state, grappler, GRAPPLE, target, bought=command.mp)
    if grappler.at == target.at:
        attacks.make_attack(play, attempt)
        return
    attacks.paid_declaration(attempt)  # refuses, before the step is taken, what it could not then pay for
    movement.require_free_to_move(state, grappler)
    movement.require_way_out(state, grappler, target.cell)
    route = walk(state.board, grappler.cell, [target.cell], grappler.odd_diagonal)
    if route is None:
        starts = "a grapple starts one step away, or in the same cell"
        raise IllegalAction(f"{target.name} is out of reach: {starts}")
    movement.require_movement(state, grappler, route)
    if movement.travel(play, grappler, route, command) and grappler.at == target.at and grappler.status is UP:
        with suppress(IllegalAction):  # the ground that it entered may have left it unable
            decide_grapple(play, command)


def decide_escape(play: Play, command: Escape) -> None:
    state = play.state
    captive = on_turn(state, command.who)
    prices.require_allowed(state, captive, "break free", "act")
    if not captive.held_by:
        raise IllegalAction(f"{captive.name} is not held")
    holder = state.fighter(command.target or captive.held_by[0])
    if holder.name not in captive.held_by:
        raise IllegalAction(f"{captive.name} is not held by {holder.name}")
    attacks.make_attack(play, attack_context(state, captive, ESCAPE, holder, bought=command.mp))


def decide_release(play: Play, command: Release) -> None:
    state = play.state
    holder = state.fighter(command.who) if state.ended and command.who else on_turn(state, command.who)
    if holder.holding is None:
        raise IllegalAction(f"{holder.name} is not holding anyone")
    if command.target and state.fighter(command.target).name != holder.holding:
        raise IllegalAction(f"{holder.name} holds {holder.holding}, not {command.target}")
    play.emit(*lets_go(holder))


def _grapple_result(grappler: Fighter, target: Fighter, held: bool) -> list[Event]:
    return [*(lets_go(grappler) if held else ()), Grappled(grappler.name, target.name, held)]


def _escape_result(captive: Fighter, holder: Fighter, free: bool) -> list[Event]:
    return [Released(holder.name, captive.name, True) if free else HeldFast(holder.name, captive.name)]


def _forms(state: State, fighter: Fighter) -> Iterator[Form]:
    name, others, mp = fighter.name, targets(state, fighter), mp_inputs(state, fighter)
    if fighter.held_by:
        holders = Input("target", "From", Entry.FIGHTER, fighter.held_by)
        yield Form("Escape", Escape(name, fighter.held_by[0]), (holders, *mp), "x")
    if fighter.holding:
        yield Form("Let go", Release(name), key="l")
    if others:
        whom = Input("target", "Target", Entry.FIGHTER, others)
        yield Form("Grapple", Grapple(name, others[0]), (whom, *mp), "g")


def _preview(state: State, command: Grapple | Escape) -> Preview:
    fighter, option = named(state, command.who), GRAPPLE if isinstance(command, Grapple) else ESCAPE
    other = state.fighter(command.target or fighter.held_by[0])
    return preview_attack(state, command, attack_context(state, fighter, option, other, bought=command.mp))


def _card_notes(fighter: Fighter) -> list[str]:
    notes = {"held by": listed(fighter.held_by), "holds": fighter.holding}
    return [f"{words} {whom}" for words, whom in notes.items() if whom]


def _support(state: State, me: Fighter) -> Iterator[SupportAction]:
    """Only a wrestler, or someone whose weapon has no reach, thinks of a grapple."""
    if me.ap:
        yield from (SupportAction(Escape(me.name, holder), me.cell, 0) for holder in me.held_by)
    if me.ap and (me.sheet.skill("grapple") > 0 or any(weapon.far == 0 for weapon in me.sheet.weapons)):
        enemies = (enemy for enemy in state.enemies(me) if enemy.name != me.holding)
        yield from (SupportAction(Grapple(me.name, enemy.name), enemy.cell, 1) for enemy in enemies)


PART = GamePart(
    commands={Grapple: decide_grapple, Escape: decide_escape, Release: decide_release},
    events=(Grappled, Released, HeldFast),
    options=(GRAPPLE, ESCAPE),
    results={Mode.GRAPPLE: _grapple_result, Mode.ESCAPE: _escape_result},
    displaced=holds_ended,
    fell=lets_go,
    forms=_forms,
    previews={Grapple: _preview, Escape: _preview},
    card_notes=_card_notes,
    support=_support,
    lab=LabHooks(
        {Grappled: lambda event: "grapple"},
        left_out=lambda sheet: ["grapple skill"] * bool(sheet.skill("grapple")),
    ),
)
