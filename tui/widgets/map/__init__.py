"""The map: `tiling` places cells, `tiles` and `drawing` paint them, and `canvas` and `view` show them."""

from fistful.tui.widgets.map.tiles import Overlay
from fistful.tui.widgets.map.view import MapView

__all__ = ["MapView", "Overlay"]
