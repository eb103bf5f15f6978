"""The `planner` tactic, which plans a whole turn and knows no trait, action or game by name.

`turn` picks the best of the `deeds` that its `legs` allow, and the best of the `places` to end in. `replies`
answers attacks. Both go by `worth`, which values fighters, and `aims`, which reads the objectives.

With mechanics, `options` guesses where to try an action, `trials` runs it under the real rules, and `outlook`
values the result. Conditions and `ground` count for what they do in `sparring`, which is played in a `ring`.
"""
