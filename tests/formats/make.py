"""Makes the frozen logs from the frozen scenarios. Run as `python -m tests.formats.make`.

Once a format is released its logs are never made again: they stand for the files that users have.
"""

from pathlib import Path

from fistful.sim.bots.autoplay import play_out, play_script
from fistful.sim.engine.fight import Fight
from fistful.sim.log.writer import record
from fistful.sim.model.commands import Note
from fistful.sim.scenario.load import load_scenario

FOLDER = Path(__file__).parent
GAMES = ("fistfulla6", "66")
SAMPLES = (*GAMES, "mechanics", "mechanics-66", "area")


def play(game, path):
    """The script, a note that is undone, and then `simple` bots to the end."""
    fight = Fight(load_scenario(FOLDER / f"{game}.yaml"))
    with record(fight, path, force=True):
        play_script(fight)
        fight.undo(fight.apply(Note("This is taken back.")).number - 1)
        return play_out(fight)


if __name__ == "__main__":
    for game in SAMPLES:
        if not (path := FOLDER / f"{game}.jsonl").exists():
            play(game, path)
