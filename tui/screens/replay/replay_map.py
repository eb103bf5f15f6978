"""The map of a replay."""

from fistful.sim.grid import Cell
from fistful.sim.log.view.records import Walked
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.effect_events import Shifted
from fistful.sim.model.events import Moved
from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step
from fistful.tui.widgets.map import MapView, Overlay
from fistful.tui.widgets.roster import Roster


class ReplayMap(MapView):
    """It shows the path just walked and follows the action. The arrow keys belong to the timeline."""

    def __init__(self) -> None:
        super().__init__()
        self.can_focus = False
        self._action: Cell | None = None

    def show_step(self, step: Step, state: State) -> None:
        moves = [event for event in step.events if isinstance(event, Moved | Walked | Shifted)]
        self.show(state, Overlay(path={cell for move in moves for cell in move.path}))
        self.cursor = None
        struck = (event.target for event in step.events if isinstance(event, Struck))
        names = (*struck, *(move.who for move in moves), state.active)
        cells = (state.fighters[name].at for name in names if name in state.fighters)
        self._action = next(filter(None, cells), self._action)
        self._follow_action()

    def _follow_action(self) -> None:
        if self._action is not None:
            self.follow(self._action)

    def on_resize(self) -> None:
        self.call_after_refresh(self._follow_action)

    def pan(self, across: int, down: int) -> None:
        self.scroll_relative(2 * across * self.tiling.width, 2 * down * self.tiling.height, animate=False)

    def on_leave(self) -> None:
        if self.state is not None and self.cursor is not None:
            self.show(self.state, self.overlay)
            self.cursor = None

    def on_map_view_selected(self, message: MapView.Selected) -> None:
        """A click on a fighter is the same as one on its card."""
        here = [f for f in self.state.fighters.values() if f.at == message.cell] if self.state else []
        if here:
            self.post_message(Roster.Picked(max(here, key=lambda fighter: fighter.hp_left).name))
