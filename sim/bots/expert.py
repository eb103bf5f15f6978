"""The `expert` tactic."""

from sim.bots.smart import Smart


class Expert(Smart):
    pass
