"""The scenario editor. The text is the truth: the map is drawn from it, and painting edits it."""
