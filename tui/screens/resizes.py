"""Making sure that each widget hears of its size."""

from typing import Any
from weakref import WeakKeyDictionary

from textual.events import Resize
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

_told: WeakKeyDictionary[Widget, Size] = WeakKeyDictionary()


def announce_resizes(screen: Screen[Any]) -> None:
    """After each layout of `screen`, send `Resize` to every widget whose size has changed.

    Textual sends none if, after a scroll, anything asks for a widget's place between a change of style and
    the layout. When it does send one, the two merge in the widget's queue.
    """
    laid_out = screen.screen_layout_refresh_signal
    laid_out.unsubscribe(screen.app)
    laid_out.subscribe(screen.app, _announce, immediate=True)


def _announce(screen: Screen[Any]) -> None:
    for widget in screen.walk_children(Widget):
        if (size := widget.outer_size) and size != _told.get(widget):
            _told[widget] = size
            widget.post_message(Resize(size, widget.virtual_size, widget.container_size))
