"""What a fight costs each team, and how hard that makes it."""

from typing import Any

from attrs import frozen

from fistful.sim.lab.stats import Estimate, Sums, rate_of

PINNED = 0.05
"""A win rate this near to 0 or 1 has little room left to show a change."""


def is_pinned(*rates: float) -> bool:
    return max(rates) <= PINNED or min(rates) >= 1 - PINNED


@frozen
class Costs:
    wins: float
    deaths: dict[int, int]
    """The fights with each number of dead."""
    hp_lost: Sums
    mp_spent: Sums

    @property
    def anyone_dies(self) -> Estimate:
        fights = sum(self.deaths.values())
        return rate_of(fights - self.deaths.get(0, 0), fights)

    @property
    def difficulty(self) -> str:
        """The first that holds. docs/lab.md states these thresholds."""
        dies = self.anyone_dies.value
        ladder = {
            "hopeless": self.wins < 0.10,
            "deadly": dies >= 0.25,
            "hard": dies >= 0.05 or self.wins < 0.75,
            "moderate": self.hp_lost.mean >= 0.25,
            "easy": max(self.hp_lost.mean, self.mp_spent.mean) >= 0.05,  # bots spend MP even in a rout
        }
        return next((word for word, holds in ladder.items() if holds), "trivial")

    def fields(self) -> dict[str, Any]:
        return {
            "anyone_dies": self.anyone_dies.value,
            "deaths": {str(dead): fights for dead, fights in self.deaths.items()},
            "hp_lost": self.hp_lost.mean,
            "mp_spent": self.mp_spent.mean,
            "difficulty": self.difficulty,
        }
