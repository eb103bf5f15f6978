"""Finding the build that a min-maxer would. `search` is the way in."""
