"""The replay screen. It draws what a log has stored, and calls no rule."""
