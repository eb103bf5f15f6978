"""Playing on in the imagination. No die that the fight will really roll is looked at."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from fistful.sim.engine.forecasts import Run, making
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Action, Effect
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Call
from fistful.sim.model.events import Source
from fistful.sim.model.faces import Counts
from fistful.sim.model.state import State
from fistful.sim.rules.outcomes import Branch, TooManyWays, outcomes

WAYS, EVENTS, TAIL = 16, 20, 0.005
"""It follows an exchange for this many ways of this many events, or until only this much chance is left."""


class Middling:
    """Dice that come up as they do on average, rounded in favour of whoever acts."""

    def take(self, call: Call) -> tuple[Counts, Source]:
        sixths = call.pool.dice * (7 - call.success_on)
        return Counts((sixths + (0 if call.opposing else 3)) // 6), Source.SCRIPT

    def finish(self) -> None:
        pass


def ways_of(state: State, run: Run, most: int = WAYS) -> list[Branch]:
    """The ways that a piece of play could go, likeliest first. Those that it follows stand for all."""
    try:
        found = outcomes(state, run, most, TAIL, most * EVENTS)
    except TooManyWays as error:
        found = error.branches
    seen = sum(way.chance for way in found)
    return [way._replace(chance=way.chance / seen) for way in found]


def effort(ways: list[Branch]) -> int:
    """What it took to follow them, in events. Budgets go by this and never by the clock."""
    return sum(len(way.events) for way in ways)


def futures(state: State, command: Command, most: int = WAYS) -> list[Branch]:
    """The ways that a legal command could go against the largest defences."""
    return ways_of(state, making(command), most)


def _verbs(effects: Iterable[Effect]) -> Iterator[str]:
    for effect in effects:
        yield effect.verb
        if effect.test:
            yield from _verbs((*effect.test.passed, *effect.test.failed))


@lru_cache(maxsize=256)
def verbs_of(action: Action) -> frozenset[str]:
    """The kinds of thing that it might do. They say where to try it, and never what it is worth."""
    return frozenset(_verbs((*action.hit, *action.miss, *action.effects)))


def verbs_in(book: Definitions) -> frozenset[str]:
    """The kinds of thing that any of a designer's definitions might do."""
    found: frozenset[str] | None = book.memo.get(verbs_in)
    if found is None:
        effects = (each for trait in book.by_name.values() for listed in trait.on.values() for each in listed)
        found = book.memo.keep(
            verbs_in, frozenset(_verbs(effects)).union(*map(verbs_of, book.actions.values()))
        )
    return found
