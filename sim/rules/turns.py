"""Rounds, turn order and arrivals, and the moments of a turn."""

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.commands import EndTurn
from fistful.sim.model.dice import Dice
from fistful.sim.model.effect_events import PlaceReached
from fistful.sim.model.events import Arrived, BonusEnded, Event, RoundStarted, TurnEnded, TurnStarted
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules.conditions import place_comes, turn_ends
from fistful.sim.rules.endings import at_round_end, decided
from fistful.sim.rules.game import Game
from fistful.sim.rules.legality import on_turn
from fistful.sim.rules.moments import fire
from fistful.sim.rules.movement import crowded
from fistful.sim.rules.placement import nearest_free
from fistful.sim.rules.play import Play
from fistful.sim.rules.scope import turn_terms
from fistful.sim.rules.verbs import gain
from fistful.sim.util.memo import quick, reused

_WAITING, _DEAD = Status.WAITING, Status.DEAD
_TURN_NUMBERS = (("ap", "ap"), ("speed", "movement"))
_place_reached = reused(PlaceReached)
_round_started, _turn_started, _turn_ended = quick(RoundStarted), reused(TurnStarted), reused(TurnEnded)


def decide_end_turn(state: State, command: EndTurn, dice: Dice) -> list[Event]:
    return [_turn_ended(on_turn(state, command.who).name, command.passed)]


def turn_order(game: Game, state: State, scores: dict[str, int] | None, dice: Dice) -> tuple[str, ...]:
    ranks = {name: game.precedence(fighter) for name, fighter in state.fighters.items()}
    if scores is not None:
        ranks = {name: (scores.get(name, -1), *rank[1:]) for name, rank in ranks.items()}
    if len(set(ranks.values())) < len(ranks):
        ranks = {name: (*rank, *dice.roll_off(name)) for name, rank in ranks.items()}
    return tuple(sorted(ranks, key=ranks.__getitem__, reverse=True))


def start_round(game: Game, play: Play, order: tuple[str, ...] = ()) -> None:
    """`order` stands in for initiative."""
    state, dice = play.state, play.dice
    number, order = state.round + 1, dice.pick(play.orders) if play.orders else order
    for bonus in state.bonuses:
        if bonus.until is not None and bonus.until < number:
            play.emit(BonusEnded(bonus))
    dice.turn_to(state.stage, number)
    rolls, scores = (None if order else game.roll_initiative(state, number, dice)) or ((), None)
    order = order or state.order
    if scores is not None or not order:
        order = turn_order(game, state, scores, dice)
    surprised = tuple(name for name in order if state.fighters[name].sheet.surprised) if number == 1 else ()
    play.emit(_round_started(number, order, surprised), *rolls)
    fresh = set(order if number == 1 else ())
    for fighter in state.fighters.values():
        if fighter.status is _WAITING and fighter.sheet.arrives <= number:
            taken = {*crowded(state, fighter), *(enemy.at for enemy in state.enemies(fighter))}
            if cell := nearest_free(state.board, fighter.sheet.at, taken):
                play.emit(Arrived(fighter.name, cell, UP if fighter.hp_left else game.fallen(fighter)))
                fresh.add(fighter.name)
    play.emit(*game.refresh(state))
    if fresh and state.mechanics is not None:
        for name in filter(fresh.__contains__, order):
            fire(play, state.fighters[name], Moment.FIGHT_START)


def _ends(game: Game, play: Play) -> bool:
    if ending := decided(game, play.state):
        play.emit(ending)
    return ending is not None


def _open_place(game: Game, play: Play, fighter: Fighter) -> bool:
    """A fighter's place in the order comes. Says whether its turn has begun, or the fight ended."""
    state, name = play.state, fighter.name
    play.emit(_place_reached(name))
    place_comes(play, name)
    has_turn = name in state.queue
    if has_turn and fighter.status is UP:
        play.emit(_turn_started(name, fighter.sheet.speed))
    if fighter.at is None or fighter.status is _DEAD:
        return False
    before = len(play.events)
    fire(play, fighter, Moment.TURN_START)
    if len(play.events) > before and _ends(game, play):
        return True
    if not (has_turn and fighter.status is UP):
        if state.active:
            play.emit(_turn_ended(name, False))
        return False
    if state.active is None:
        play.emit(_turn_started(name, fighter.sheet.speed))
    changes = [(what, turn_terms(state, fighter, modifier)) for modifier, what in _TURN_NUMBERS]
    for what, terms in changes:
        for term in sorted(terms, key=lambda term: term.value < 0):  # losses last, as nothing goes below 0
            gain(play, fighter, what, term.value, term.name)
    return True


def _close_place(game: Game, play: Play, fighter: Fighter) -> bool:
    """Says whether that ends the fight."""
    before = len(play.events)
    if fighter.at is not None:
        fire(play, fighter, Moment.TURN_END)
    if len(play.events) > before and _ends(game, play):
        return True
    turn_ends(play, fighter.name)
    play.emit(_place_reached(None))
    return False


def next_in_round(game: Game, play: Play) -> bool:
    """Go on to the round's next turn. Says whether one has begun, or else the fight has ended."""
    state = play.state
    if state.mechanics is None:
        for name in state.queue:
            fighter = state.fighters[name]
            if fighter.status is UP:
                play.emit(_turn_started(name, fighter.sheet.speed))
                return True
        return False
    while True:
        if state.place is not None and _close_place(game, play, state.fighters[state.place]):
            return True
        coming = next((name for name in state.order if name not in state.passed), None)
        if coming is None:
            return False
        if _open_place(game, play, state.fighters[coming]):
            return True


def next_turn(game: Game, play: Play) -> None:
    """Start the next standing fighter's turn, through as many new rounds as it takes, or end the fight."""
    state = play.state
    while not next_in_round(game, play):
        if not state.contested and all(f.status not in (UP, _WAITING) for f in state.fighters.values()):
            return
        if state.round:
            if state.mechanics is not None:
                place_comes(play, None)
            if ending := at_round_end(game, state):
                play.emit(ending)
                return
        start_round(game, play)
        if _ends(game, play):
            return
