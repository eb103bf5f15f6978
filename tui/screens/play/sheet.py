"""The sheet that a large window keeps beside the story."""

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from fistful.sim.model.state import State
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import sheet_of
from fistful.tui.widgets.text import strip_of


class SheetView(Widget):
    """It follows the cursor, so it keeps what it has drawn, and never asks for a new layout."""

    def __init__(self) -> None:
        super().__init__()
        self._state: State | None = None
        self._who = ""
        self._drawn: dict[tuple[str, int], list[Strip]] = {}

    def show(self, state: State) -> None:
        self._state, self._drawn = state, {}
        self.refresh()

    def select(self, name: str) -> None:
        if name != self._who:
            self._who = name
            self.refresh()

    def _strips(self) -> list[Strip]:
        state, console, key = self._state, self.app.console, (self._who, self.size.width)
        if state is None or self._who not in state.fighters:
            return []
        if key not in self._drawn:
            sheet = sheet_of(state, state.fighters[self._who], palette_of(self.app), brief=True)
            self._drawn[key] = Strip.from_lines(
                console.render_lines(sheet, console.options.update_width(key[1]))
            )
        return self._drawn[key]

    def render_line(self, y: int) -> Strip:
        strips = self._strips()
        if y == self.size.height - 1 < len(strips) - 1:
            strip = strip_of(Text("… i opens the whole sheet", palette_of(self.app).faint), self.app.console)
        else:
            strip = strips[y] if y < len(strips) else Strip([])
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    async def on_click(self) -> None:
        await self.screen.run_action("sheet")
