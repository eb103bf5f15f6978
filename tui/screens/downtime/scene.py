"""A scene: the table's loop of describing, declaring, checking and narrating, with nobody to fight."""

from attrs import evolve
from textual.events import Key
from textual.timer import Timer

from fistful.sim.engine.choices import table_forms
from fistful.sim.model.events import Rolled
from fistful.sim.model.timeline import Step
from fistful.sim.model.views import Form
from fistful.tui.screens.downtime.screen import DowntimeScreen
from fistful.tui.session import Session
from fistful.tui.widgets.keybar import Hint, bindings

_MOST_BEATS = 10
"""However many rolls a step has, they are all on the table within this many of the bots' pauses."""


def beats(step: Step) -> list[Step]:
    """The step as it stands after each of its rolls."""
    ends = (index + 1 for index, event in enumerate(step.events[:-1]) if isinstance(event, Rolled))
    return [evolve(step, events=step.events[:end]) for end in ends]


class SceneScreen(DowntimeScreen):
    PLACE = "Scene"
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
        self.party.border_title = "Characters"
        self._told = len(session.fight.steps)
        self._beats: list[Step] = []
        self._beat_timer: Timer | None = None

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
        if self._beat_timer is not None and len(steps) == self._told:
            return  # back in front after the form or the dice prompt that began it
        is_new, self._told = len(steps) == self._told + 1, len(steps)
        self._stop_beats()
        if is_new and self.app.pace and (coming := beats(steps[-1])):
            self._beats = coming
            seconds = self.app.pace * min(1.5, _MOST_BEATS / len(coming))
            self._beat_timer = self.set_interval(seconds, self._beat)
            self._beat()
        else:
            super().show_state()

    def _beat(self) -> None:
        if self._beats:
            self.show_story(self._beats.pop(0))
        else:
            self._finish()

    def _finish(self) -> None:
        self._stop_beats()
        self.changed()

    def _stop_beats(self) -> None:
        if self._beat_timer is not None:
            self._beat_timer.stop()
        self._beats, self._beat_timer = [], None

    def advance(self) -> None:
        if self._beat_timer is None:
            super().advance()

    def on_key(self, event: Key) -> None:
        if self._beat_timer is not None:
            self._finish()

    def action_skip(self) -> None:
        self.session.paused = False
        while self.session.scripted and self.is_active:
            self._stop_beats()
            self.advance()
        self._finish()

    def action_map(self) -> None:
        self.app.open_play(self.session, on_map=True)
