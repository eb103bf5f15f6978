"""66, from chapter 1 of its book, "The Basics". See docs/rules.md."""

from fistful.sim.games.sixtysix.game import SixtySix

GAME = SixtySix()
