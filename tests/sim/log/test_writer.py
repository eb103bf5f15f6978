import errno
import os
import shutil
import subprocess
import sys

import pytest

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.log import writer as writing
from fistful.sim.log.reader import Parent, read_log
from fistful.sim.log.store import new_log_path, recent_logs
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import LogWriteError, branch, record, resume
from fistful.sim.model.commands import Note
from fistful.sim.util.errors import InputError
from tests.helpers import ROOT, start
from tests.sim.log.helpers import DUEL, logged, records, save

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX system")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fight.jsonl"


def advance(fight, steps):
    for _ in range(steps):
        fight.apply(choose(fight.state))
    return fight


def python(code, *args, **options):
    return subprocess.Popen([sys.executable, "-c", code, *map(str, args)], cwd=ROOT, text=True, **options)


def test_each_step_is_in_the_file_as_soon_as_it_is_made(path):
    fight = start(DUEL)
    with record(fight, path):
        for made in range(1, 4):
            advance(fight, 1)
            assert read_log(path).timeline.last == made
    assert fight.journal is None
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_an_undo_only_adds_a_line(path):
    fight = start(DUEL)
    with record(fight, path):
        advance(fight, 5)
        before = path.read_bytes()
        fight.undo(2)
        fight.apply(Note("again"))
    assert path.read_bytes().startswith(before + b'{"undo":2}\n{"step":3,')
    log = read_log(path)
    assert log.timeline.steps == fight.steps
    assert log.lines == [1, 2, 3, 8]


@pytest.mark.slow
def test_one_seed_gives_the_same_bytes_whatever_the_hash_seed(tmp_path):
    code = (
        "import sys; from fistful.tui.cli import cli\n"
        "for name in ('skirmish', 'long-day', 'rooftops'):\n"
        "    cli(['run', name, '--seed', '4', '--log', sys.argv[1] + name], standalone_mode=False)"
    )
    for salt in "12":
        env = os.environ | {"PYTHONHASHSEED": salt}
        assert python(code, tmp_path / salt, env=env, stdout=subprocess.DEVNULL).wait() == 0
    for name in ("skirmish", "long-day", "rooftops"):
        assert (tmp_path / f"1{name}").read_bytes() == (tmp_path / f"2{name}").read_bytes()


def test_text_that_could_break_a_line_or_drive_a_terminal_is_escaped(path):
    fight = start(DUEL)
    with record(fight, path):
        fight.apply(Note("a\u2028b\x85c\x1b[2J\x9b\u202e\ud800\r\n李"))
    text = path.read_text("utf-8")
    assert len(text.splitlines()) == 2
    assert all(line.isprintable() for line in text.splitlines())
    assert read_log(path).timeline.steps == fight.steps


def test_a_seed_may_be_of_any_size(path):
    logged(path, seed=-(10**30))
    assert read_log(path).seed == -(10**30)


def test_a_log_cut_anywhere_in_its_last_two_lines_resumes_to_the_same_end(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: None)
    whole = logged(
        path, "fighters: {李: {at: A1, tactic: simple, hp: 1}, b: {at: B1, tactic: simple, hp: 1}}"
    )
    data = path.read_bytes()
    *_, second_last, last = data.splitlines(keepends=True)
    ends = [len(data) - len(last) - len(second_last), len(data) - len(last), len(data)]
    near = {end + offset for end in ends for offset in range(-3, 4)}
    wide = {index for index, byte in enumerate(data) if byte > 127}
    for cut in (cut for cut in range(ends[0], len(data)) if cut in near or cut in wide or not cut % 13):
        path.write_bytes(data[:cut])
        fight, writer, warnings = resume(path)
        with writer:
            lost = sum(cut < end - 1 for end in ends)
            assert fight.steps == whole.steps[: len(whole.steps) - lost]
            assert bool(warnings) == (cut not in ends and cut + 1 not in ends)
            assert path.read_bytes() == data[:cut]
            play_out(fight)
        assert path.read_bytes().rstrip() == data.rstrip()


LONG = DUEL.replace("hp: 16", "hp: 900")
PLAYER = """
import sys, time
from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.log.writer import record
from fistful.sim.scenario.load import load_scenario
fight = Fight(load_scenario(sys.argv[1]), 1)
record(fight, sys.argv[2])
while command := choose(fight.state):
    print(fight.apply(command).number, flush=True)
    time.sleep(0.01)
"""


def test_a_killed_process_loses_nothing_and_leaves_no_lock(tmp_path, path):
    (source := tmp_path / "long.yaml").write_text(LONG, "utf-8")
    with python(PLAYER, source, path, stdout=subprocess.PIPE) as player:
        try:
            shown = [int(player.stdout.readline()) for _ in range(20)]
            for intrude in (lambda: resume(path), lambda: record(start(DUEL), path, force=True)):
                with pytest.raises(LogWriteError, match="in use by another fight"):
                    intrude()
        finally:
            player.kill()
        shown += map(int, player.stdout.read().split())
    fight, writer, _ = resume(path)
    with writer:
        assert fight.timeline.last >= shown[-1]
        assert not fight.state.ended
        play_out(fight)
    logged(unbroken := tmp_path / "unbroken.jsonl", LONG)
    assert path.read_bytes() == unbroken.read_bytes()


def test_a_file_is_overwritten_only_by_force(path):
    path.write_text("notes")
    fight = start(DUEL)
    with pytest.raises(LogWriteError, match="exists; use --force"):
        record(fight, path)
    assert (path.read_text(), fight.journal) == ("notes", None)
    record(fight, path, force=True).close()
    assert read_log(path).seed == 1


def test_a_file_system_without_links_will_do(path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    logged(path, seed=1)
    logged(path, seed=2)
    assert read_log(path).seed == 2


def test_so_will_one_whose_links_do_not_keep_their_inode(path, monkeypatch):
    monkeypatch.setattr(os, "link", shutil.copyfile)
    fight = logged(path)
    assert read_log(path).timeline.steps == fight.steps


@pytest.mark.parametrize(
    ("place", "words"),
    [("nowhere/a.jsonl", "its folder does not exist"), (".", "this is a folder"), ("a\0b", "cannot write")],
)
def test_a_place_that_cannot_hold_a_log_gives_a_message(tmp_path, place, words):
    with pytest.raises(LogWriteError, match=words):
        record(start(DUEL), tmp_path / place, force=True)


@pytest.fixture
def disk(monkeypatch):
    """A disk that, while `full`, takes part of what is written and then fails."""

    class Disk:
        full = False

    def write(file, data, whole=writing.write_all):
        whole(file, data[: len(data) // 2] if Disk.full else data)
        if Disk.full:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writing, "write_all", write)
    return Disk


def test_on_a_full_disk_the_step_stands_and_the_fight_can_be_saved_elsewhere(tmp_path, path, disk):
    fight = start(DUEL)
    record(fight, path)
    advance(fight, 2)
    disk.full = True
    with pytest.raises(LogWriteError, match=r"fight\.jsonl: cannot write the log: no space left"):
        advance(fight, 1)
    assert fight.timeline.last == 3
    assert (read_log(path).timeline.last, read_log(path).warnings) == (2, ())
    disk.full = False
    with record(fight, tmp_path / "elsewhere.jsonl") as writer:
        play_out(fight)
        resume(path)[1].close()
    assert read_log(writer.path).timeline.steps == fight.steps


def test_once_there_is_room_the_log_catches_up(path, disk):
    fight = start(DUEL)
    with record(fight, path):
        advance(fight, 2)
        disk.full = True
        for change in (lambda: advance(fight, 1), lambda: fight.undo(1)):
            with pytest.raises(LogWriteError):
                change()
        disk.full = False
        advance(fight, 1)
    assert [line.get("step", "undo") for line in records(path)[1:]] == [1, 2, 3, "undo", 2]


@posix
def test_a_log_that_is_deleted_in_mid_fight_is_noticed(path):
    fight = start(DUEL)
    with record(fight, path):
        path.unlink()
        with pytest.raises(LogWriteError, match="moved, deleted or replaced"):
            advance(fight, 1)


@pytest.mark.parametrize("steps_after", [0, 2])
@pytest.mark.parametrize("cut", [0, 7, 10**6], ids=["whole", "torn", "empty"])
def test_a_log_that_an_earlier_copy_is_put_over_catches_up(path, cut, steps_after):
    fight = start(DUEL)
    with record(fight, path):
        advance(fight, 2)
        copy = path.read_bytes()
        advance(fight, 3)
        path.write_bytes(copy[: -cut or None])
        advance(fight, steps_after)
    assert (read_log(path).timeline.steps, read_log(path).warnings) == (fight.steps, ())


@pytest.mark.parametrize("change", [lambda data: b"notes", lambda data: data + b"notes", bytes.swapcase])
def test_a_log_that_something_else_is_put_over_is_noticed_and_left_alone(path, change):
    fight = start(DUEL)
    with record(fight, path):
        advance(fight, 2)
        path.write_bytes(other := change(path.read_bytes()))
        os.utime(path, (0, 0))
        with pytest.raises(LogWriteError, match="another program has changed it"):
            advance(fight, 1)
    assert path.read_bytes() == other


def test_a_log_that_differs_from_the_rules_resumes_with_a_warning(path):
    logged(path)
    (lines := records(path))[0]["fighters"][0]["sheet"]["weapons"][0]["damage"] = 9
    _, writer, (warning,) = resume(save(path, lines[:2]))
    writer.close()
    assert (warning.line, "step 0 is not what the rules give" in warning.message) == (1, True)


def test_one_that_the_rules_can_make_nothing_of_is_not_played_on(tmp_path, path):
    logged(path)
    (lines := records(path))[0]["fighters"][0]["holding"] = "nobody"
    save(path, lines[:1])
    for take_up in (lambda: resume(path), lambda: branch(read_log(path), 0, tmp_path / "if.jsonl")):
        with pytest.raises(InputError, match=r"fight\.jsonl:1: .*ann\.holding is nobody.*cannot go on"):
            take_up()


def test_a_what_if_on_the_same_dice_goes_the_same_way(tmp_path, path):
    whole = logged(path)
    before = path.read_bytes()
    fight, writer = branch(log := read_log(path), 4, tmp_path / "if.jsonl")
    with writer:
        assert fight.steps == whole.steps[:5]
        play_out(fight)
    assert read_log(writer.path).timeline.steps == whole.steps == log.timeline.steps
    assert records(writer.path)[0]["parent"] == {"log": "fight.jsonl", "step": 4}
    assert path.read_bytes() == before


def test_fresh_dice_survive_a_resume_a_move_and_a_second_what_if(tmp_path, path):
    whole = logged(path)
    branch(read_log(path), 4, first := tmp_path / "first.jsonl", seed=77)[1].close()
    fight, _, _ = resume(first)
    with record(fight, moved := tmp_path / "moved.jsonl"):
        play_out(fight)
    log = read_log(moved)
    assert (log.parent, log.reseeds) == (Parent("fight.jsonl", 4), {5: 77})
    assert fight.steps[:5] == whole.steps[:5]
    assert fight.steps[5:] != whole.steps[5:]
    for step, reseeds in ((8, {5: 77, 9: 78}), (2, {3: 78})):
        fight, writer = branch(log, step, tmp_path / f"{step}.jsonl", seed=78)
        with writer:
            play_out(fight)
        assert read_log(writer.path).reseeds == reseeds
        assert verify(read_log(writer.path)) is None


def test_a_what_if_never_replaces_its_parent(path):
    logged(path)
    with pytest.raises(LogWriteError, match="is being read"):
        branch(read_log(path), 1, path, force=True)


@pytest.mark.skipif(sys.platform == "darwin", reason="the data directory cannot be moved there")
def test_logs_with_no_place_go_to_the_data_directory(data_home):
    assert recent_logs() == []
    for age, name in enumerate(["Toll bridge", "Toll bridge", "../<*>"]):
        (path := new_log_path(name)).touch(exist_ok=False)
        os.utime(path, (0, 1_000_000 - age))
        assert path.parent == data_home / "fistful" / "logs"
    assert [log.name for log in recent_logs()] == ["toll-bridge", "toll-bridge", "fight"]
