import pytest
from rich.cells import cell_len
from textual.geometry import Size
from textual.screen import Screen

from fistful.sim.grid import Board, Grid, Terrain
from fistful.tui.theme import DARK, LIGHT
from fistful.tui.widgets.cards import Badge, badges_of
from fistful.tui.widgets.map.drawing import Drawing, tilings
from fistful.tui.widgets.map.tiles import Highlight, Look, MapToken, Overlay, tile
from fistful.tui.widgets.map.view import MapView
from tests.helpers import start
from tests.tui.pointing import offset_of
from tests.tui.screenshots import screen_text

TILINGS = [
    (grid, tiling) for grid in Grid for outlined in (False, True) for tiling in tilings(grid, outlined)
]


def showing(view):
    class Page(Screen):
        def compose(self):
            yield view

    return lambda app: app.push_screen(Page())


def state_on(grid, width, height):
    return start({"map": {"grid": grid, "size": [width, height]}, "fighters": {"a": {"at": "A1"}}}).state


@pytest.mark.parametrize(("grid", "tiling"), TILINGS)
def test_every_place_in_a_body_belongs_to_its_cell(grid, tiling):
    for cell in Board(grid, ("...",) * 3):
        left, top = tiling.region(cell).offset + (tiling.outlined, tiling.rim)  # noqa: RUF005
        places = ((left + x, top + y) for x in range(tiling.body.width) for y in range(tiling.body.height))
        assert {tiling.cell_at(*place) for place in places} == {cell}


def test_the_tips_of_a_hex_belong_to_it():
    tiling = tilings(Grid.HEX, False)[3]  # 8 by 3, so B2 spans columns 12 to 19
    assert [tiling.cell_at(x, 3) for x in (12, 15, 19)] == [(1, 0), (1, 1), (2, 0)]
    assert tiling.cell_at(15, 6) == (1, 1)


@pytest.mark.parametrize(("grid", "tiling"), TILINGS)
def test_neighbours_are_told_apart(grid, tiling):
    board = Board(grid, ("....",) * 4)
    beside = [
        (a, b) for a in board for b, _ in board.exits(a) if grid is Grid.HEX or a[0] == b[0] or a[1] == b[1]
    ]
    assert tiling.outlined or all(tiling.shade(a) != tiling.shade(b) for a, b in beside)


@pytest.mark.parametrize(("grid", "tiling"), TILINGS)
def test_wide_names_and_crowds_keep_every_line_in_its_width(grid, tiling):
    pieces = tuple(
        MapToken(Badge(team, tag), team != 2, False, 0.5) for team, tag in enumerate(["李", "王", "Zo", "9"])
    )
    board = Board(grid, ("." * 5,) * 2)
    drawing = Drawing(board, tiling, DARK, DARK.paper, lambda cell: Look(pieces=pieces[: cell[0]]), (1, 1))
    for y in range(tiling.rim, tiling.height):
        width = sum(cell_len(segment.text) for segment in drawing.line(y, range(5)))
        assert width == 5 * tiling.width + tiling.outlined


def text_of(look):
    return "".join(segment.text for segment in tile(look, Size(3, 1), DARK).lines[0])


def test_terrain_and_highlights_differ_without_colour():
    marks = [{}, {"goal": True}, *({"highlight": each, "marked": True} for each in Highlight)]
    looks = [
        Look(terrain, **mark) for terrain in (Terrain.OPEN, Terrain.ROUGH, Terrain.COVER) for mark in marks
    ]
    looks += [Look(Terrain.WALL), Look(Terrain.CHASM)]
    assert len(set(map(text_of, looks))) == len(looks)


def test_tags_are_short_and_differ():
    names = ["knight", "knave", "Kn", "bandit-1", "bandit-12", "brute-1", "李", "李四", "!!", "[red]Zoë[/]"]
    badges = badges_of(start({"fighters": {name: {} for name in names}}).state)
    tags = [badge.tag for badge in badges.values()]
    assert tags == ["Kn", "Ka", "K", "B1", "12", "1", "李", "四", "?", "Zo"]
    assert len({badge.token[0] for badge in badges.values()}) == len(names)


async def test_arrows_reach_every_hex_and_up_then_down_returns(open_app):
    view = MapView()
    view.show(state_on("hex", 3, 3))
    async with open_app(showing(view)) as pilot:
        seen = {view.cursor}
        for key in ["right", "right", "down", "left", "left", "down", "right", "right"]:
            await pilot.press(key)
            seen.add(view.cursor)
        assert seen == set(view.board)
        for cell in ((1, 1), (1, 2)):
            view.move_cursor(cell)
            await pilot.press("up", "down")
            assert view.cursor == cell


@pytest.mark.parametrize("grid", ["hex", "square"])
async def test_a_large_map_follows_the_cursor_and_keeps_its_labels(open_app, grid):
    view = MapView()
    view.show(state_on(grid, 60, 60))
    async with open_app(showing(view)) as pilot:
        view.move_cursor((59, 59))
        await pilot.pause()
        lines = screen_text(pilot.app).splitlines()
        x, y = offset_of(view, (59, 59))
        assert "BH" in lines[0]
        assert lines[y].startswith("60")
        assert lines[y][x - 2 : x + 3] == "[   ]"
        await pilot.click(view, offset=offset_of(view, (57, 58)))
        assert view.cursor == (57, 58)


@pytest.mark.parametrize("body", [Size(3, 1), Size(4, 1), Size(6, 2)])
def test_the_cursor_leaves_its_fighter_s_team_colour_in_sight(body):
    look = Look(pieces=(MapToken(Badge(1, "Bo"), True, False, 1),), cursor=True)
    parts = [part for line in tile(look, body, DARK).lines for part in line]
    assert [part.style.bgcolor.name for part in parts if "Bo" in part.text] == [DARK.team(1)]
    assert DARK.gold in [part.style.bgcolor.name for part in parts]


def test_a_cell_has_one_highlight():
    overlay = Overlay(area={1}, path={1, 2}, danger={1, 2, 3, 6}, reach={1, 2, 3, 4}, threat={1, 2, 3, 4, 5})
    assert [overlay.highlight(cell) for cell in range(1, 7)] == ["◎", "•", "!", "·", "†", None]


@pytest.mark.parametrize("palette", [DARK, LIGHT])
def test_with_colour_a_highlight_is_a_tint_and_no_mark(palette):
    looks = [Look(highlight=each) for each in (None, *Highlight)]
    assert set(map(text_of, looks)) == {"   "}
    assert len({tile(look, Size(3, 1), palette).fill for look in looks}) == len(looks)


def test_no_two_share_a_tag_even_across_teams_or_in_a_crowd():
    fighters = {f"b{letter}-{n}": {"team": letter} for letter in "xyz" for n in range(1, 41)}
    badges = badges_of(start({"map": {"size": [30, 30]}, "fighters": fighters}).state)
    assert len({badge.tag for badge in badges.values()}) == 120
    assert all(cell_len(badge.tag) <= 2 for badge in badges.values())
