"""The HTML export of a fight of 400, against its Markdown.

Run as `python -m tests.bench.export`. Times are CPU seconds, the best of a few tries.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.export import FORMATS
from fistful.sim.log.reader import read_log
from fistful.sim.log.writer import record
from tests.bench.fixtures import skirmish
from tests.bench.replay import cpu_seconds

RATIO = 2
TRIES = 3


def main():
    fight = play_out(Fight(skirmish("simple", "simple", across=5, down=10), 1))
    print(f"{len(fight.state.fighters)} fighters, {fight.timeline.last:,} steps")
    with TemporaryDirectory() as folder:
        record(fight, path := Path(folder, "crowd.jsonl")).close()

        def export(form):
            return cpu_seconds(lambda: FORMATS[form](read_log(path)))[0]

        tries = [(export("md"), export("html")) for _ in range(TRIES)]
    markdown, html = map(min, zip(*tries, strict=True))
    print(f"Read and exported: Markdown {markdown:.2f} s, HTML {html:.2f} s, {html / markdown:.2f} times")
    return html > RATIO * markdown


if __name__ == "__main__":
    sys.exit(main())
