"""The loop that turns commands into events, and a fight in progress."""
