"""The screen on which a fight is played."""
