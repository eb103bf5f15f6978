import pytest

from fistful.sim.log.reader import read_log
from fistful.sim.log.store import recent_logs
from fistful.sim.model.commands import EndTurn
from tests.helpers import run_cli
from tests.tui.playing import yard


@pytest.fixture
def sessions(monkeypatch):
    """The sessions that the command would have opened in a terminal."""
    opened = []

    class App:
        open_play = staticmethod(opened.append)

    monkeypatch.setattr("fistful.tui.app.require_terminal", lambda: None)
    monkeypatch.setattr("fistful.tui.app.run_app", lambda opening: opening(App) or opened[-1].writer.path)
    yield opened
    for session in opened:
        session.close()


@pytest.mark.parametrize("args", [(), ("play", "duel"), ("edit", "new.yaml")])
def test_without_a_terminal_the_app_says_so_and_leaves_no_log(args):
    assert "needs a terminal" in run_cli(*args, status=2).stderr
    assert recent_logs() == []


def test_a_bad_scenario_is_reported_before_the_terminal_is():
    assert "did you mean 'duel'" in run_cli("play", "duell", status=2).stderr


def test_a_fight_is_logged_in_the_data_directory(sessions):
    said = run_cli("play", "duel", "--seed", 4, "--set", "max_rounds=3").stdout
    (log,) = recent_logs()
    assert str(log.path) in said
    assert (read_log(log.path).seed, sessions[0].fight.scenario.max_rounds) == (4, 3)


def test_a_file_is_overwritten_only_by_force(sessions, tmp_path):
    file = tmp_path / "fight.jsonl"
    file.write_text("precious")
    assert "--force" in run_cli("play", "duel", "--log", file, status=2).stderr
    assert file.read_text() == "precious"
    run_cli("play", "duel", "--log", file, "--force", "--seed", 2)
    assert read_log(file).seed == 2


def test_a_log_is_taken_up_where_it_ends(sessions):
    first = yard(log=True)
    first.decide(EndTurn("ann"))
    path = first.writer.path
    first.close()
    assert "its own seed" in run_cli("play", path, "--seed", 1, status=2).stderr
    run_cli("play", path)
    assert sessions[0].state.active == "bor"
