"""The `simple` tactic: the fixed baseline for exact duel odds and benchmarks."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from fistful.sim.bots.footwork import Footwork
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Board, Cell, Mask
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.model.attack_events import Asked
from fistful.sim.model.commands import Choose, Command, Defend, EndTurn, Move
from fistful.sim.model.sheet import AttackOption
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules import answers, attack_options, attacks
from fistful.sim.rules.step_odds import Policy
from fistful.sim.util.words import fold

THRIFTY = Policy(thrifty=True)


def default_answer(asked: Asked) -> Command:
    """The command that leaves a choice to the game's default."""
    return Defend(asked.who) if fold(asked.choice) == DEFENCE else Choose(asked.who)


def simple_answer(state: State, me: Fighter) -> Command:
    """The game's default, unless that would take the last AP from a turn that it has not yet had."""
    if me.ap and me.name in state.queue and state.pending.options[1:]:
        question, context = answers.pending_question(state)
        if (offer := THRIFTY.offers(question, context)[0]) is not question.default:
            return answers.answer_command(state, offer)
    return default_answer(state.pending)


def may_be_refused(state: State, me: Fighter) -> bool:
    """Whether anything but reach and AP could forbid its attacks."""
    return bool(state.mechanics.by_name) or me.sheet.has_priced_weapon


def simple(state: State, me: Fighter) -> Command:
    """Attack the nearest enemy with the first listed weapon that reaches, or else close on it."""
    if not me.ap:
        return EndTurn(me.name)
    board, here, team = state.board, me.cell, me.team
    enemies = [each for each in state.in_turn_order() if each.team != team and each.status is UP]
    if enemies[1:]:
        enemies.sort(key=lambda enemy: board.distance(here, enemy.cell))
    options: Sequence[AttackOption] = attack_options.weapon_options(state, me)
    if restricted := may_be_refused(state, me):
        options = [option for option in options if attacks.can_make(state, me, option)]
    command, nearer = None, []
    for enemy in enemies:
        if command := _at_once(state, me, options, enemy, restricted):
            break
        nearer.append(enemy.cell)
    if nearer and me.movement:
        feet, ranges = Footwork(state, me), [(each.near, each.far) for each in options if each.ap <= me.ap]
        for way in feet.ways_to(((_goal(board, here, at, ranges), at) for at in nearer), feet.movement):
            if move := feet.along(way):
                return move
    return command or EndTurn(me.name)


def _goal(board: Board, here: Cell, target: Cell, ranges: list[tuple[int, int]]) -> Mask:
    """The cells from which an attack of one of these ranges reaches the target."""
    bands = (board.band(target, *each) for each in ranges if board.can_get_within(here, target, *each))
    return reduce(or_, bands, 0)


def _at_once(
    state: State, me: Fighter, options: Sequence[AttackOption], enemy: Fighter, restricted: bool
) -> Command | None:
    """The attack that it can make on this enemy without walking."""
    for option in options:
        if option.ap <= me.ap and state.board.reaches(me.cell, enemy.cell, option.near, option.far):
            attack = attacks.attack_command(state, me, option, enemy)
            if not restricted or refusal(state, attack) is None:
                return attack
        # Bare hands reach from the next cell, but a bite is worth the step into a larger creature's.
        if not option.far and refusal(state, step_in := Move(me.name, to=enemy.cell)) is None:
            return step_in
    return None
