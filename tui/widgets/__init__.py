"""Widgets that several screens share. Each draws a `State`, whichever game it belongs to."""
