"""The playtest lab: exact duels, batches of fights, and the questions that they answer."""
