"""The lab: the command line's questions, with charts that fill in as the fights are played."""

from fistful.tui.screens.lab.screen import LabScreen

__all__ = ["LabScreen"]
