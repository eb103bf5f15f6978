"""66, from chapter 1 of its book, "The Basics". See docs/rules.md."""

from sim.sixtysix.game import SixtySix

GAME = SixtySix()
