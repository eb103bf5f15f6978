"""What the replay and the watch screen share: a logged fight to look at, and not to play."""

from rich.text import Text
from textual.containers import Vertical
from textual.widgets import Static

from fistful.sim.log.view.records import Walked
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.effect_events import Shifted
from fistful.sim.model.events import Moved
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep
from fistful.sim.story import verdict
from fistful.tui.screens.page import Page
from fistful.tui.screens.reading import HelpScreen
from fistful.tui.widgets.keybar import bindings
from fistful.tui.widgets.map.tiles import Legend, Overlay
from fistful.tui.widgets.map.view import MapView
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.text import bold, faint, heading, spread


class ReplayMap(MapView, can_focus=False):
    """It shows the path just walked and follows the action. The arrow keys are left to the screen."""

    state: State

    def show_step(self, step: LogStep, state: State) -> None:
        moves = [event for event in step.events if isinstance(event, Moved | Walked | Shifted)]
        self.show(state, Overlay(path={cell for move in moves for cell in move.path}))
        self.state, self.cursor = state, None
        struck = (event.target for event in step.events if isinstance(event, Struck))
        names = (*struck, *(move.who for move in moves), state.active)
        cells = (state.fighters[name].at for name in names if name in state.fighters)
        if cell := next(filter(None, cells), self._following):
            self.follow(cell)

    def on_leave(self) -> None:
        if self.cursor is not None:
            self.show(self.state, self.overlay)
            self.cursor = None

    def on_map_view_selected(self, message: MapView.Selected) -> None:
        """A click on a fighter is the same as one on its card."""
        if here := [each for each in self.state.fighters.values() if each.at == message.cell]:
            self.post_message(Roster.Picked(max(here, key=lambda fighter: fighter.hp_left).name))


class Viewer(Page):
    BINDINGS = bindings({"z": "zoom", "? F1": "help", "Esc q": "back"})
    BINDINGS += bindings({"Shift+← Shift+→": "pan({}, 0)", "Shift+↑ Shift+↓": "pan(0, {})"})
    state: State

    def __init__(self) -> None:
        super().__init__()
        self.map, self.roster, self._legend = ReplayMap(), Roster(), Legend()
        self.field, self.titlebar = Vertical(self.map, self._legend, id="field"), Static(classes="titlebar")

    def show_step(self, step: LogStep, state: State, selected: str | None) -> None:
        self.state = state
        self.map.show_step(step, state)
        self._legend.show(state.board)
        self.roster.show(state, selected)

    def show_title(self, before: str, after: str, now: str) -> None:
        """`before` and `after` stand round the scenario's name. `now` gives way to the fight's result."""
        left = Text.assemble(faint(before), heading(self.state.scenario.name), faint(f"  {after}"))
        right = bold(verdict(self.state) if self.state.ended else now)
        right.truncate(self.size.width // 2, overflow="ellipsis")
        self.titlebar.update(spread(left, right, self.size.width - 2), layout=False)

    def action_zoom(self) -> None:
        self.map.action_zoom()

    def action_pan(self, across: int, down: int) -> None:
        tiling = self.map.tiling
        self.map.scroll_relative(2 * across * tiling.width, 2 * down * tiling.height, animate=False)

    def action_help(self) -> None:
        HelpScreen(self.KEYS, state=self.state).open()
