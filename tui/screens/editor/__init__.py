"""The scenario editor. The text is the truth: the map is drawn from it, and painting edits it."""

from fistful.tui.screens.editor.screen import EditorScreen

__all__ = ["EditorScreen"]
