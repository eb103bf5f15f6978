"""Playtesting a scenario, and saying what is wrong with it. `study` is the way in."""
