"""Fistful from Python. docs/python.md describes these names; `fistful.sim` and `fistful.tui` are internal.

pytest imports this package in every run, so each name is imported only when it is first used.
"""

from os import path as _path

TYPE_CHECKING = False  # `typing` is slow to import, and Ctrl-C cannot be caught until this module has run
if TYPE_CHECKING:
    from fistful._fight import Batch, Fight, Outcome, batch, replay, run
    from fistful._position import Action, AttackOdds, Bot, Position
    from fistful._scenario import Scenario, load
    from fistful.sim.util.errors import FistfulError, IllegalAction, InputError

if not _path.isdir(_path.join(__path__[0], "sim")):  # noqa: PTH112, PTH118  (pathlib is slow to import)
    __path__.append(_path.dirname(__path__[0]))  # noqa: PTH120  (a checkout that has no links)

__all__ = [
    "Action",
    "AttackOdds",
    "Batch",
    "Bot",
    "Fight",
    "FistfulError",
    "IllegalAction",
    "InputError",
    "Outcome",
    "Position",
    "Scenario",
    "batch",
    "load",
    "replay",
    "run",
]

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name):
        from importlib import import_module

        homes = ("sim.util.errors", "_scenario", "_position", "_fight")  # the lightest first
        for home in homes if name in __all__ else ():
            if hasattr(module := import_module(f"fistful.{home}"), name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'fistful' has no attribute '{name}'")

    def __dir__():
        return __all__
