"""The planner's answer to an attack."""

from attrs import evolve

from fistful.sim.bots.planner.imagined import WAYS, futures
from fistful.sim.bots.planner.outlook import Outlook
from fistful.sim.bots.planner.worth import Definitions, Worth
from fistful.sim.engine.loop import refusal
from fistful.sim.mechanics.active_traits import active_traits
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.commands import Command
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.model.views import Entry
from fistful.sim.rules.playbook import PLACES
from fistful.sim.rules.registry import game_of

_REACTIONS = frozenset((Moment.WAS_HIT, Moment.WAS_MISSED))


def reply(book: Definitions, state: State, me: Fighter) -> Command:
    """The answer that saves most for what it costs."""
    if me.status is not UP:
        return book.reply(state, me, False)
    if state.underway or not _REACTIONS.isdisjoint(active_traits(state, me).on):
        return _by_trial(Worth(book, state, me))
    answers = book.answers(state, me)
    if len(answers) < 2:
        return answers[0].command if answers else book.reply(state, me, False)
    worth = Worth(book, state, me)
    action = _action(worth) if any(answer.actions for answer in answers) else 0.0
    costs = [
        round(worth.loss(me, each.odds) + worth.point * each.points + action * each.actions, PLACES)
        for each in answers
    ]
    return answers[costs.index(min(costs))].command


def _action(worth: Worth) -> float:
    """What an action is worth to it in this round."""
    me, state = worth.me, worth.state
    if me.name not in (state.active, *state.queue):
        return 0.0
    return max((worth.turn_harm(me, foe) for foe in worth.foes), default=0.0) / (
        worth.book.full_actions(me) or 1
    )


def _by_trial(worth: Worth) -> Command:
    """Where more than damage may come of it: each answer, and then the best with more dice."""
    state, me, book = worth.state.copy(), worth.me, worth.book
    if state.underway:
        state.underway = evolve(state.underway, targets=(me.name,), answers=())
    outlook, action = Outlook(worth, state), _action(worth)

    def value(command: Command) -> float:
        ways = futures(state, command, WAYS // 2)
        spent = book.actions(me) - book.actions(ways[0].state.fighters[me.name])
        return round(
            sum(way.chance * outlook.change(way.state).gain for way in ways) - action * spent, PLACES
        )

    legal = [form for form in game_of(state).display.replies(state) if refusal(state, form.command) is None]
    values = {form.command: value(form.command) for form in legal}
    best = max(legal, key=lambda form: values[form.command], default=None)
    if best is None:
        return book.reply(worth.state, me, False)
    for field in (each for each in best.inputs if each.entry is Entry.NUMBER):
        most = min(field.high, book.points(me), 4)
        for command in (best.fill({field.field: dice}) for dice in (most // 2, most)):
            if command not in values:
                values[command] = value(command)
    return max(values, key=values.__getitem__)
