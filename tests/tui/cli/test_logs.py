import pytest

from fistful.sim.log.writer import record
from tests.helpers import run_cli, run_json, start
from tests.sim.log.helpers import BOUT, DUEL, first_event, logged, records, save


@pytest.fixture(autouse=True)
def bout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logged(path := tmp_path / "bout.jsonl", BOUT)
    return path


def test_a_replay_prints_what_the_run_printed():
    for flags, replay_flags in (([], ["--text"]), (["--json"], ["--json"])):
        ran = run_cli("run", "duel", "--seed", 3, "--log", "duel.jsonl", "--force", *flags)
        assert run_cli("replay", "duel.jsonl", *replay_flags).stdout == ran.stdout


def test_a_replay_stops_at_a_step():
    outcome = run_json("replay", "bout.jsonl", "--at", 2)
    assert (outcome["steps"], outcome["ended"], outcome["fighters"]["李"]["hp_left"]) == (2, None, 13)
    assert run_cli("replay", "bout.jsonl", "--at", 2, "--text").stdout.count("attacks") == 1
    for step in (-1, 8):
        refused = run_cli("replay", "bout.jsonl", "--text", f"--at={step}", status=2)
        assert f"this log has steps 0 to 7, not {step}" in refused.stderr


def test_a_summary_as_a_table_and_as_json():
    table = run_cli("replay", "bout.jsonl", "--summary").stdout.splitlines()
    assert table[-1] == "  李   4      3      1/1 (100%)  parry 2   4          5.0       -1.0"
    assert run_json("replay", "bout.jsonl", "--summary")["summary"]["teams"]["red"] == {
        **{"dealt": 3, "friendly_fire": 0, "taken": 4, "attacks": 2, "hits": 1, "defences": {"parry": 1}},
        **{"dice": 15, "successes": 3, "expected": 5},
    }


def test_the_screen_needs_a_terminal_but_a_fault_in_the_log_comes_first():
    assert "--text" in run_cli("replay", "bout.jsonl", status=2).stderr
    assert "lost.jsonl: cannot be read" in run_cli("replay", "lost.jsonl", status=2).stderr


def test_a_torn_line_is_a_warning_beside_clean_json(bout):
    bout.write_bytes(bout.read_bytes()[:-20])
    result = run_cli("replay", "bout.jsonl", "--json")
    assert result.stderr == "warning: bout.jsonl:8: this line is torn, so the log ends at step 6\n"
    assert '"steps": 6' in result.stdout


@pytest.mark.parametrize(
    "command", [("replay", "--text"), ("verify",), ("export", "--format", "md"), ("diff", "bout.jsonl")]
)
def test_each_command_can_salvage(bout, command):
    save(bout, [*(lines := records(bout))[:3], *lines[4:]])
    assert "bout.jsonl:4: " in (error := run_cli(*command, "bout.jsonl", status=2).stderr)
    assert "--salvage" in error
    assert "up to step 2" in run_cli(*command, "bout.jsonl", "--salvage").stderr


def test_verify_checks_each_log_and_names_the_step(bout):
    first_event(lines := records(bout), "struck", who="李")[1]["damage"] = 5
    save(bout.with_name("edited.jsonl"), lines)
    assert run_cli("verify", "edited.jsonl", "bout.jsonl", status=1).stdout.splitlines() == [
        "edited.jsonl:8: step 7 differs: 'struck' has damage 5 in the log, but the rules give 4",
        "bout.jsonl: ok, 7 steps; 6 typed or scripted rolls taken as logged",
    ]
    assert run_json("verify", "bout.jsonl").items() >= {"ok": True, "step": None}.items()
    found = run_json("verify", "bout.jsonl", "edited.jsonl", status=1)
    assert (found["ok"], found["step"], [log["ok"] for log in found["logs"]]) == (False, 7, [True, False])
    assert "without --set" in run_cli("verify", "edited.jsonl", "--set", "rules.tie=graze", status=1).stdout


def test_verify_goes_on_past_a_file_that_it_cannot_read():
    found = run_json("verify", "lost.jsonl", "bout.jsonl", status=2)
    assert (found["ok"], found["problems"][0]["file"], found["logs"][0]["ok"]) == (False, "lost.jsonl", True)


def test_verify_with_a_house_rule():
    graze = ("verify", "bout.jsonl", "--set", "rules.tie=graze")
    text = run_cli(*graze, status=1).stdout
    assert "First pool that changes: step 7 (line 8), after the result below" in text
    assert "First result that changes: step 4 (line 5)" in text
    assert text.index("Miss.") < text.index("With the change") < text.index("Graze: 2 damage")
    found = run_json(*graze, status=1)
    assert (found["step"], found["logs"][0]["pool"]["step"], found["logs"][0]["number"]) == (4, 7, None)
    assert run_json("verify", "bout.jsonl", "--set", "rules.rest_mp=1")["ok"]
    assert (
        "did you mean 'tie'" in run_cli("verify", "bout.jsonl", "--set", "rules.tye=graze", status=2).stderr
    )


def parting(other, status=1):
    found = run_json("diff", "bout.jsonl", other, status=status)
    assert found["same"] == (status == 0)
    return found["step"], " ".join(run_cli("diff", "bout.jsonl", other, status=status).stdout.split())


def test_diff_shows_the_step_and_the_outcomes(tmp_path):
    logged(path := tmp_path / "other.jsonl", BOUT, "weapons.sword.damage=0")
    step, text = parting(path)
    assert step == 2
    for words in ("weapons.sword.damage 1 -> 0", "Hit: 3 damage", "Hit: 2 damage", "ann.hp_left 12 -> 13"):
        assert words in text


def test_diff_of_fights_that_are_set_up_differently_but_go_the_same_way(tmp_path):
    logged(path := tmp_path / "other.jsonl", BOUT, "rules.rest_mp=1", seed=2)
    step, text = parting(path, status=0)
    assert step is None
    assert "same fight, of 7 steps" in text
    assert "seed 1 -> 2" in text


def test_diff_of_other_openings_lengths_and_unspoken_choices(tmp_path, bout):
    logged(path := tmp_path / "other.jsonl", BOUT, "fighters.ann.hp=20")
    step, text = parting(path)
    assert (step, " ann.hp 16 -> 20" in text.partition("Before play:")[2]) == (0, True)
    step, text = parting(save(path, records(bout)[:4]))
    assert (step, "it ends at step 3" in text) == (4, True)
    (lines := records(bout))[1]["command"]["with"] = "sword"
    step, text = parting(save(path, lines))
    assert (step, "command.with nothing -> sword The outcomes are the same." in text) == (1, True)


@pytest.mark.parametrize(("form", "opening"), [("md", "# Yard"), ("html", "<!doctype"), ("csv", "step,")])
def test_export_to_a_file_or_to_standard_output(tmp_path, form, opening):
    run_cli("export", "bout.jsonl", "-o", f"out.{form}")
    written = (tmp_path / f"out.{form}").read_bytes()
    assert written.decode("utf-8-sig").startswith(opening)
    assert run_cli("export", "bout.jsonl", "--format", form).stdout_bytes == written


def test_export_overwrites_only_by_force_and_never_a_log_that_is_open(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    export = ("export", "bout.jsonl", "--format", "md", "-o")
    assert "--format" in run_cli("export", "bout.jsonl", "-o", "notes.txt", status=2).stderr
    assert "--force" in run_cli(*export, "notes.txt", status=2).stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"
    run_cli(*export, "notes.txt", "--force")
    assert "being read" in run_cli(*export, "./bout.jsonl", "--force", status=2).stderr
    with record(start(DUEL), "live.jsonl"):
        assert "in use" in run_cli(*export, "live.jsonl", "--force", status=2).stderr


def test_verify_says_when_a_change_is_one_that_it_cannot_judge(tmp_path):
    run_cli("run", "duel", "--seed", 1, "--log", log := tmp_path / "duel.jsonl")
    assert "the seed cannot change" in run_cli("verify", log, "--set", "seed=9", status=2).stderr
    assert "'tactic' makes no" in run_cli("verify", log, "--set", "fighters.knight.tactic=hold").stderr
