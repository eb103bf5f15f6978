"""The places in a log that a replay can jump to, and the story of each step."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

from fistful.sim.model.events import FightBegan, RoundStarted, TurnStarted
from fistful.sim.model.timeline import Step
from fistful.sim.rules.game import Game
from fistful.sim.story import Ink, Line, line, tell_step


def neighbour(marks: Sequence[int], step: int, way: int) -> int | None:
    """Of some step numbers in order, the nearest after `step` (way 1) or before it (way -1)."""
    index = bisect_right(marks, step) if way > 0 else bisect_left(marks, step) - 1
    return marks[index] if 0 <= index < len(marks) else None


class StepIndex:
    """A long log takes seconds to tell, so it is read a stretch at a time, between frames."""

    def __init__(self, steps: Sequence[Step], game: Game) -> None:
        self._game = game
        self.steps = steps
        self.turns: list[int] = []
        self.rounds: list[int] = []
        self.moments: list[int] = []
        self._named: dict[str, list[int]] = defaultdict(list)
        self._headed: list[int] = []
        self._words: list[str] = []
        for step in steps:
            kinds = set(map(type, step.events))
            if TurnStarted in kinds:
                self.turns.append(step.number)
            if RoundStarted in kinds or FightBegan in kinds:
                self.rounds.append(step.number)

    @property
    def is_read(self) -> bool:
        return len(self._words) == len(self.steps)

    def read(self, count: int | None = None) -> None:
        """Note the moments, names and words of this many more steps, or of all that are left."""
        done = len(self._words)
        for step in self.steps[done : None if count is None else done + count]:
            lines = tell_step(step, self._game)
            self._words.append("\n".join([told.text for told in lines]).casefold())
            for name in {name for told in lines for name in told.names}:
                self._named[name].append(step.number)
            if any(told.moment for told in lines):
                self.moments.append(step.number)
            if any(not told.depth for told in lines):
                self._headed.append(step.number)

    def moment(self, step: int, way: int) -> int | None:
        while not self.is_read and (len(self._words) <= step or (way > 0 and self.moments[-1:] <= [step])):
            self.read(1000)
        return neighbour(self.moments, step, way)

    def about(self, fighter: str | None) -> Sequence[int]:
        """The steps that are told when the story follows one fighter. Rounds and endings always are."""
        if fighter is None:
            return range(len(self.steps))
        self.read()
        return sorted({*self._named[fighter], *self._headed})

    def found(self, words: str, fighter: str | None) -> list[int]:
        """The steps whose story, as it is filtered, holds these words in any letter case."""
        self.read()
        words = words.casefold()
        steps = [number for number in self.about(fighter) if words in self._words[number]]
        if fighter is None:
            return steps
        return [n for n in steps if any(words in told.text.casefold() for told in self.lines(n, fighter))]

    def lines(self, number: int, fighter: str | None) -> list[Line]:
        """A step's story. Whose turn comes next is added, so that ending a turn is a step one can see."""
        step = self.steps[number]
        lines = tell_step(step, self._game)
        if fighter is not None:
            named = any(fighter in told.names for told in lines)
            return [told for told in lines if named or not told.depth]
        turns = (event.who for event in step.events if isinstance(event, TurnStarted))
        return lines + [line((f"{who}'s turn", Ink.FAINT)) for who in turns]
