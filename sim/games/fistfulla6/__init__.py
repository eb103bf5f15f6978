"""FistFulla6, from "Basics" by the wiki user Askewnotion. See docs/rules.md."""

from fistful.sim.games.fistfulla6.game import FistFulla6

GAME = FistFulla6()
