"""Lengths of game time, as people write and read them."""

import re
from fractions import Fraction

from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count

ROUND = 3
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("r", "round", "rounds"), ROUND),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR),
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("w", "week", "weeks"), 7 * DAY),
}
_PART = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?)?\s*([a-z]+)(?:\s*,|\s+and\b)?\s*")


def parse_duration(text: str) -> int:
    """The seconds in `6 hours`, `5min`, `1h 30m` or `round`."""
    rest, total = text.strip().lower(), Fraction(0)
    while (part := _PART.match(rest)) and part[2] in _UNITS:
        total += Fraction(part[1] or 1) * _UNITS[part[2]]
        rest = rest[part.end() :]
    if rest or total < 1:
        raise IllegalAction(f"'{text}' is not a length of time; write it like '6 hours' or '5 minutes'")
    if total > limits.REST_DAYS * DAY:
        raise IllegalAction(f"'{text}' is past the limit of {limits.REST_DAYS} days")
    return round(total)


def format_duration(seconds: int) -> str:
    parts = []
    for unit, length in (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)):
        amount, seconds = divmod(seconds, length)
        if amount:
            parts.append(count(amount, unit))
    return " ".join(parts) or "no time"


def format_clock(seconds: int) -> str:
    """A reading of the game clock, which starts at `day 1, 00:00`."""
    day, rest = divmod(seconds, DAY)
    return f"day {day + 1}, {rest // HOUR:02}:{rest % HOUR // MINUTE:02}"
