import csv
import io
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from fistful.sim.log.export import FORMATS
from fistful.sim.log.reader import read_log
from tests.sim.log.helpers import BOUT, FROZEN, logged

NAMES = ["<script>x</script>", "=1+1", "- [a](b) | *c* `d` &amp;", "1. ![x](http://y) <!-- www.z.com", "@李"]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """A log in which every piece of a user's text is one that could be taken for markup."""
    fighters = {name: {"tactic": "simple", "weapons": [name], "skills": {name: 4}} for name in NAMES}
    document = {
        "name": NAMES[0],
        "description": NAMES[3],
        "map": {"size": [3, 3]},
        "weapons": {name: {"skill": name} for name in NAMES},
        "rules": {"initiative": "rolled"},
        "fighters": fighters,
        "script": [{"do": "note", "text": f"# {name}\n\n    {name}"} for name in NAMES],
    }
    logged(path := tmp_path_factory.mktemp("odd") / "odd.jsonl", document)
    return read_log(path)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(key for key, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


def rows_of(log):
    return list(csv.DictReader(io.StringIO(FORMATS["csv"](log).lstrip("\ufeff"), newline="")))


def test_csv_has_a_row_for_each_roll(tmp_path):
    logged(path := tmp_path / "fight.jsonl", BOUT)
    rows = rows_of(read_log(path))
    assert [(row["step"], row["who"], row["successes"]) for row in rows] == [
        *(("2", "ann", "1"), ("2", "李", "0"), ("4", "ann", "1")),
        *(("4", "李", "1"), ("7", "李", "3"), ("7", "ann", "1")),
    ]
    assert list(rows[0].values()) == [
        *("2", "1", "1", "ann", "red", "attack", "sword", "swords 3 + dexterity 2"),
        *("5", "5 2 2 2 4", "5", "1", "1.667", "0", "script"),
    ]


def test_no_cell_of_a_csv_is_a_formula(odd):
    rows = rows_of(odd)
    assert {row["who"] for row in rows} == {name if name[0] in "<1" else f"'{name}" for name in NAMES}
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())


def test_markdown_renders_names_as_they_were_typed(odd):
    text = FORMATS["md"](odd)
    page = Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
    ours = {
        "h1",
        "h2",
        "h3",
        "p",
        "ul",
        "li",
        "strong",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "pre",
        "code",
    }
    assert set(page.tags) == ours
    assert (page.tags.count("h1"), page.tags.count("code")) == (1, 2)
    for name in NAMES:
        assert name in page.texts
        assert f"GM notes: # {name} {name}" in page.texts
    assert not re.search(r"<|://|www\.", text)


def test_markdown_tells_the_whole_story(tmp_path):
    logged(path := tmp_path / "fight.jsonl", BOUT)
    text = FORMATS["md"](read_log(path))
    assert text.startswith("# Yard (FistFulla6, seed 1)\n")
    assert "\n### Round 1\n\n- **ann** attacks **李** with sword.\n    - **ann**, sword: 5 dice" in text
    assert "        - [**5** 2 2 2 4] 1 success\n" in text
    assert "| 1 | ann | red | up | A1 | 12/16 |" in text
    assert "| ann | 3 | 4 | 1/2 (50%) | parry 1 | 3 | 5.0 | -2.0 |" in text


def data_of(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])


def test_html_keeps_names_as_text_and_loads_nothing(odd):
    html = FORMATS["html"](odd)
    page = Page(html)
    assert page.tags.count("script") == 2
    assert not page.attributes & {"src", "href"}
    assert "default-src 'none'" in html
    assert set(NAMES) <= set(page.texts)
    assert [role["name"] for role in data_of(html)["cast"]] == NAMES


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.stem)
def test_html_holds_every_position_and_wound(frozen):
    log = read_log(frozen)
    data = data_of(FORMATS["html"](log))
    for step, state in log.timeline.walk():
        shown = {}
        for role in data["cast"]:
            cards = [card for since, card in role["cards"] if since <= step.number < role.get("until", 999)]
            if cards:
                assert role["name"] not in shown
                shown[role["name"]] = (cards[-1]["at"], cards[-1]["status"], dict(cards[-1]["facts"])["HP"])
        assert shown == {
            name: (f.at and list(f.at), f.status, f"{f.hp_left}/{f.hp}") for name, f in state.fighters.items()
        }
        assert data["boards"][data["frames"][step.number]["board"]]["grid"] == state.board.grid


BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_a_browser_draws_the_step_that_a_link_names(tmp_path, odd):
    (file := tmp_path / "fight.html").write_text(FORMATS["html"](odd), "utf-8")
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [BROWSER, *flags, "--dump-dom", f"{file.as_uri()}#7"]
    html = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    assert f"step 7 of {odd.timeline.last}" in html
    assert html.count('<g class="token ') == len(NAMES)
    assert Page(html).tags.count("script") == 2
