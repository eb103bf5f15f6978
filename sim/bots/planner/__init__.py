"""The planner, which plays every tactic but `simple`. It knows no game, trait or action by name.

`turn` takes the best of the `candidates` that its `reachable_cells` allow, and the best of the `positions` to
end in. `answers` makes the choices in the middle of an attack. Both start from a `situation`.

All of them go by the `evaluation` of `profiles`, which comes from the real rules in a `trial_duel`. That
depends on no map or moment, so it is kept from fight to fight.
"""
