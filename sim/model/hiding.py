"""Who is hidden from the players. No state holds it, so no rule and no bot can depend on it."""

from collections.abc import Iterable

from fistful.sim.model.attack_events import Attacked, Struck, TrackSet
from fistful.sim.model.effect_events import Amended, Hurt
from fistful.sim.model.events import Concealed, Event, FightBegan, FighterAdded, Revealed
from fistful.sim.model.sheet import Mode
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.timeline import LogStep, Timeline


def hidden_at_first(fighters: Iterable[Fighter]) -> frozenset[str]:
    return frozenset(fighter.name for fighter in fighters if fighter.sheet.hidden)


def hidden_after(hidden: frozenset[str], event: Event, state: State) -> frozenset[str]:
    """Who is hidden once `event` has happened. `state` is the one before it."""
    if isinstance(event, Concealed):
        return hidden | {event.who}
    if isinstance(event, FightBegan):
        return hidden_at_first(event.fighters)
    if isinstance(event, FighterAdded):
        return hidden - {event.fighter.name} | hidden_at_first([event.fighter])
    if isinstance(event, Amended):
        name, hides = event.fighter.name, event.fighter.sheet.hidden
        if hides != state.fighters[name].sheet.hidden:
            return hidden | {name} if hides else hidden - {name}
    return hidden.difference(_given_away(event, state)) if hidden else hidden


def _given_away(event: Event, state: State) -> tuple[str, ...]:
    if isinstance(event, TrackSet):
        before = state.fighters[event.who]
        return (event.who,) * (event.hp - event.hp_left > before.hp - before.hp_left)
    if isinstance(event, Revealed):
        return (event.who,)
    return attacker_in(event), wounded_in(event)


def wounded_in(event: Event) -> str:
    """Whom the event deals damage to. For any other event this is empty."""
    if isinstance(event, Struck | Hurt) and event.damage:
        return event.target if isinstance(event, Struck) else event.who
    return ""


def attacker_in(event: Event) -> str:
    """Whose attack the event begins or settles. This is empty for an opposed roll, or any other event."""
    if isinstance(event, Attacked) and event.mode is not Mode.CONTEST:
        return event.attacker
    return event.who if isinstance(event, Struck) else ""


class Lookout:
    """Follows a fight as it is played. It reads each step once, and starts again after an undo."""

    def __init__(self) -> None:
        self._seen: tuple[LogStep, State, frozenset[str]] | None = None

    def hidden(self, timeline: Timeline) -> frozenset[str]:
        """Who is hidden after the last step."""
        steps, seen = timeline.steps, self._seen
        if seen and seen[0].number < len(steps) and steps[seen[0].number] is seen[0]:
            last, state, hidden = seen
            steps = steps[last.number + 1 :]
        else:
            state = timeline.opening.copy()
            hidden = hidden_at_first(state.fighters.values())
        for step in steps:
            for event in step.events:
                hidden = hidden_after(hidden, event, state)
                event.apply(state)
        self._seen = timeline.steps[-1], state, hidden
        return hidden.intersection(state.fighters)
