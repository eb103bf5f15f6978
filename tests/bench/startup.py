"""How long `fistful run duel` takes, against importing attrs and ruamel.yaml.

python -m tests.bench.startup
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

RUNS = 31
COMMANDS = {
    "fistful run duel": [str(Path(sys.executable).with_name("fistful")), "run", "duel", "--seed", "1"],
    "import attrs, ruamel.yaml": [sys.executable, "-c", "import attrs, ruamel.yaml"],
}


def seconds(command, environment):
    began = perf_counter()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - began


def main():
    with TemporaryDirectory() as cache:  # both run from compiled bytecode, as an installed copy does
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        runs = [[seconds(command, environment) for command in COMMANDS.values()] for _ in range(RUNS)]
    ours, baseline = (median(times) for times in zip(*runs[1:], strict=True))
    for name, value in zip(COMMANDS, (ours, baseline), strict=True):
        print(f"{name:28} {value * 1000:6.0f} ms")
    print(f"{'ratio':28} {ours / baseline:6.2f}")


if __name__ == "__main__":
    main()
