"""Playtesting a scenario, and saying what is wrong with it."""

from fistful.sim.lab.review.evidence import Finding, Review
from fistful.sim.lab.review.study import SEED, WhatIsWrong

__all__ = ["SEED", "Finding", "Review", "WhatIsWrong"]
