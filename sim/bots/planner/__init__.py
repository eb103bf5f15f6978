"""The `planner` tactic, which plans a whole turn and knows no trait, action or game by name.

`worth` says what each fighter is worth, `places` what each cell is worth to end in, and `trials` what a
command comes to under the real rules. `turn` puts them together, and `replies` answers attacks.
"""
