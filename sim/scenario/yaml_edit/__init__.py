"""Changes to a scenario's map and fighters, made in its own text so that nothing else in it moves."""
