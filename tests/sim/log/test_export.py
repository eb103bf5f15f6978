import csv
import io
import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from fistful.sim.log.export import FORMATS
from fistful.sim.log.export.page import chart_data, page_data, sheet_rows
from fistful.sim.log.reader import read_log
from fistful.sim.log.summary import summarise
from fistful.sim.log.view.censor import seen_by
from fistful.sim.story.cards import card as card_of
from tests.helpers import scenario
from tests.sim.engine.test_properties import ramble
from tests.sim.log.helpers import BOUT, FROZEN, NAMES, burning_yard, hall, logged, odd_log


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    return odd_log(tmp_path_factory.mktemp("odd") / "odd.jsonl")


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


def at(series, step):
    return next((value for since, value in reversed(series) if since <= step), None)


def check_every_step(timeline):
    data = json.loads(json.dumps(page_data(timeline) | chart_data(summarise(timeline), None, None)))
    for step, state in timeline.walk():
        cards = [(role, card) for role in data["cast"] if (card := at(role["cards"], step.number))]
        assert sorted(
            (r["name"], r["team"], c["at"], c["status"], c["facts"], c["notes"]) for r, c in cards
        ) == sorted(
            (f.name, f.team, f.at and list(f.at), f.status, [*map(list, card.facts)], list(card.notes))
            for f in state.fighters.values()
            for card in [card_of(state.game, f)]
        )
        assert {team: left for team, hp in data["teams"] if (left := at(hp, step.number)) is not None} == {
            team: sum(f.hp_left for f in state.fighters.values() if f.team == team) for team in state.teams
        }
        board = at(data["boards"], step.number)
        assert (board["grid"], *(data["rows"][n] for n in board["rows"])) == (
            state.board.grid,
            *state.board.rows,
        )


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.stem)
def test_html_holds_every_position_and_wound(frozen):
    check_every_step(read_log(frozen).timeline)


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("seed", range(8))
def test_so_it_does_whatever_the_players_and_the_gm_do(ruleset, seed):
    *_, fight = ramble(seed, ruleset)
    check_every_step(fight.timeline)


def test_terrain_is_drawn_as_it_is_at_each_step_with_a_legend(tmp_path):
    log = burning_yard(tmp_path / "fight.jsonl")
    check_every_step(log.timeline)
    (_, before), (step, after) = data_of(FORMATS["html"](log))["boards"]
    assert (step, [ground["name"] for ground in before["legend"]]) == (3, ["open"])
    assert (after["legend"][-1]["name"], after["legend"][-1]["facts"]) == ("<embers>", "costs 2, hazard")
    start, changed, end = FORMATS["md"](log).split("```")[1::2]
    assert "^" not in start
    for drawn in (changed, end):
        assert "  3 . ^ ^ . . .\n" in drawn
        assert "^ <embers>: costs 2, hazard" in drawn


def test_a_sheet_reads_as_words():
    fencing = {"level": 1, "moves": {"lunge": {"reach": 1, "damage": 2}, "bow": {}}}
    ann = {
        "flaws": ["Proud, and loud", "Greedy"],
        "proficiencies": {"fencing": fencing, "lore": {"level": 3}},
    }
    (sheet,) = scenario({"ruleset": "66", "fighters": {"ann": ann}}).fighters
    assert sheet_rows(sheet) == [
        ("Speed", "5"),
        ("Size", "medium"),
        ("Flaws", "Proud, and loud; Greedy"),
        ("Proficiencies", None),
        ("fencing", "level 1, moves (lunge (reach 1, damage 2), bow)"),
        ("lore", "level 3"),
    ]


def test_a_sheet_gives_its_attributes_and_the_numbers_of_its_gear():
    ann = {"attributes": {"strength": 5}, "weapons": ["axe"], "armour": "hide"}
    axe = {"skill": "axes", "type": "edge", "damage": 3}
    gear = {"weapons": {"axe": axe}, "armour": {"hide": {"edge": 2}}}
    rows = dict(sheet_rows(scenario({**gear, "fighters": {"ann": ann}}).fighters[0]))
    assert "strength 5" in rows["Attributes"]
    assert "skill axes" in rows["axe"] and "damage 3" in rows["axe"]
    assert rows["hide"] == "edge 2"


def square(column, row):
    return sorted([x, y] for x in range(column - 1, column + 2) for y in range(row - 1, row + 2))


@pytest.mark.parametrize("team", [None, "party"])
def test_an_area_is_drawn_from_its_declaration_to_its_result(tmp_path, team):
    log = hall(tmp_path / "hall.jsonl")
    first, *others = data_of(FORMATS["html"](seen_by(log, team) if team else log))["frames"]
    assert "aimed" not in first and len(others[-1]["strikes"]) == 4
    assert [(f["aimed"][0], sorted(f["aimed"][1])) for f in others] == [([6, 3], square(6, 3))] * len(others)


def test_a_team_s_page_explains_and_draws_only_what_the_team_knows(tmp_path):
    log = hall(tmp_path / "hall.jsonl")
    whole, ours, theirs = (
        FORMATS["html"](each) for each in (log, seen_by(log, "party"), seen_by(log, "orcs"))
    )

    def auras(html):
        return [(who, gives, sorted(cells)) for who, gives, cells in at(data_of(html)["auras"], 0)]

    def explained(html, step):
        return {name for name, *_ in at(data_of(html)["meanings"], step)}

    knight, imp = ("knight", "heartened", square(1, 4)), ("imp", "cowed", square(7, 4))
    assert [auras(html) for html in (whole, ours, theirs)] == [[knight, imp], [knight], [imp]]
    assert explained(ours, 0) == {"standard", "heartened", "fireball", "burning", "braced", "marked"}
    assert (explained(theirs, 0), explained(theirs, 99)) == (
        {"dread", "cowed"},
        {"dread", "cowed", "burning"},
    )
    assert "cowed" not in ours and "heartened" not in theirs and "On fire" not in theirs


def test_a_condition_that_would_name_a_secret_is_not_explained(tmp_path):
    script = "script=[{do: apply, who: knight, with: marked}]"
    html = FORMATS["html"](
        seen_by(hall(tmp_path / "a.jsonl", "fighters.mage.conditions=[]", script), "party")
    )
    assert "marked" in html and "dread" not in html
