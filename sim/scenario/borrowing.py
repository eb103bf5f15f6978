"""A library that was written for another game, less the definitions which need what this game lacks."""

from contextlib import suppress

from fistful.sim.rules.game import Game
from fistful.sim.scenario.assemble import Assembly, Run
from fistful.sim.scenario.layout import shared_sections
from fistful.sim.scenario.nodes import Node, Report
from fistful.sim.util.errors import InputError


def borrowed(library: Node, game: Game, report: Report) -> Node:
    """`report.unfit` gains the reason for each that is left out, in case the scenario names it."""
    library = library.without(*library.entries.keys() - set(shared_sections(game)))
    while True:  # leaving one out can leave another without it
        trial = Report()
        with suppress(InputError):
            Assembly(library, Run(game, trial, checked=False)).check_library()
        entries = [
            (entry.line or 0, section, key)
            for section in library.entries
            for key, entry in library.child(section).entries.items()
        ]
        unfit = {
            max(above)[1:]: problem.message
            for problem in reversed(trial.problems)
            if (above := [entry for entry in entries if entry[0] <= (problem.line or 0)])
        }
        if not unfit:
            return library
        for (section, key), why in unfit.items():
            report.unfit[key] = why
            library = library.having(library.child(section).without(key))
