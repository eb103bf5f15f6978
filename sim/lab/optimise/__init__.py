"""Finding the build that a min-maxer would."""

from fistful.sim.lab.optimise.builds import Builds
from fistful.sim.lab.optimise.search import DEFAULT_BUDGET, WhatIsTheBestBuild

__all__ = ["DEFAULT_BUDGET", "Builds", "WhatIsTheBestBuild"]
