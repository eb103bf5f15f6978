"""The rules that every game shares, and the seams that a game fills."""
