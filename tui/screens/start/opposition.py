"""Choosing how the other side plays."""

import re

from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Control, Tactic

_WAYS = {
    "simple": "attacks the nearest enemy",
    "smart": "picks its targets and its ground",
    "hold": "waits for you to come",
    "expert": "weighs the danger it walks into",
    "planner": "looks ahead with the real rules",
}
TACTICS = {"as the scenario sets it": ""} | {f"{each:9}{_WAYS.get(each, '')}": str(each) for each in Tactic}
"""By their lines in the menu."""


def opposition(scenario: Scenario, tactic: str) -> list[str]:
    """The overrides that give a tactic to every team with no person in it, in each fight of a run.

    Those who are like a changed fighter would change with it, so the rest have their own tactics pinned.
    """
    ours = {sheet.team for sheet in scenario.cast if sheet.control is Control.HUMAN}
    overrides = []
    for stage, fight in enumerate(scenario.chain):
        listed = fight.document.get("fighters", {})
        for sheet in fight.fighters:
            entry = sheet.name if sheet.name in listed else re.sub(r"-[0-9]+$", "", sheet.name)
            if entry in listed and "=" not in entry:
                wanted = sheet.tactic if sheet.team in ours else tactic
                overrides.append(f"{'next.' * stage}fighters.{entry}.tactic={wanted}")
    return list(dict.fromkeys(overrides))
