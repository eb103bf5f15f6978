"""The map: `tiling` knows where cells are, `tiles` what they look like, and `view` is the widget."""

from tui.widgets.map.tiles import Overlay
from tui.widgets.map.view import MapView

__all__ = ["MapView", "Overlay"]
