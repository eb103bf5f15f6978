"""What no command replaces, even with --force."""

from pathlib import Path

import pytest

from fistful.sim.log.writer import record
from tests.helpers import run_cli, start
from tests.sim.log.helpers import DUEL, logged

PAIR = '{"include": "gear.json", "fighters": {"a": {}, "b": {}}}'
RUN = "run mine.json --set @changes.txt --log"
BATCH = "batch mine.json --set @changes.txt -n 2 -j 1 --csv"
IMPORT = "import sheet.csv --as weapons -o"
EXPORT = "export done.jsonl --format md -o"
WRITERS = [RUN, BATCH, IMPORT, EXPORT, "schema -o", "new"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.json").write_text(PAIR)
    Path("other.yaml").write_text(DUEL, "utf-8")
    Path("gear.json").write_text('{"weapons": {"axe": {}}}')
    Path("changes.txt").write_text("max_rounds=2")
    Path("sheet.csv").write_text("name,damage\naxe,1")
    logged(Path("done.jsonl"), DUEL, "max_rounds=1")


def refusal(command, file):
    before = Path(file).read_bytes()
    error = run_cli(*command.split(), file, "--force", status=2).stderr
    assert Path(file).read_bytes() == before
    return error


@pytest.mark.parametrize("command", WRITERS)
def test_a_log_in_use_a_read_only_file_or_a_folder(command):
    with record(start(DUEL), "file"):
        assert "in use by another fight" in refusal(command, "file")
    Path("file").chmod(0o444)
    assert "read-only" in refusal(command, "file")
    assert "this is a folder" in run_cli(*command.split(), ".", "--force", status=2).stderr
    Path("file").chmod(0o644)
    run_cli(*command.split(), "file", "--force")
    assert '"name":"Yard"' not in Path("file").read_text("utf-8")
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("command", "file"),
    [
        *((command, file) for command in (RUN, BATCH) for file in ("mine.json", "gear.json", "changes.txt")),
        (IMPORT, "sheet.csv"),
        (EXPORT, "done.jsonl"),
    ],
)
def test_a_file_that_is_being_read_by_any_name(command, file):
    Path("link").hardlink_to(file)
    assert "is being read" in refusal(command, file)
    assert "is being read" in refusal(command, "link")


@pytest.mark.parametrize("command", [RUN, BATCH])
def test_a_file_that_is_named_like_a_scenario(command):
    assert "named like a scenario" in refusal(command, "other.yaml")


@pytest.mark.parametrize(
    "command",
    [
        *(f"{verb} mine.json -j 1 --csv" for verb in ("batch", "worth", "review")),
        *(f"{verb} mine.json -j 1 --vary max_rounds=1,2 --csv" for verb in ("sweep", "balance")),
        "compare mine.json -j 1 --set max_rounds=1 --csv",
        "optimise mine.json -j 1 --prices prices.yaml --csv",
        "review mine.json -j 1 -o",
        "matrix mine.json --csv",
        "run mine.json --log",
        "export done.jsonl --chances --format html -o",
    ],
)
def test_an_output_that_cannot_be_made_is_refused_before_any_fight(command, monkeypatch):
    """A link into a missing folder stands for any place that takes no file, since root may write anywhere."""
    Path("out").symlink_to("missing/out")
    monkeypatch.setattr("fistful.sim.lab.workers.Workers.start", lambda _: pytest.fail("fights were played"))
    result = run_cli(*command.split(), "out", status=2)
    assert "out: cannot write" in result.stderr
    assert not result.stdout
