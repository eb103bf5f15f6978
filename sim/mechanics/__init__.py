"""What a designer writes: definitions, formulas and modifiers. `rules` puts them into play."""
