"""Logs that releases wrote in format 1 open, replay, verify and resume."""

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.log.diff import diff
from fistful.sim.log.follower import Follower
from fistful.sim.log.reader import DamagedLog, read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import branch, resume
from fistful.sim.model.commands import Defend, Note
from tests.formats.make import FOLDER
from tests.helpers import run_cli
from tests.sim.log.helpers import first_event, records, save

OLD = FOLDER / "1"
UNMENDED = sorted(path.stem for path in OLD.glob("*.jsonl") if path.stem != "summons")


def cut(name, lines, path):
    path.write_bytes(b"".join((OLD / f"{name}.jsonl").read_bytes().splitlines(keepends=True)[:lines]))
    return path


@pytest.mark.parametrize("story", sorted(OLD.glob("*.txt")), ids=lambda path: path.stem)
def test_it_tells_the_story_that_its_release_told(story):
    assert run_cli("replay", story.with_suffix(".jsonl"), "--text").stdout == story.read_text("utf-8")


@pytest.mark.parametrize("name", UNMENDED)
def test_it_verifies(name):
    log = read_log(OLD / f"{name}.jsonl")
    assert (log.warnings, verify(log)) == ((), None)


@pytest.mark.parametrize("name", ["fistfulla6", "66", "mechanics", "mechanics-66"])
def test_it_is_the_same_fight_as_its_scenario_gives_in_format_2(name):
    assert diff(read_log(OLD / f"{name}.jsonl"), read_log(FOLDER / "2" / f"{name}.jsonl")).step is None


def test_a_mended_result_is_reported_as_any_change_of_rule():
    finding = verify(read_log(OLD / "summons.jsonl"))
    assert (finding.step, finding.line) == (3, 4)
    assert "imp-1" in finding.message.partition("in the log")[0]
    assert "imp-1" not in finding.message.partition("in the log")[2]


@pytest.mark.parametrize(
    ("name", "kind", "key", "value", "words"),
    [
        ("fistfulla6", "struck", "damage", 9, "damage is 9 in the log, but the rules give 6"),
        ("fistfulla6", "sprinted", "movement", 99, "Åsa.movement is 99 in the log"),
        ("66", "rolled", "successes", 0, "successes is 0 in the log, but the rules give 1"),
        ("66", "hp_set", "hp_left", 6, "rake.hp_left is 6 in the log"),
    ],
)
def test_an_edited_roll_or_result_is_found(tmp_path, name, kind, key, value, words):
    step, event = first_event(lines := records(OLD / f"{name}.jsonl"), kind)
    event[key] = value
    finding = verify(read_log(save(tmp_path / "a.jsonl", lines)))
    assert finding.step == step
    assert words in finding.message


@pytest.mark.parametrize("name", ["fistfulla6", "66", "mechanics-66", "run-66"])
def test_cut_anywhere_it_resumes_to_the_same_end(tmp_path, name):
    whole = read_log(OLD / f"{name}.jsonl")
    for line in whole.lines[::2]:
        before = (path := cut(name, line, tmp_path / "a.jsonl")).read_bytes()
        fight, writer, warnings = resume(path)
        with writer:
            play_out(fight)
        log = read_log(path)
        assert path.read_bytes().startswith(before)
        assert (warnings, verify(log), log.outcome()) == ((), None, whole.outcome())


def test_cut_while_a_defence_is_awaited_it_takes_the_answer(tmp_path):
    step, _ = first_event(records(OLD / "fistfulla6.jsonl"), "attacked")
    path = cut("fistfulla6", step + 1, tmp_path / "a.jsonl")
    before, watch = path.read_bytes(), Follower(path)
    resume(path)[1].close()
    assert path.read_bytes() == before
    fight, writer, _ = resume(path)
    with writer:
        assert (fight.state.decider.name, fight.state.pending.choice) == ("thief", "defence")
        fight.apply(Defend("thief", "none"))
    assert records(path)[step + 1] == {"format": 2}
    assert watch.poll()
    assert watch.state == fight.state
    fight, writer, warnings = resume(path)
    with writer:
        fight.undo(step - 1)
        fight.apply(Note("Back among the old steps."))
    assert (warnings, records(path).count({"format": 2}), verify(read_log(path))) == ((), 1, None)


def test_a_what_if_is_a_log_of_format_2_that_verifies(tmp_path):
    fight, writer = branch(read_log(OLD / "run-66.jsonl"), 4, path := tmp_path / "a.jsonl", seed=9)
    with writer:
        play_out(fight)
    header, *steps = lines = records(path)
    assert (header["format"], header["scenario"]["game"]["game"]) == (2, "66")
    assert ["migrated" in line for line in lines] == [True] * 5 + [False] * (len(steps) - 4)
    assert verify(read_log(path)) is None


def test_66_s_events_become_those_of_every_game():
    def kinds(name, step):
        events = read_log(OLD / f"{name}.jsonl").timeline.steps[step].events
        return [each.kind for each in events if each.kind not in ("rolled", "checked", "cued", "gained")]

    assert kinds("run-66", 1) == ["used", "healed", "track_set"]
    assert kinds("run-66", 2) == ["attacked", "struck", "track_set"]
    assert kinds("run-66", 3) == ["adjusted", "track_set"]
    steps = read_log(OLD / "mechanics-66.jsonl").timeline.steps
    counter = next(each for step in steps for each in step.events if each.kind == "attacked" and each.free)
    assert (counter.attacker, counter.who, counter.weapon, counter.cause) == ("bor", "ann", "cut", "wary")


@pytest.mark.parametrize(("kind", "key"), [("used", "move"), ("hp_set", "change"), ("landed", "damage")])
def test_a_damaged_event_names_its_line(tmp_path, kind, key):
    step, event = first_event(lines := records(OLD / "66.jsonl"), kind)
    del event[key]
    with pytest.raises(DamagedLog, match=f"a.jsonl:{step + 1}: 'events'"):
        read_log(save(tmp_path / "a.jsonl", lines))
