"""Rounds, turn order and arrivals, and the moments of a turn."""

from collections.abc import Collection
from itertools import filterfalse

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.mechanics.game_file import Refill
from fistful.sim.model.commands import EndTurn
from fistful.sim.model.effect_events import PlaceReached
from fistful.sim.model.events import Arrived, BonusEnded, Refreshed, RoundStarted, TurnEnded, TurnStarted
from fistful.sim.model.state import UP, Fighter, Status
from fistful.sim.rules import endings, initiative, legality, moments, movement, placement, tracks, verbs
from fistful.sim.rules.conditions import place_comes, turn_ends
from fistful.sim.rules.game import Game
from fistful.sim.rules.play import Play
from fistful.sim.rules.scope import scope_of

_WAITING, _DEAD = Status.WAITING, Status.DEAD
_TURN, _ROUND, _EXPIRES = Refill.TURN, Refill.ROUND, Moment.EXPIRES
_TURN_NUMBERS = {"ap": "ap", "speed": "movement"}


def decide_end_turn(play: Play, command: EndTurn) -> None:
    play.emit(TurnEnded(legality.on_turn(play.state, command.who).name, command.passed))


def _refreshed(game: Game, fighters: Collection[Fighter], when: Refill) -> Refreshed:
    """What comes back as a round starts, or as a turn does."""
    ap: dict[str, int] = {}
    resources: list[tuple[str, str, int]] = []
    for name in game.refills[when]:
        if name == "ap":
            ap = {f.name: max(0, f.derived.ap - f.ap_owed) if f.ap_owed else f.derived.ap for f in fighters}
        else:
            resources += ((f.name, name, f.derived.sizes.get(name, f.derived.mp)) for f in fighters)
    return Refreshed(ap, tuple(resources))


def _begin_turn(play: Play, fighter: Fighter) -> None:
    game = play.state.game
    play.emit(TurnStarted(fighter.name, fighter.sheet.speed))
    if game.refills[_TURN]:
        play.emit(_refreshed(game, (fighter,), Refill.TURN))


def start_round(play: Play, order: tuple[str, ...] = (), fight_start: bool = True) -> None:
    """`order` stands in for initiative. Without `fight_start`, the caller runs that moment itself."""
    state, dice = play.state, play.dice
    number, order = state.round + 1, play.pick(play.orders) if play.orders else order
    for bonus in state.bonuses:
        if bonus.until is not None and bonus.until < number:
            play.emit(BonusEnded(bonus))
    dice.turn_to(state.stage, number)
    order, rolls = (order, []) if order else initiative.coming_order(play, number)
    surprised = tuple(name for name in order if state.is_surprised(state.fighters[name], number))
    play.emit(RoundStarted(number, order, surprised), *rolls)
    fresh = set(order if number == 1 else ())
    for fighter in state.fighters.values():
        if fighter.status is _WAITING and fighter.sheet.arrives <= number:
            taken = {*movement.crowded(state, fighter), *(enemy.cell for enemy in state.enemies(fighter))}
            if fighter.sheet.at and (cell := placement.nearest_free(state.board, fighter.sheet.at, taken)):
                play.emit(Arrived(fighter.name, cell, tracks.standing_status(state, fighter)))
                fresh.add(fighter.name)
    if state.game.refills[_ROUND]:
        play.emit(_refreshed(state.game, state.fighters.values(), _ROUND))
    if fresh and fight_start and state.mechanics.moments:
        for name in filter(fresh.__contains__, order):
            moments.fire(play, state.fighters[name], Moment.FIGHT_START)


def _ends(play: Play) -> bool:
    if ending := endings.decided(play.state):
        play.emit(ending)
    return ending is not None


def _expiry_ends(play: Play) -> bool:
    """Whether something that ran out of time has ended the fight."""
    return _EXPIRES in play.state.mechanics.moments and _ends(play)


def _ended_by(play: Play, fighter: Fighter, moment: Moment) -> bool:
    """Run a moment of a fighter's turn. Says whether that ends the fight."""
    before = len(play.events)
    moments.fire(play, fighter, moment)
    return len(play.events) > before and _ends(play)


def _open_place(play: Play, fighter: Fighter) -> bool:
    """A fighter's place in the order comes. Says whether its turn has begun, or the fight ended."""
    state, name = play.state, fighter.name
    play.emit(PlaceReached(name))
    if state.mechanics.conditions or state.patches:
        place_comes(play, name)
        if _expiry_ends(play):
            return True
    has_turn = name in state.queue
    if has_turn and fighter.status is UP:
        _begin_turn(play, fighter)
    if fighter.at is None or fighter.status is _DEAD:
        return False
    if state.mechanics.moments and _ended_by(play, fighter, Moment.TURN_START):
        return True
    if not (has_turn and fighter.status is UP):
        if state.active:
            play.emit(TurnEnded(name, False))
        return False
    if state.active is None:
        _begin_turn(play, fighter)
    if not state.mechanics.modified.isdisjoint(_TURN_NUMBERS):
        _modify_turn(play, fighter)
    return True


def _modify_turn(play: Play, fighter: Fighter) -> None:
    scope = scope_of(play.state, fighter)
    for what, terms in [(what, scope.turn_terms(name)) for name, what in _TURN_NUMBERS.items()]:
        for term in sorted(terms, key=lambda term: term.value < 0):  # losses last, as nothing goes below 0
            verbs.gain(play, fighter, what, term.value, term.name)


def _close_place(play: Play, fighter: Fighter) -> bool:
    """Says whether that ends the fight."""
    if play.state.mechanics.moments and fighter.at and _ended_by(play, fighter, Moment.TURN_END):
        return True
    if play.state.mechanics.conditions:
        turn_ends(play, fighter.name)
        if _expiry_ends(play):
            return True
    play.emit(PlaceReached(None))
    return False


def next_in_round(play: Play) -> bool:
    """Go on to the round's next turn. Says whether one has begun, or else the fight has ended."""
    state = play.state
    while True:
        if state.place is not None and _close_place(play, state.fighters[state.place]):
            return True
        coming = state.order[len(state.passed) :]
        if state.passed + coming != state.order:  # it was changed in the middle of the round
            coming = tuple(filterfalse(set(state.passed).__contains__, state.order))
        if not coming:
            return False
        if _open_place(play, state.fighters[coming[0]]):
            return True


def next_turn(play: Play) -> None:
    """Start the next standing fighter's turn, through as many new rounds as it takes, or end the fight."""
    state = play.state
    while not next_in_round(play):
        if not state.contested and all(f.status not in (UP, _WAITING) for f in state.fighters.values()):
            return
        if state.round and (state.mechanics.conditions or state.patches):
            place_comes(play, None)
            if _expiry_ends(play):
                return
        if state.round and (ending := endings.at_round_end(state)):
            play.emit(ending)
            return
        start_round(play)
        if _ends(play):
            return
