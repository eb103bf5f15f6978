"""A read-only window on a fight that is being played."""

from fistful.tui.screens.watch.screen import WatchScreen

__all__ = ["WatchScreen"]
