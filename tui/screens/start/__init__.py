"""The first screen: scenarios to play, and logs to replay."""

from fistful.tui.screens.start.screen import StartScreen

__all__ = ["StartScreen"]
