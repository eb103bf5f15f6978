"""The map: `tiling` places cells, `tiles` and `drawing` paint them, and `canvas` and `view` show them."""

from tui.widgets.map.tiles import Overlay
from tui.widgets.map.view import MapView

__all__ = ["MapView", "Overlay"]
