"""However a log is damaged, each thing that reads it gives a result or a clear error."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fistful.sim.bots.autoplay import script_step
from fistful.sim.log.diff import diff
from fistful.sim.log.export import FORMATS
from fistful.sim.log.impact import impact_of
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import resume
from fistful.sim.story.cards import card
from fistful.sim.story.report import fight_text
from fistful.sim.story.sheets import full_sheet
from fistful.sim.util.errors import FistfulError, InputError
from tests.helpers import simply
from tests.sim.log.helpers import FROZEN, records, save

pytestmark = pytest.mark.slow

GONE = object()
ODD_VALUES = [
    *(GONE, None, True, False, 0, 1, -1, 7, 999, 10**9, -(10**9), 10**400, 1.5, "", "3", "nobody", "\x1b[2J"),
    *(
        "\ud800",
        "Åsa",
        "thief",
        "rake",
        "dead",
        "up",
        "waiting",
        "fled",
        "typed",
        [],
        {},
        [0, 0],
        [99, 99],
        [[]],
    ),
]


def places(data, path=()):
    """The path to every value."""
    children = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in children:
        yield (*path, key)
        yield from places(value, (*path, key))


def mutate(lines, place, value):
    holder = lines
    for key in place[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value


def play_on(fight, steps=30):
    for _ in range(steps):
        for fighter in fight.state.fighters.values():
            card(fight.game, fighter)
            full_sheet(fight.state, fighter)
        if fight.state.script_left:
            script_step(fight)
        elif command := simply(fight.state):
            fight.apply(command)
        else:
            return


def use_every_way(path, original):
    try:
        log = read_log(path, salvage=True)
    except InputError as error:
        assert error.problems[0].file == str(path)
        assert error.problems[0].line
        return
    fight_text(log.scenario, log.seed, log.timeline.steps, log.timeline.state_at(log.timeline.last))
    for export in FORMATS.values():
        assert b"\x1b" not in export(log).encode()
    diff(log, original)
    with suppress(FistfulError):
        if verify(log) is None:
            impact_of(log, ["rules.surprise_defence=none"])
    with suppress(FistfulError):
        fight, writer, _ = resume(path)
        with writer:
            play_on(fight)


ORIGINALS = {path: read_log(path) for path in FROZEN}
EXAMPLES = max(80, settings().max_examples)


@settings(max_examples=EXAMPLES)
@given(st.sampled_from(FROZEN), st.randoms(use_true_random=True), st.sampled_from(ODD_VALUES))
def test_any_value_may_be_changed_or_lost(tmp_path, frozen, random, value):
    lines = records(frozen)
    del lines[random.randint(1, len(lines)) :]  # so that there is a fight left to resume
    line = random.choice([0, len(lines) - 1, random.randrange(len(lines))])
    mutate(lines, random.choice([(line,), *places(lines[line], (line,))]), value)
    use_every_way(save(tmp_path / "fight.jsonl", lines), ORIGINALS[frozen])


@given(st.sampled_from(FROZEN), st.randoms(use_true_random=True), st.binary(max_size=8), st.integers(0, 300))
def test_any_bytes_may_be_spliced_in(tmp_path, frozen, random, noise, lost):
    data = frozen.read_bytes()
    at = random.randrange(len(data))
    (path := tmp_path / "fight.jsonl").write_bytes(data[:at] + noise + data[at + lost :])
    use_every_way(path, ORIGINALS[frozen])


@given(st.sampled_from(FROZEN), st.randoms(use_true_random=True))
def test_any_event_may_be_copied_to_another_step(tmp_path, frozen, random):
    lines = records(frozen)
    source, target = (random.choice([line for line in lines if "events" in line]) for _ in range(2))
    target["events"].insert(random.randint(0, len(target["events"])), random.choice(source["events"]))
    use_every_way(save(tmp_path / "fight.jsonl", lines[: lines.index(target) + 1]), ORIGINALS[frozen])
