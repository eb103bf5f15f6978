"""Makes the frozen logs of today's format from the frozen scenarios. Run as `python -m tests.formats.make`.

Once a format is released its logs are never made again: they stand for the files that users have.
Beside a log of format 1 is its story, as the release that wrote it told it.
"""

from pathlib import Path

from fistful.sim.bots.autoplay import play_out, play_script
from fistful.sim.engine.fight import Fight
from fistful.sim.log.reader import FORMAT
from fistful.sim.log.writer import record
from fistful.sim.model.commands import Note
from fistful.sim.scenario.load import load_scenario

FOLDER = Path(__file__).parent


def play(scenario, path):
    """The script, a note that is undone, and then `simple` bots to the end."""
    fight = Fight(load_scenario(scenario))
    with record(fight, path):
        play_script(fight)
        fight.undo(fight.apply(Note("This is taken back.")).number - 1)
        return play_out(fight)


if __name__ == "__main__":
    (FOLDER / str(FORMAT)).mkdir(exist_ok=True)
    for scenario in FOLDER.glob("*.yaml"):
        if not (path := FOLDER / str(FORMAT) / f"{scenario.stem}.jsonl").exists():
            play(scenario, path)
