"""The map: `tiling` places cells, `tiles` and `drawing` paint them, and `view` shows them."""
