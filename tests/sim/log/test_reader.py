import os
import random
import sys
from importlib import import_module

import pytest
from attrs import evolve

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine import choices
from fistful.sim.engine.fight import Fight
from fistful.sim.log.export import FORMATS
from fistful.sim.log.lines import is_log
from fistful.sim.log.reader import DamagedLog, read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record, resume
from fistful.sim.model.dice import DiceWanted, TypedDice
from fistful.sim.rules import enlisting, stages
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.story.report import fight_text
from fistful.sim.util.errors import IllegalAction, InputError
from tests.helpers import simply, story
from tests.sim import random_fights
from tests.sim.log.helpers import DUEL, FROZEN, first_event, logged, records, save

SEEDS = int(os.environ.get("FISTFUL_LOG_SEEDS", "2"))


class Witness:
    """Keeps the live state after each step, on its way to the log."""

    def __init__(self, fight):
        self.fight, self.writer, self.states = fight, fight.journal, [fight.state.copy()]
        fight.journal = self

    def step(self, step):
        self.states.append(self.fight.state.copy())
        self.writer.step(step)

    def undo(self, back_to):
        del self.states[back_to + 1 :]
        self.writer.undo(back_to)


def assert_replays(path, live):
    log = read_log(path)
    assert [state.copy() for _, state in log.timeline.walk()] == live
    backward = list(reversed(range(len(live))))
    for step in backward + random.Random(0).sample(backward, len(live)):
        assert log.timeline.state_at(step) == live[step]
    assert verify(log) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_scenarios())
def test_each_replayed_state_is_the_live_one(tmp_path, name):
    scenario = load_scenario(name)
    for seed in range(SEEDS):
        fight = Fight(scenario, seed)
        with record(fight, tmp_path / f"{seed}.jsonl") as writer:
            witness = Witness(fight)
            play_out(fight, bots=simply if seed else choose)
        assert_replays(writer.path, witness.states)


def apply_with_typed_dice(rng, fight, command):
    rollers, answers = list(fight.state.fighters)[:1], []
    while True:
        try:
            return fight.apply(command, TypedDice(rollers, answers))
        except DiceWanted as wanted:
            faces = tuple(rng.randint(1, 6) for _ in range(wanted.call.pool.dice))
            answers.append(rng.choice([faces, None]))


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("seed", range(4 * SEEDS))
def test_so_it_is_with_a_gm_typed_dice_and_undo(tmp_path, ruleset, seed):
    rng = random.Random(seed)
    fight = Fight(random_fights.random_scenario(rng, ruleset), seed)
    with record(fight, tmp_path / "fight.jsonl") as writer:
        witness = Witness(fight)
        for _ in range(80):
            state = fight.state
            form = rng.choice(rng.choice([choices.forms(state), ()]) or random_fights.every_form(rng, state))
            commands = [random_fights.filled(rng, state, form), random_fights.wild_command(rng, state)]
            try:
                if rng.random() < 0.05:
                    fight.undo(fight.timeline.last - rng.randint(1, 3))
                else:
                    apply_with_typed_dice(rng, fight, rng.choice(commands))
            except IllegalAction:
                continue
    assert_replays(writer.path, witness.states)


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_a_replay_calls_no_rule(path):
    """It may only assign an event's results, tell them, and draw a card."""
    ruling = []
    for name in (
        "model.dice",
        "rules.attacks",
        "rules.play",
        "rules.step_results",
        "rules.turns",
        "rules.endings",
        "rules.movement",
        "rules.gm",
        "engine.loop",
        "bots",
    ):
        ruling.append(import_module(f"fistful.sim.{name}").__file__.removesuffix("__init__.py"))
    called = set()

    def replay():
        log = read_log(path)
        fight_text(log.scenario, log.seed, log.timeline.steps, log.timeline.state_at(log.timeline.last))
        for export in FORMATS.values():
            export(log)

    replay()  # so that imports are over
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        replay()
    finally:
        sys.setprofile(None)
    assert "apply" in {code.co_name for code in called}
    names = {code.co_name for code in called if any(part in code.co_filename for part in ruling)}
    assert {name for name in names if name[0] != "<"} <= {"total", "__init__"}


def test_an_old_log_replays_unchanged_after_the_rules_change(tmp_path, monkeypatch):
    fight = logged(path := tmp_path / "fight.jsonl")
    monkeypatch.setattr(stages, "enlist", lambda *args: evolve(enlisting.enlist(*args), hp=99))
    log = read_log(path)
    assert story(log.fight()) == story(fight)
    assert log.outcome() == fight.outcome
    assert verify(log).message == "ann.hp is 16 in the log, but its scenario gives 99"


def test_a_log_needs_neither_its_scenario_nor_what_that_includes(tmp_path):
    (library := tmp_path / "gear.yaml").write_text("weapons: {axe: {damage: 4}}")
    (source := tmp_path / "fight.yaml").write_text("include: gear.yaml\nfighters: {a: {weapons: axe}, b: {}}")
    fight = Fight(load_scenario(source), 1)
    with record(fight, tmp_path / "fight.jsonl") as writer:
        play_out(fight)
    library.unlink()
    source.unlink()
    assert read_log(writer.path).outcome() == fight.outcome
    assert "yaml" not in writer.path.read_text()


@pytest.mark.parametrize("key", ["include", "next"])
def test_nothing_in_a_log_is_read_as_a_path(tmp_path, key):
    logged(path := tmp_path / "fight.jsonl")
    (other := tmp_path / "other.yaml").write_text("fighters: {c: {}}")
    lines = records(path)
    lines[0]["scenario"][key] = str(other)
    with pytest.raises(InputError, match=f":1: .*'{key}' cannot name a file here"):
        read_log(save(path, lines))


RESAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \t\n\n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "notepad": lambda text: text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


@pytest.mark.parametrize("form", RESAVINGS)
def test_a_log_that_an_editor_has_saved_opens_and_resumes(tmp_path, form):
    whole = logged(path := tmp_path / "fight.log", DUEL.replace("李", "Zoë"))
    path.write_bytes(RESAVINGS[form]("".join(path.read_text("utf-8").splitlines(keepends=True)[:6])))
    assert is_log(path)
    fight, writer, warnings = resume(path)
    with writer:
        assert fight.steps == whole.steps[:6]
        play_out(fight)
    assert read_log(path).timeline.steps == whole.steps
    assert warnings == ()


def test_a_log_in_an_old_code_page_is_refused_and_left_alone(tmp_path):
    logged(path := tmp_path / "fight.log", DUEL.replace("李", "Zoë"))
    path.write_bytes(old := path.read_text("utf-8").encode("cp1252", "replace"))
    with pytest.raises(InputError, match=r":1: column \d+ is not UTF-8 text; save the log as UTF-8"):
        resume(path)
    assert path.read_bytes() == old


def test_a_scenario_in_json_is_no_log(tmp_path):
    (path := tmp_path / "fight.json").write_text('{"fistful": 1, "fighters": {"log": {}}}')
    assert not is_log(path)
    assert not is_log(tmp_path)
    with pytest.raises(InputError, match=":1: this is not a Fistful log"):
        read_log(path)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", ":1: this file is empty"),
        (b"fighters: {}", ":1: this is not a Fistful log"),
        (bytes(range(256)), ":1: this is not a Fistful log"),
        (b'{"log":"fistful","form', ":1: the first line stops short"),
        (b'{"step":1}\n', ":1: the log's first line, with the scenario, is missing"),
        (b'{"log":"fistful","format":3,"else":[]}', ":1: this log is in format 3, which is newer than .* 2"),
        (b'{"a":' + b"[" * 100_000, ":1: this line is nested too deeply"),
        (b'{"a":' + b"9" * 5000 + b"}", ":1: .*a number that is too long"),
    ],
    ids=range(8),
)
def test_a_file_with_no_fight_in_it_is_refused(tmp_path, data, words):
    (path := tmp_path / "fight.jsonl").write_bytes(data)
    with pytest.raises(InputError, match=words):
        read_log(path, salvage=True)


@pytest.mark.parametrize(
    ("kind", "key", "value", "words"),
    [
        ("rolled", "successes", "3", "'events.successes' must be a whole number, not \"3\""),
        ("rolled", "successes", True, "must be a whole number, not true"),
        ("rolled", "dice", 5.0, "must be a whole number, not 5.0"),
        ("rolled", "faces", "12345", "'events.faces' must be a list"),
        ("rolled", "source", "luck", 'must be seed, script or typed, not "luck"'),
        ("rolled", "terms", [{"name": "x"}], "'events.terms' lacks the key 'value'"),
        ("rolled", "colour", "red", 'has the unknown key "colour"'),
        ("rolled", "event", "juggled", '"juggled", which this version of Fistful does not know'),
        ("struck", "hit", 0, "must be true or false, not 0"),
        ("struck", "target", "bob", 'there is no fighter called "bob"'),
        ("moved", "path", [[1, 2, 3]], "must be a list of 2 values"),
        ("moved", "path", [[9, 0]], r"\[9, 0\] is off the map"),
        ("moved", "path", [], "'moved' does not fit"),
        ("track_set", "lethal", 10**12, "'lethal' must be from"),
    ],
)
def test_a_wrong_value_names_its_line_and_is_never_coerced(tmp_path, kind, key, value, words):
    logged(path := tmp_path / "fight.jsonl")
    step, event = first_event(lines := records(path), kind)
    event[key] = value
    with pytest.raises(DamagedLog, match=f"fight.jsonl:{step + 1}: .*{words}"):
        read_log(save(path, lines))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda line: line[:40] + b"\n", "stops short"),
        (lambda line: b"\0" * 30 + b"garbage\n", "not valid JSON"),
        (lambda line: line.replace(b"step", b"st\xffp"), "not UTF-8"),
        (lambda line: line.replace(b"{", b'{"step":9,', 1), 'the key "step" is given twice'),
        (lambda line: b"[]\n", "must be an object"),
        (lambda line: line.replace(b":4", b":5", 1), "this is step 5, where step 4 is due"),
        (lambda line: b'{"undo":3}\n', "an undo at step 3 cannot go back to step 3"),
        (lambda line: b'{"log":"fistful"}\n', "another log begins here"),
    ],
)
def test_damage_in_the_middle_names_the_line_and_the_way_to_what_precedes_it(tmp_path, damage, words):
    fight = logged(path := tmp_path / "fight.jsonl")
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(damaged := b"".join([*lines[:4], damage(lines[4]), *lines[5:]]))
    for opener in (read_log, resume):
        with pytest.raises(DamagedLog, match=f"fight.jsonl:5: .*{words}.*--salvage.*step 3"):
            opener(path)
    log = read_log(path, salvage=True)
    assert log.timeline.steps == fight.steps[:4]
    assert [warning.line for warning in log.warnings] == [5]
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(("old", "new"), [(b",", b""), (b"\n", b",\n"), (b"\n", b","), (b"]}\n", b",]}\n")])
def test_a_slip_in_a_whole_last_line_is_not_taken_for_a_tear(tmp_path, old, new):
    """Resuming would drop a torn line."""
    logged(path := tmp_path / "fight.jsonl")
    *lines, last = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines, last.replace(old, new, 1)]))
    with pytest.raises(DamagedLog, match="not valid JSON"):
        read_log(path)


def test_a_torn_line_is_still_torn_after_an_editor_has_ended_it(tmp_path):
    data = FROZEN[0].read_bytes()
    *_, last = data.splitlines(keepends=True)
    for ending in (b"nu", b"null", b'"cau', b'"cause":', b'"round":1'):
        cut = len(data) - len(last) + last.index(ending) + len(ending)
        (path := tmp_path / "fight.jsonl").write_bytes(data[:cut] + b"\r\n\r\n")
        assert ["torn" in warning.message for warning in read_log(path).warnings] == [True]
