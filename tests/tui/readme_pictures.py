"""Takes the README's pictures from the real app: python -m tests.tui.readme_pictures"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.writer import record
from fistful.sim.model.sheet import Control
from fistful.sim.scenario.load import load_scenario
from fistful.tui.session import Session
from tests.helpers import ROOT
from tests.tui.screenshots import screenshot

IMAGES = ROOT / "docs" / "images"
SIZE = (140, 45)


def about_to_attack(seed):
    """The skirmish in round 2, at the moment when a person's fighter has an attack to make."""
    fight = Fight(load_scenario("skirmish"), seed)
    while True:
        state, command = fight.state, choose(fight.state)
        if state.round >= 2 and command.kind == "attack" and state.decider.control is Control.HUMAN:
            session = Session(fight)
            session.begin_log()
            return session
        fight.apply(command)


def main():
    with TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        screenshot(IMAGES / "play.svg", lambda app: app.open_play(about_to_attack(3)), size=SIZE, keys="a")
        log = Path(folder, "ogre.jsonl")
        fight = play_out(Fight(load_scenario("ogre"), 3))
        record(fight, log).close()
        halfway = fight.timeline.last * 3 // 5
        screenshot(IMAGES / "replay.svg", lambda app: app.open_replay(log, halfway), size=SIZE)


if __name__ == "__main__":
    main()
