"""Bots. They read the state, which holds no seed, and ask the rules what an action is worth."""
