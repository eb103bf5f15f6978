"""The replay screen. It draws what a log has stored, and calls no rule."""

from fistful.tui.screens.replay.screen import ReplayScreen

__all__ = ["ReplayScreen"]
