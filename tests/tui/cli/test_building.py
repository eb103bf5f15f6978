import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.bundled import bundled_games, bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.schema import json_schema
from fistful.tui.cli import cli
from tests.helpers import run_cli
from tests.sim.scenario.helpers import BRIDGE


@pytest.fixture
def fistful(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(cli, args, catch_exceptions=False)


@pytest.mark.parametrize("ruleset", bundled_games())
@pytest.mark.parametrize("grid", ["square", "hex"])
def test_new_writes_a_commented_scenario_that_runs(fistful, ruleset, grid):
    assert fistful("new", "my #1 fight.yaml", "--ruleset", ruleset, "--grid", grid).exit_code == 0
    scenario = load_scenario("my #1 fight.yaml")
    assert (scenario.name, scenario.ruleset, scenario.board.grid) == ("my #1 fight", ruleset, grid)
    assert play_out(Fight(scenario, 1)).outcome.ended in (
        "victory",
        "stalemate" * (ruleset == "push"),
    )  # both may fall
    assert fistful("validate", "my #1 fight.yaml").output == "my #1 fight.yaml: ok\n"
    assert Path("my #1 fight.yaml").read_text().startswith("# ")


def test_new_writes_json_to_a_json_file(fistful):
    fistful("new", "fight.json")
    assert list(json.loads(Path("fight.json").read_text())["fighters"]) == ["hero", "thug"]


@pytest.mark.parametrize("name", bundled_scenarios())
def test_a_copy_of_a_bundled_scenario_is_the_same_fight(fistful, name):
    assert fistful("new", "mine.yaml", "--from", name).exit_code == 0
    assert load_scenario("mine.yaml") == load_scenario(name)


@pytest.mark.parametrize(
    "command", [("new",), ("schema", "-o"), ("import", "sheet.csv", "--as", "armor", "-o")]
)
def test_a_file_is_overwritten_only_by_force(fistful, command):
    Path("sheet.csv").write_text("name,edge\nmail,3\n")
    Path("mine").write_text("precious")
    refused = fistful(*command, "mine")
    assert (refused.exit_code, Path("mine").read_text()) == (2, "precious")
    assert "--force" in refused.stderr
    assert fistful(*command, "mine", "--force").exit_code == 0
    assert "fistful" in Path("mine").read_text()


@pytest.mark.parametrize(
    "options", [("--ruleset", "d21"), ("--from", "nothing"), ("--from", "duel", "--grid", "hex")]
)
def test_new_writes_nothing_when_it_is_refused(fistful, options):
    assert fistful("new", "mine.yaml", *options).exit_code == 2
    assert not Path("mine.yaml").exists()


def test_validate_shows_each_problem_with_its_line(fistful):
    Path("good.yaml").write_text(BRIDGE, encoding="utf-8")
    Path("bad.yaml").write_text("fighters:\n  ann: {sped: 3}\n  bor: {ap: two}\n")
    done = fistful("validate", "bad.yaml", "good.yaml", "armoury")
    assert done.exit_code == 2
    assert done.output.splitlines() == [
        "error: bad.yaml:2: unknown key 'sped' in 'ann'; did you mean 'speed'?",
        "  2 |   ann: {sped: 3}",
        "error: bad.yaml:3: 'ap' must be a whole number, not 'two'",
        "  3 |   bor: {ap: two}",
        "bad.yaml: 2 problems",
        "good.yaml: ok",
        "armoury: ok, a library",
    ]


def test_warnings_alone_do_not_fail(fistful):
    Path("fight.yaml").write_text(BRIDGE, encoding="utf-8")
    done = fistful("validate", "fight.yaml", "--json", "--set", "fighters.knight.skills={}")
    warning = {"file": "fight.yaml", "line": 21, "message": "knight uses longsword without its skill, swords"}
    assert (done.exit_code, json.loads(done.stdout)) == (0, {"problems": [], "warnings": [warning]})


def test_validate_gives_problems_as_json(fistful):
    Path("empty.yaml").touch()
    done = fistful("validate", "empty.yaml", "--json")
    assert done.exit_code == 2
    assert [(found["file"], found["line"]) for found in json.loads(done.stdout)["problems"]] == [
        ("empty.yaml", 1)
    ]


def test_schema_prints_json(fistful):
    assert json.loads(fistful("schema").stdout) == json_schema()


def test_import_prints_a_library_and_names_what_it_left_out(fistful):
    Path("sheet.csv").write_text("Name;Damage;Price\naxe;3;10\n")
    done = fistful("import", "sheet.csv", "--as", "weapons")
    assert done.exit_code == 0
    assert done.stdout.endswith("weapons:\n  axe: {damage: 3}\n")
    assert "'Price' was not understood" in done.stderr
    assert json.loads(fistful("import", "sheet.csv", "--as", "weapons", "--json").stdout)["imported"] == {
        "axe": {"damage": 3}
    }
    assert fistful("import", "sheet.csv", "--as", "horses").exit_code == 2


def test_import_writes_json_to_a_json_file_and_never_takes_data_for_the_header(tmp_path):
    sheet, library = tmp_path / "arms.csv", tmp_path / "arms.json"
    sheet.write_text("Name,Damage,Type\naxe,3,edge\nmace,2,blunt\n")
    run_cli("import", sheet, "--as", "weapons", "-o", library)
    assert json.loads(library.read_text())["weapons"]["axe"]["damage"] == 3
    assert "column titles of armour" in run_cli("import", sheet, "--as", "armour", status=2).stderr


@pytest.mark.parametrize("command", ["validate", "show", "run"])
def test_an_old_code_page_is_refused_with_its_line_and_a_way_in(tmp_path, command):
    (file := tmp_path / "a.yaml").write_text("include: b.yaml\nfighters: {a: {}, b: {}}")
    (old := tmp_path / "b.yaml").write_bytes("weapons:\n  épée: {}".encode("cp1252"))
    for source, line in ((old, "b.yaml:2: column 3"), (file, "on its line 2, column 3")):
        said = run_cli(command, source, status=2).stderr
        assert f"{line} is not UTF-8" in said
        assert f"fistful edit {old} --encoding cp1252" in said


def test_an_import_is_printed_in_utf8_whatever_the_code_page(tmp_path):
    (sheet := tmp_path / "a.csv").write_bytes("name,damage\n Щит,2\nbad,x".encode("cp1251"))
    args = ["import", str(sheet), "--as", "weapons", "--encoding", "cp1251", "--skip-bad"]
    assert "Щит: {damage: 2}" in CliRunner(charset="cp1252").invoke(cli, args).stdout_bytes.decode()
