"""A scene: the table's loop of describing, declaring, checking and narrating, with nobody to fight."""

from asyncio import TimerHandle

from attrs import evolve
from textual.events import Key

from fistful.sim.engine.choices import table_forms
from fistful.sim.model.events import Rolled
from fistful.sim.model.timeline import Step
from fistful.sim.model.views import Form
from fistful.sim.rules.game import Game
from fistful.sim.story import tell_step
from fistful.tui.screens.downtime.screen import DowntimeScreen
from fistful.tui.session import Session
from fistful.tui.widgets.keybar import Hint, bindings

_MOST_BEATS = 10
"""However many rolls a step has, they are all on the table within this many of the bots' pauses."""


def _beats(step: Step, game: Game) -> list[int]:
    """After each of a step's rolls, how many lines of its story are still to come."""
    ends = (index + 1 for index, event in enumerate(step.events[:-1]) if isinstance(event, Rolled))
    lines = len(tell_step(step, game))
    return [lines - len(tell_step(evolve(step, events=step.events[:end]), game)) for end in ends]


class SceneScreen(DowntimeScreen):
    PLACE, PEOPLE = "Scene", "Characters"
    INTRO = (
        "The GM describes, a player declares, the GM may call for a check, and then narrates what comes of "
        "it. Take them in any order: each is a step in the log, which can be undone and replayed."
    )
    OWN_KEYS = (
        Hint("Space", "Skip to the end of a roll, or of the scenario's script"),
        Hint("v", "Play on the map, turn by turn", "map"),
        Hint("o", "Go on, if the scenario names what follows", "go_on"),
        Hint("q", "Leave. The scene stays in its log", "app.leave"),
    )
    BINDINGS = bindings(OWN_KEYS)
    WAY_OUT = Hint("q", "Leave", "app.leave")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._told = len(session.fight.steps)
        self._beats: list[int] = []
        self._beat_seconds = 0.0

    def forms(self) -> list[Form]:
        *before, narrate = table_forms(self.subject)
        return [*before, *super().forms(), narrate]

    def hints(self) -> list[Hint]:
        onward = [Hint("o", "Go on", "go_on")] if self.state.can_go_on else []
        return [Hint("↑↓", "Who"), Hint("i", "Sheet", "sheet"), Hint("v", "Map", "map"), *onward]

    def has_moved_on(self) -> bool:
        return super().has_moved_on() or self.state.contested

    def show_state(self) -> None:
        """A new step's rolls come one at a time, and the rest of the screen waits for the last."""
        steps = self.session.fight.steps
        if len(steps) != self._told:
            is_new, self._told = len(steps) == self._told + 1, len(steps)
            self._beats = _beats(steps[-1], self.session.game) if is_new and self.app.pace else []
            self._beat_seconds = self.app.pace * min(1.5, _MOST_BEATS / max(1, len(self._beats)))
        if self._beats:
            self.story.show(self.session.fight.timeline, self.state, held_back=self._beats[0])
        else:
            super().show_state()

    def schedule(self) -> TimerHandle | None:
        return self.after(self._beat_seconds, self._beat) if self._beats else super().schedule()

    def _beat(self, beats: int = 1) -> None:
        del self._beats[:beats]
        self.changed()

    def on_key(self, event: Key) -> None:
        if self._beats:
            self._beat(len(self._beats))

    def action_skip(self) -> None:
        super().action_skip()
        self._beat(len(self._beats))

    def action_map(self) -> None:
        self.app.open_play(self.session, on_map=True)
