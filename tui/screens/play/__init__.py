"""The screen on which a fight is played."""

from fistful.tui.screens.play.screen import PlayScreen

__all__ = ["PlayScreen"]
