"""The game master's menu, and the dialogs that open from it."""
