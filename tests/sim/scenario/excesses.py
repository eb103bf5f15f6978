"""Input that is past each stated limit, for the tests and the benchmark."""

import resource
import subprocess
import sys

from fistful.sim.util import limits

PAIR = "seed: 1\nfighters: {ann: {at: A1}, bor: {at: B1}}\n"
MEMORY = 300 * 2**20


def _chain(key, length):
    return {f"{n or 'fight'}.yaml": f"{PAIR}{key}: {n + 1}.yaml" for n in range(length + 1)}


def _entries(number, text):
    return "".join(f"  n{n}: {text.format(n=n, after=n + 1)}\n" for n in range(number))


_LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
)

EXCESSES = {
    "file size": ("1,000,000 bytes", PAIR + "#" * limits.FILE_BYTES),
    "size with includes": (
        "1,000,000 bytes",
        {"fight.yaml": PAIR + "include: [a, b]", **{f"{n}.yaml": "weapons:\n" + "#" * 600_000 for n in "ab"}},
    ),
    "nesting": ("40 levels", PAIR + "name: " + "[" * 100_000),
    "nesting by aliases": (
        "40 levels",
        "a: &a0 []\n" + _entries(50, "&a{after} [*a{n}]").replace("  n", "n"),
    ),
    "values": ("50,000 keys and values", PAIR + "seeds: [" + "1," * 400_000 + "]"),
    "aliases of text": ("50,000 keys and values", f"a: &a {'a' * 9000}\nb: [{'*a,' * 9000}]"),
    "alias expansion": ("50,000 keys and values", _LAUGHS),
    "expansion by like": (
        "300,000 values",
        f"templates:\n  t: {{weapons: [{'unarmed,' * 500}]}}\nfighters:\n" + _entries(900, "{{like: t}}"),
    ),
    "expansion by areas": ("300,000 values", PAIR + "victory: {ann: {reach: [" + "A1:GR200," * 99 + "]}}"),
    "like depth": ("40 sheets", PAIR + "templates:\n" + _entries(41, "{{like: n{after}}}") + "  n41: {}"),
    "include depth": ("10 deep", _chain("include", limits.INCLUDE_DEPTH + 1)),
    "included files": ("100 included files", PAIR + "include: [" + "armoury.yaml," * 101 + "]"),
    "fights in a run": ("20 fights", _chain("next", limits.CHAIN)),
    "map size": ("limit", PAIR + "map: {size: [100000, 100000]}"),
    "map rows": ("200 cells a side", PAIR + "map:\n  rows: |\n" + "    .\n" * 100_000),
    "fighters": ("1,000 fighters", "fighters:\n" + _entries(1000, "{{count: 1000}}")),
    "number": ("from 0 to 1,000", "fighters: {ann: {speed: " + "9" * 5000 + "}}"),
    "dice in a pool": (
        "limit of 1000",
        PAIR.replace("A1", "A1, initiative: 9, attributes: {dexterity: 1000}, skills: {unarmed: 1000}"),
    ),
    "AP": ("from 0 to 100", "fighters: {ann: {ap: 101}}"),
    "expected fights": ("1,000,000", PAIR + "expect: {fights: 1000001}"),
    "rounds": ("10,000", PAIR + "max_rounds: 10001"),
    "rest": ("366 days", PAIR + "script: [{do: rest, time: 367 days}]"),
    "seeds": ("10,000 seeds", PAIR + "seeds: 1..1000000000000"),
    "name": ("100 characters", f"fighters: {{{'a' * 101}: }}"),
    "text": ("10,000 characters", PAIR + "description: " + "a" * 900_000),
    "problems": ("stopped after 100", PAIR + "rules:\n" + _entries(5000, "1")),
}
"""For each: words of the refusal, and the scenario's text or its files."""

_RACKS = "weapons:\n" + _entries(70, "{{}}") + "armour:\n" + _entries(70, "{{}}")
COMMAND_EXCESSES = {
    "overrides": ("2,000", "run fight.yaml --set @many", {"many": "seed=1\n" * 2001}),
    "columns": (
        "500 columns",
        "import a.csv --as weapons",
        {"a.csv": "name,damage" + ",x" * 500 + "\naxe,1"},
    ),
    "batch": ("1000000000", "batch fight.yaml -n 1000000001", {}),
    "jobs": ("256", "batch fight.yaml --jobs 257", {}),
    "sweep": ("400", "sweep fight.yaml --vary max_rounds=1..401", {}),
    "matrix": ("4,000", "matrix racks.yaml --fighter ann", {"racks.yaml": PAIR + _RACKS}),
    "duel": (
        "200,000",
        "odds duel big.yaml",
        {"big.yaml": "fighters: {a: {hp: 500, at: A1}, b: {hp: 500, at: B1}}"},
    ),
}
"""For each: words of the refusal, the command, and the files that it needs besides a plain fight.yaml."""


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def run_capped(files, folder, args=("run", "fight.yaml")):
    """`fistful` on the files, in a process that cannot have more than the stated memory."""
    for name, text in (files if isinstance(files, dict) else {"fight.yaml": files}).items():
        (folder / name).write_text(text)
    command = [sys.executable, "-c", "from fistful.tui.cli import main; main()", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=_cap, check=False)
