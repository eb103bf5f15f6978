"""The planner's answer to an attack."""

from fistful.sim.bots.planner.worth import Book, Worth
from fistful.sim.model.commands import Command
from fistful.sim.model.state import UP, AnyState, BaseFighter
from fistful.sim.rules.playbook import PLACES, Effort


def reply(book: Book, state: AnyState, me: BaseFighter) -> Command:
    """The answer that saves most for what it costs."""
    answers = book.answers(state, me) if me.status is UP else ()
    if len(answers) < 2:
        return answers[0].command if answers else book.reply(state, me, False)
    worth = Worth(book, state, me)
    action = 0.0
    if me.name in (state.active, *state.queue) and any(answer.actions for answer in answers):
        action = max((worth.turn_harm(me, foe) for foe in worth.foes), default=0.0) / (
            book.full_actions(me) or 1
        )

    def cost(answer: Effort) -> float:
        return round(
            worth.loss(me, answer.odds) + worth.point * answer.points + action * answer.actions, PLACES
        )

    return min(answers, key=cost).command
