"""What the planner cares about, in fresh, average fighters. Set by play on `tests/bench/planner.py`."""

from typing import NamedTuple

from fistful.sim.model.sheet import Tactic


class Foresight(NamedTuple):
    """All that tells one tactic from another."""

    foes: int
    """How many of the nearest enemies it weighs."""
    danger: float
    """The harm that they could do next turn, against harm done now."""
    patience: int
    """The rounds for which it waits to strike first, once the sides could have met."""


FORESIGHT = {
    Tactic.PLANNER: Foresight(6, 1.6, 2),
    Tactic.HOLD: Foresight(6, 1.6, 0),
    Tactic.EXPERT: Foresight(4, 0.5, 1),
    Tactic.SMART: Foresight(3, 0.05, 0),
}
ALLIES = 4
"""How many of the nearest allies it weighs."""

# A fighter
PLAIN = 0.1
"""The share of its worth that does not depend on how hard it hits."""
LIFE = 0.75
"""The power to which its worth follows its HP. Below 1, the last HP count most."""
GUARD = 0.3
"""The same for how hard it is to hurt, against when it is fresh."""
STANDING = 0.04
"""What it is worth to be on one's feet at all."""
STAKE = 3.0
"""What is added for a fighter on whom an objective hangs."""
NEWCOMER = 0.6
"""A fighter who is summoned, if it has as many HP as the summoner."""
LATER_TURNS = (0.8, 0.5, 0.3)
"""What a change in how it fights counts for in each of its next turns."""
LATER_HP = (0.85, 0.65, 0.45)
"""The same for HP that it will lose or regain by itself."""
IDLE = 0.12
"""How much of such a change counts while no enemy is near."""

# What is spent
POINT = 0.035
"""A point of MP, as a share of what is left to fight for."""
FEW_POINTS = 4
"""With more MP than this, each is worth less."""
POINT_LATER = 0.025
"""What it is worth to each later fight of a run."""
BOOST = 0.08
"""What each point in hand adds to the harm of a turn."""
ALL_IN = 0.25
"""How much an attack counts that can do harm only with all the dice that it could buy."""
LAST_USE = 0.12
"""The last use of an action, as a share of what is left to fight for."""
COOLDOWN = 0.01
"""The same for each round that an action must then wait."""
TOKEN = 0.005
"""Spending any other number."""
LASTING_TOKEN = 0.03
"""Spending one in the middle of an attack, if it does not come back in this fight."""
EFFORT = 0.001
"""Each action that is taken for no gain."""

PINNED = 0.4
"""Holding someone who would run."""
HOLD = 1.5
"""The turns that a hold is supposed to last."""

# A place
OVERKILL = 0.1
"""Harm past all that it has to lose still counts this much, since it makes the loss surer."""
SHELTER = 1.2
"""What the harm that an action averts counts for, against the harm that it does."""
SHOVED = 0.3
"""The chance that it supposes of being pushed into a chasm that it stands by."""
OPENING = 0.12
"""The harm that it could do next turn."""
STAYING = 0.7
"""Ground or an aura that it ends a turn in, against a condition that does the same for good."""
TOGETHER = 0.012
"""Each ally beside it. One that is a cell farther off counts half."""
PULL = 0.004
"""Each cell between it and a fight."""
CLOSER = 0.0004
"""Each cell nearer than it needs to be."""
RACE = 0.15
"""Each cell between it and an objective."""
IN_SIGHT = 3.0
"""Being within one turn's run of an objective."""
INERTIA = 0.002
"""Staying where it is, so that it does not shuffle for next to nothing."""
SETTLED = 0.01
"""Staying where it has just moved to."""
URGENCY, QUICKENING = 0.08, 4
"""What getting to grips is worth in its first overdue round, and for how many rounds its growth quickens."""
NERVE = 0.88
"""What each such round multiplies its caution by, in a turn in which it has not attacked."""
LEAD = 2
"""How many rounds longer the side that acts first waits."""
LULL = 3
"""How many such rounds a round with no wound counts for, once the fight is joined."""
LONG_FIGHT = 15
"""After this round a wound no longer shows that the fight is getting on."""
UNDER_FIRE = 6
"""How many rounds being shot at counts for."""
SHOT_AT = 0.6
"""It does not wait if the enemy does more than this share of the shooting."""
OUTSHOT, CHARGE = 0.85, 3
"""Above this share it charges, as if it were this many rounds overdue."""
CROWD = 1.4
"""What an area is supposed to catch."""

PLACES = 9
"""Scores are rounded to this, so that the last bits of a float sum never decide between equals."""
