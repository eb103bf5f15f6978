"""The replay screen on a short log and on a long one. Run as `python -m tests.bench.replay_screen`."""

import asyncio
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from fistful.sim.log.reader import read_log
from fistful.tui.app import FistfulApp
from tests.bench.replay import LONG, SHORT, write_log

SEEKS = 40


async def measure(path):
    began = process_time()
    log = read_log(path)
    read = process_time()
    app = FistfulApp(lambda app: app.open_replay(log))
    async with app.run_test(size=(140, 45)) as pilot:
        await pilot.pause(0)
        shown, screen = process_time(), app.screen
        screen.step_index.read()
        indexed = process_time()

        async def each(act):
            start = process_time()
            for _ in range(SEEKS):
                act()
                await pilot.pause(0)
            return (process_time() - start) / SEEKS * 1000

        chance = Random(1)
        seek = await each(lambda: screen.seek(chance.randrange(log.timeline.last)))
        step = await each(lambda: screen.seek(screen.step - 1))
        start = process_time()
        screen.step_index.found("hit", None)
        search = (process_time() - start) * 1000
    print(
        f"{log.timeline.last:>7,} steps: read {read - began:.2f} s, shown {shown - read:.2f} s later, "
        f"indexed in {indexed - shown:.2f} s; with drawing, a seek {seek:.0f} ms and a step {step:.0f} ms; "
        f"a search {search:.0f} ms"
    )


def main():
    with TemporaryDirectory() as folder:
        for steps in (SHORT, LONG):
            asyncio.run(measure(write_log(Path(folder, f"{steps}.jsonl"), steps)))


if __name__ == "__main__":
    main()
