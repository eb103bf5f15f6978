"""Figures in words, the same in every report."""

from collections.abc import Iterable

from fistful.sim.lab.measures import COSTS, WIN, Measure
from fistful.sim.lab.stats import Estimate
from fistful.sim.util.words import listed, percent

CAUSES = {
    "no_attack": "nobody had an attack",
    "no_dice": "nobody had a die left",
    "no_damage": "nobody could do damage",
    "no_way": "nobody could get to an enemy",
    "nobody_standing": "nobody was left standing",
    "round_limit": "the rounds ran out",
    "unfinished": "play stopped with no result",
}


def share(chance: float, places: int = 1) -> str:
    return percent(chance, places)


def _is_share(measure: Measure | None) -> bool:
    """None is a plain rate, here and below."""
    return measure is None or measure.is_share


def amount(value: float, measure: Measure | None = None) -> str:
    return share(value) if _is_share(measure) else f"{value:,.2f}"


def interval(mean: Estimate, measure: Measure | None = None) -> str:
    form = ".1%" if _is_share(measure) else ",.2f"
    return f"{mean.low:{form}} to {mean.high:{form}}"


def with_interval(mean: Estimate, measure: Measure | None = None) -> str:
    return f"{amount(mean.value, measure)} ({interval(mean, measure)})"


def signed(change: float, measure: Measure | None = None) -> str:
    """A difference. Between shares, it is in percentage points."""
    if _is_share(measure):
        return f"{100 * change:+.1f}" if change else "0.0"
    return f"{change:+,.2f}" if change else "0.00"


def span(change: Estimate, measure: Measure | None = None) -> str:
    return f"{signed(change.low, measure)} to {signed(change.high, measure)}"


def size(change: float, measure: Measure | None = None) -> str:
    return f"{abs(100 * change):.1f} points" if _is_share(measure) else f"{abs(change):,.2f}"


def played_by(tactics: Iterable[str]) -> str:
    return f"{listed(dict.fromkeys(tactics))} bots"


def subject(measure: Measure) -> str:
    if measure.is_win:
        return f"wins for {measure.team}"
    is_of_a_team = any(not use.owner and use.name in (WIN, *COSTS) for use in measure.formula.uses)
    return f"{measure.text} for {measure.team}" if is_of_a_team else measure.text
