"""Rounds, turn order and arrivals.

The generators here read the state between events, so each event must be applied before the next is asked for.
"""

from collections.abc import Iterator

from fistful.sim.model.commands import EndTurn
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Arrived, BonusEnded, Event, RoundStarted, TurnEnded, TurnStarted
from fistful.sim.model.state import UP, AnyState, Status
from fistful.sim.rules.endings import at_round_end, decided
from fistful.sim.rules.game import AnyGame
from fistful.sim.rules.legality import on_turn
from fistful.sim.rules.movement import crowded
from fistful.sim.rules.placement import nearest_free
from fistful.sim.util.memo import reused

_WAITING = Status.WAITING
_round_started, _turn_started, _turn_ended = reused(RoundStarted), reused(TurnStarted), reused(TurnEnded)


def decide_end_turn(state: AnyState, command: EndTurn, dice: Dice) -> list[Event]:
    return [_turn_ended(on_turn(state, command.who).name, command.passed)]


def turn_order(game: AnyGame, state: AnyState, scores: dict[str, int] | None, dice: Dice) -> tuple[str, ...]:
    ranks = {name: game.precedence(fighter) for name, fighter in state.fighters.items()}
    if scores is not None:
        ranks = {name: (scores.get(name, -1), *rank[1:]) for name, rank in ranks.items()}
    if len(set(ranks.values())) < len(ranks):
        ranks = {name: (*rank, *dice.roll_off(name)) for name, rank in ranks.items()}
    return tuple(sorted(ranks, key=ranks.__getitem__, reverse=True))


def _start_round(game: AnyGame, state: AnyState, seed: int) -> Iterator[Event]:
    number = state.round + 1
    for bonus in state.bonuses:
        if bonus.until is not None and bonus.until < number:
            yield BonusEnded(bonus)
    order, dice = state.order, Dice(seed, state.stage, number)
    rolls, scores = game.roll_initiative(state, number, dice) or ((), None)
    if scores is not None or not order:
        order = turn_order(game, state, scores, dice)
    surprised = tuple(name for name in order if state.fighters[name].sheet.surprised) if number == 1 else ()
    yield _round_started(number, order, surprised)
    yield from rolls
    for fighter in state.fighters.values():
        if fighter.status is _WAITING and fighter.sheet.arrives <= number:
            taken = {*crowded(state, fighter), *(enemy.at for enemy in state.enemies(fighter))}
            if cell := nearest_free(state.board, fighter.sheet.at, taken):
                yield Arrived(fighter.name, cell, UP if fighter.hp_left else game.fallen(fighter))
    yield from game.refresh(state)


def next_turn(game: AnyGame, state: AnyState, seed: int) -> Iterator[Event]:
    """Start the next standing fighter's turn, through as many new rounds as it takes, or end the fight."""
    while True:
        for name in state.queue:
            fighter = state.fighters[name]
            if fighter.status is UP:
                yield _turn_started(name, fighter.sheet.speed)
                return
        if not state.contested and all(f.status not in (UP, _WAITING) for f in state.fighters.values()):
            return
        if state.round and (ending := at_round_end(game, state)):
            yield ending
            return
        yield from _start_round(game, state, seed)
        if ending := decided(game, state):
            yield ending
            return
