"""What a skill test must reach: a TN, and for an extended test the time each roll takes."""

import re

from attrs import frozen

from fistful.sim.util import limits
from fistful.sim.util.durations import parse_duration
from fistful.sim.util.errors import IllegalAction


@frozen
class Goal:
    tn: int
    interval: int | None = None
    """Seconds for each roll. None for a simple test."""


def parse_goal(text: str) -> Goal:
    """Read `3`, `20/5 minutes`, `20 / 1 hour` or `8/round`."""
    tn, extended, interval = text.partition("/")
    if not re.fullmatch(r"\s*\+?[0-9]{1,9}\s*", tn):
        raise IllegalAction(f"'{text}' is not a TN; write a number such as 3, or TN/time: '20/5 minutes'")
    if int(tn) > limits.NUMBER:
        raise IllegalAction(f"a TN of {int(tn)} is past the limit of {limits.NUMBER}")
    return Goal(int(tn), parse_duration(interval) if extended else None)
