import re

import pytest
from playwright.sync_api import expect

from fistful.sim.log.view.censor import seen_by
from fistful.sim.model.win_chances import Chance, Chances
from fistful.sim.story import verdict
from tests.sim.log.helpers import NAMES, burning_yard, hall, odd_log

PHONES = [(320, 568), (375, 553), (360, 640), (390, 844), (740, 360)]
DESK = (1400, 850)

# The steps at which a line of the caption, or a control, is cut off or out of sight.
OUT_OF_SIGHT = """() => {
  const inside = (inner, outer) => inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1
    && inner.left >= outer.left - 1 && inner.right <= outer.right + 1;
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  return [...frames.keys()].filter((step) => {
    show(step);
    return !["header", "#view", "#caption", "#steps"].every((part) => inside(box(part), screen))
      || !inside(box("#caption .now"), box("#caption"));
  });
}"""

LEAST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, n) => sum + c * [0.2126, 0.7152, 0.0722][n], 0.05);
  const ratios = [...document.querySelectorAll("#story p, #story span, .card *, #teams span")].map((text) => {
    let behind = null;
    for (let each = text; each; each = each.parentElement) {
      const style = getComputedStyle(each);
      if (style.opacity < 1) return 0;
      if (style.backgroundColor !== "rgba(0, 0, 0, 0)") behind ??= style.backgroundColor;
    }
    const pair = [light(getComputedStyle(text).color), light(behind)];
    return Math.max(...pair) / Math.min(...pair);
  });
  return Math.min(...ratios);
}"""


def step_of(page):
    return int(re.search(r"step (\d+) of", page.inner_text("#where"))[1])


@pytest.mark.parametrize("size", PHONES, ids=str)
@pytest.mark.parametrize("name", ["skirmish", "rooftops"])
def test_the_first_screen_of_a_phone_holds_all_that_play_needs(visit, bundled, name, size):
    page = visit(log := bundled(name), size=size)
    assert page.inner_text("#verdict") == verdict(log.fight().state)
    assert page.evaluate(OUT_OF_SIGHT) == []
    assert page.evaluate("[document.documentElement.scrollWidth, scrollY]") == [size[0], 0]
    for control in page.locator("nav > *, #seek").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44


def test_the_story_scrolls_with_the_page_and_a_line_leads_back_to_the_map(visit, bundled):
    page = visit(bundled("skirmish"))
    assert page.evaluate("[story, sheets].map((pane) => pane.scrollHeight - pane.clientHeight)") == [0, 0]
    line = page.locator("#story .step").nth(30)
    line.tap()
    assert step_of(page) == int(line.get_attribute("data-step"))
    expect(page.locator("#map")).to_be_in_viewport()
    assert page.text_content("#caption .now") == line.text_content()


@pytest.mark.parametrize("size", [PHONES[0], DESK], ids=str)
def test_a_token_opens_its_sheet(visit, bundled, size):
    page = visit(bundled("rooftops"), size=size)
    box = page.locator(".token", has_text="Moth").bounding_box()
    press = page.mouse.click if size == DESK else page.touchscreen.tap
    press(box["x"] + box["width"] + (-3 if size == DESK else 3), box["y"] + box["height"] / 2)
    for words in ("Moth", "Quiet, and counts the exits", "level 4, moves (knife (range 6)"):
        expect(page.locator("#sheet")).to_contain_text(words)
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#sheet")).to_be_hidden()


def test_the_address_follows_play_and_can_be_copied(visit, bundled):
    page = visit(bundled("duel"), 3)
    page.select_option("#speed", "250")
    page.tap("#play")
    expect(page.locator("#where")).not_to_contain_text("step 3 of")
    page.tap("#play")
    assert page.evaluate("location.hash") == f"#{step_of(page)}" != "#3"
    page.tap("#link")
    expect(page.locator("#link")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.evaluate("location.href")


def test_space_plays_and_does_not_press_the_last_button_again(visit, bundled):
    page = visit(bundled("duel"), size=DESK)
    page.clock.install(time=0)
    page.clock.pause_at(10)
    page.click("#on")
    for label in ("Pause", "Play"):
        page.keyboard.press("Space")
        assert (page.inner_text("#play"), step_of(page)) == (label, 1)
    page.keyboard.press("Enter")
    assert step_of(page) == 2


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_line_can_be_read_whether_or_not_it_has_been_reached(visit, bundled, tmp_path, scheme):
    for log in (bundled("skirmish"), odd_log(tmp_path / "odd.jsonl")):
        page = visit(log, log.timeline.last * 3 // 4, DESK, scheme)
        assert page.locator(".later").count() == page.locator(".now ~ .step").count() > 0
        assert page.evaluate(LEAST_CONTRAST) >= 4.5


def test_a_run_lists_only_the_teams_of_the_fight_in_hand(visit, bundled):
    page = visit(log := bundled("long-day"))
    opening, end = log.timeline.opening, log.fight().state
    assert opening.teams != end.teams
    for state in (opening, end):
        shown = [text.partition(":")[0] for text in page.locator("#teams > span").all_inner_texts()]
        assert sorted(shown) == sorted(state.teams)
        page.tap("#last")


def test_terrain_changes_with_the_step(visit, tmp_path):
    page = visit(burning_yard(tmp_path / "yard.jsonl"), 2)
    for button, cells, legend in (("#on", 2, ["<embers> (costs 2, hazard)", "open"]), ("#back", 0, ["open"])):
        page.tap(button)
        assert page.locator("#map .mark").all_text_contents() == ["^"] * cells
        assert [text.lstrip("^") for text in page.locator("#legend > *").all_text_contents()] == legend


def test_names_stay_text(visit, tmp_path):
    page = visit(odd_log(tmp_path / "odd.jsonl"), 7)
    assert step_of(page) == 7
    assert page.locator(".token title").all_text_contents() == NAMES
    assert (page.locator("script").count(), page.locator("img, a").count()) == (2, 0)


def test_the_page_charts_the_chances_and_goes_to_the_turning_point(visit, bundled):
    log = bundled("ambush")
    points = [Chance(step, {"escort": win, "bandits": 1 - win}, 400) for step, win in ((0, 0.25), (9, 0.75))]
    page = visit(log, chances=Chances(tuple(points), (9, "escort"), 1))
    expect(page.locator("#teams")).to_contain_text("escort: 25% to win")
    assert page.evaluate(OUT_OF_SIGHT) == []
    page.tap("#turn")
    expect(page.locator("#where")).to_contain_text("the turning point")
    expect(page.locator("#teams")).to_contain_text("escort: 75% to win")
    page.tap("#plot")
    expect(page.locator("#teams")).to_contain_text("HP")


def test_a_team_s_own_page_plays_through_and_gives_an_enemy_a_word_for_health(visit, bundled):
    page = visit(seen_by(bundled("ambush"), "escort"))
    expect(page.locator("#legend")).to_contain_text("unseen")
    expect(page.locator(".card", has_text="lookout")).to_contain_text("unhurt")
    expect(page.locator("#teams")).not_to_contain_text("bandits")
    assert page.evaluate(OUT_OF_SIGHT) == []


@pytest.mark.parametrize("size", [PHONES[0], DESK], ids=str)
def test_a_team_s_page_shows_nothing_beyond_the_step_reached(visit, bundled, size):
    page = visit(log := seen_by(bundled("ambush"), "escort"), size=size)
    endings = ("Round 2", "Luck", verdict(log.timeline.state_at(log.timeline.last)))
    for key, reached in (("Home", False), ("End", True), ("Home", False), ("ArrowRight", False)):
        page.keyboard.press(key)
        assert [words in page.inner_text("body") for words in endings] == [reached] * 3
    assert " of " not in page.inner_text("#where")
    drawn = "".join(path.get_attribute("d") for path in page.locator("#chart path").all())
    assert max(map(int, re.findall(r"[MH](\d+)", drawn))) == 1


SMALL = PHONES[1]


@pytest.fixture
def blast(visit, tmp_path):
    """The page at the step in which the fireball lands."""
    return lambda size=SMALL: visit(log := hall(tmp_path / "hall.jsonl"), log.timeline.last, size)


def centre_of(page, label):
    """Where a cell is on the screen, going by the map's own labels."""
    column, row = (page.locator(".axis").get_by_text(part, exact=True).bounding_box() for part in label)
    return column["x"] + column["width"] / 2, row["y"] + row["height"] / 2


def covers(page, selector, label):
    return page.locator(selector).evaluate_all(
        """(paths, [x, y]) => paths.some((path) =>
          path.isPointInFill(new DOMPoint(x, y).matrixTransform(path.getScreenCTM().inverse())))""",
        centre_of(page, label),
    )


def test_an_area_its_aim_and_auras_are_drawn_on_their_cells(blast):
    page = blast()
    assert [covers(page, "#map .area .tint", cell) for cell in ("F3", "H5", "E4", "G6")] == [1, 1, 0, 0]
    assert [covers(page, "#map .aim", cell) for cell in ("G4", "H4")] == [True, False]
    assert [covers(page, "#map .aura .tint", cell) for cell in ("A6", "I6", "D5")] == [True, True, False]
    for words in ("aimed at G4", "knight's aura: heartened", "imp's aura: cowed"):
        expect(page.locator("#key")).to_contain_text(words)
    page.tap("#first")
    assert page.locator("#map .area, #map .aim").count() == 0


def test_each_condition_has_a_sign_of_its_own_and_is_in_the_key(blast):
    page = blast()
    assert page.locator("#signs .entry:has(.sign)").all_text_contents() == ["Bbraced", "Mmarked", "Buburning"]
    assert page.locator(".token", has_text="mage").locator(".sign").all_text_contents() == ["B", "M"]
    assert page.locator(".token", has_text="orc-1").locator(".sign").all_text_contents() == ["Bu"]
    assert len({each.get_attribute("fill") for each in page.locator("#signs .sign rect").all()}) == 3


@pytest.mark.parametrize("size", [SMALL, DESK], ids=str)
def test_a_condition_trait_action_or_terrain_says_what_it_does(blast, size):
    page = blast(size)
    step, dialog = step_of(page), page.locator("#sheet")

    def says(*wanted):
        for words in wanted:
            expect(dialog).to_contain_text(words)
        page.get_by_role("button", name="Close").click()

    page.locator("#story .term", has_text="fireball").first.click()
    expect(dialog).to_contain_text("Falls on everyone within 1 cell")
    dialog.locator(".term", has_text="burning").click()
    says("When its turn ends, it takes 1 damage.", "<b>On fire</b>")
    page.locator("#signs .entry", has_text="braced").click()
    says("+1 AV", "Now on: mage.")
    page.locator("#legend .entry", has_text="rough").click()
    says("It costs 2 movement to enter.")
    page.evaluate("scrollTo(0, 0)")
    page.mouse.click(*centre_of(page, "K6"))
    says("embers", "When a fighter enters, it takes 2 damage.")
    page.mouse.click(*centre_of(page, "B5"))
    dialog.locator(".term", has_text="standard").click()
    says("Each ally in sight within 1 cell has heartened.")
    assert step_of(page) == step


def test_on_a_small_phone_the_map_comes_first_and_nothing_is_cut_off(blast):
    page = blast()
    box = page.locator("#map").bounding_box()
    assert box["y"] < 40 and box["width"] > 340 and box["height"] > 200
    for words in ("fireball at G4", "orc-1 gains burning", "orc-3 gains burning", "Miss on imp."):
        assert words in page.inner_text("#caption")
    for part in page.locator("#caption, #key, #field").all():
        assert part.evaluate("(e) => [e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth]") == [
            0,
            0,
        ]
    buttons = page.locator("#steps").bounding_box()
    page.tap("#first")
    assert page.locator("#steps").bounding_box() == buttons
