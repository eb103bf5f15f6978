"""What the planner cares about, in fresh, average fighters. Set by play on `tests/bench/planner.py`."""

FOES = 6
ALLIES = 4
"""How many of the nearest of each it weighs."""

PLAIN = 0.4
"""The share of a fighter's worth that does not depend on how hard it hits."""
STANDING = 0.04
"""What it is worth to be on one's feet at all."""
STAKE = 3.0
"""What is added for a fighter on whom an objective hangs."""
NEWCOMER = 0.6
"""A fighter who is summoned, if it has as many HP as the planner."""

DANGER = 1.3
"""The harm that enemies could do next turn, against harm done now."""
OVERKILL = 0.2
"""Harm past all that it has to lose still counts this much, since it makes the loss surer."""
INSTEAD = 0.35
"""How much of that is no loss, if they would otherwise do as much to an ally."""
OPENING = 0.12
"""The harm that it could do next turn."""
LOOMING = 0.05
"""The harm that a shorter-armed enemy could do the turn after."""
PULL = 0.004
"""Each cell between it and a fight."""
CLOSER = 0.0004
"""Each cell nearer than it needs to be."""
RACE = 0.15
"""Each cell between it and an objective."""
SETTLED = 0.002
"""Staying where it has just moved to."""
IN_SIGHT = 3.0
"""Being within one turn's run of it."""
EFFORT = 0.001
"""Each action spent on running."""

PATIENCE = 3
"""The rounds for which it waits to strike first, if the sides could have met by then."""
OUTSHOT = 1.5
"""It does not wait while enemies shoot this many times as hard as its own side."""
URGENCY = 0.3
"""What getting to grips gains in worth with each round after that."""

CROWD = 1.4
"""What an area is supposed to catch, where there is more than one enemy."""
POINT = 0.025
"""A point that could buy a die, as a share of what is left to fight for."""
POINT_LATER = 0.025
"""What such a point is worth to the later fights of a run."""
POINT_IN_SPELLS = 1.0
"""How much of what it would add to a stronger attack a point is kept for."""
BOOST = 0.08
"""What each such point in hand adds to the harm of a turn."""

LATER_TURNS = (0.7, 0.45, 0.25)
"""What a change in how someone fights counts for in each of its next turns."""
LATER_HP = (0.85, 0.65, 0.45)
"""The same for HP that it will lose or regain by itself."""
IDLE = 0.12
"""How much of that counts in a turn when it could not yet be in the fight."""
LAST_USE = 0.12
"""Keeping the last use of an action, as a share of what is left to fight for."""
COOLDOWN = 0.01
"""The same for each round that an action must then wait."""
TOKEN = 0.005
"""Keeping what it has of a designer's own number."""
AGAIN = 0.7
"""Doing the same again with its next action."""
STAYING = 0.6
"""The ground that it ends a turn on, against a condition that does the same for good."""
COVER = 0.3
"""Ground that would stop every blow."""
