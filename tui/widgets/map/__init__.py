"""The map: `tiles` paints cells, `drawing` places them, and `view` shows them."""
