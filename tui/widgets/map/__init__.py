"""The map: `tiling` places cells, `tiles` and `drawing` paint them, and `canvas` and `view` show them."""
