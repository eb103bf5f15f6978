from fistful.sim.grid import Grid
from fistful.sim.scenario.load import load_scenario
from tests.tui.pointing import answer, click_on, offset_of, until_shown
from tests.tui.screenshots import screen_text


def cells(screen):
    return {piece.name: piece.at for piece in screen.sketch.pieces}


async def test_a_hex_scenario_is_built_by_keys_from_no_file(edit, tmp_path):
    path = tmp_path / "new fight.yaml"
    async with edit(path) as (pilot, screen):
        assert not path.exists()
        await pilot.press("g", "r")
        await answer(pilot, "11 x 7")
        screen.map_editor.move_cursor((0, 0))
        await pilot.press("#", "right", "3", "d", "right", "right", "d", "right", "f", "2", "enter")
        await pilot.press("ctrl+s")
    scenario = load_scenario(path)
    assert (scenario.board.grid, scenario.board.width, scenario.board.height) == (Grid.HEX, 11, 7)
    assert scenario.board.rows[0] == "#~~~......."
    assert scenario.fighters[1].at == (4, 0)


async def test_painting_and_placing_by_mouse_touch_nothing_else(edit, yard):
    before = yard.read_text()
    async with edit(yard) as (pilot, screen):
        map_editor = screen.map_editor

        async def drag(start, end):
            await pilot.mouse_down(map_editor, offset_of(map_editor, start))
            await pilot.hover(map_editor, offset_of(map_editor, end))
            await pilot.mouse_up(map_editor, offset_of(map_editor, end))
            await pilot.pause()

        await click_on(pilot, "Cover")
        await drag((1, 2), (4, 2))
        await drag((0, 0), (1, 1))
        await pilot.click(map_editor, offset_of(map_editor, (5, 1)))
        await pilot.click(map_editor, offset_of(map_editor, (3, 0)))
        await click_on(pilot, "Save")
        painted = before.replace("    ......\nf", "    .++++.\nf")
        assert yard.read_text() == painted.replace("A1", "B2").replace('"F1:F2"', '["F1", "D1"]')

        await pilot.press("u", "u")
        assert screen.document.text == painted
        await click_on(pilot, "Undo")
        assert screen.document.text == before  # the whole stroke is one step
        await pilot.press("ctrl+y")
        assert screen.document.text == painted


async def test_a_refused_change_says_why_and_changes_nothing(edit, yard):
    async with edit(yard) as (pilot, screen):
        await pilot.press("#")
        await until_shown(pilot, "ann cannot start there")
        await click_on(pilot, "6×3")
        await answer(pilot, "big")
        await until_shown(pilot, "'big' is not a size")
        await pilot.press("enter", "down", "escape", "enter")
        assert cells(screen)["ann"] == (0, 0)
        assert screen.sketch.board.rows == ("......", "#.....", "......")


async def test_a_copy_of_a_fighter_is_put_down_where_one_likes(edit, yard):
    async with edit(yard) as (pilot, screen):
        await pilot.press("a", *"imp", "enter", "down", "down", "enter")
        assert screen.document.text == yard.read_text() + "  imp-3: {like: imp, at: A3}\n"


async def test_the_views_and_the_help_fit_any_window(edit, yard):
    async with edit(yard) as (pilot, _):
        assert "Defences" not in screen_text(pilot.app)
        await pilot.press("f4")
        assert "tiers" in screen_text(pilot.app)
        await pilot.press("f4")
        assert "tactic: simple}  # first" in screen_text(pilot.app)
        await pilot.press("f4", "f2")
        await pilot.resize_terminal(140, 45)
        assert "Defences" in screen_text(pilot.app)
        await pilot.resize_terminal(20, 6)
        await pilot.resize_terminal(80, 24)
        assert "Chasm" in screen_text(pilot.app)
        await pilot.press("f1")
        assert "Save under another name" in screen_text(pilot.app)


async def test_picking_a_brush_paints_nothing(edit, yard):
    async with edit(yard) as (pilot, screen):
        await pilot.press("right", "2", "4")
        assert not screen.document.is_edited
        await pilot.press("d", "3", "right", "d")
        assert screen.sketch.board.rows[0] == ".+~..."


async def test_every_map_of_a_run_can_be_painted(edit, yard):
    (last := yard.with_name("last.yaml")).write_text("map: {size: [4, 2]}\nfighters: {rat: {at: D2}}\n")
    first = yard.read_text()
    yard.write_text(first + "next:\n  fighters:\n    ann: {at: B1}\n    bat: {at: C2}\n  next: last.yaml\n")
    async with edit(yard) as (pilot, screen):
        await pilot.press("n", "~", "]", "enter", "down", "enter", "ctrl+s")
        assert "Fight 2/3" in screen_text(pilot.app)
        await pilot.press("tab", *["pageup"] * 2)
        assert screen.sketch.fight == 0  # the map follows the text's cursor
        await pilot.press("escape", "n", "n")
        await until_shown(pilot, "Edit  last.yaml")
        await pilot.press("left", "+", "ctrl+s", "escape")
        assert pilot.app.screen is screen
    _, second, third = load_scenario(yard).chain
    assert yard.read_text().startswith(first)
    assert (second.board.rows[0][:2], second.fighters[0].at) == ("~.", (1, 1))
    assert third.board.rows == ("....", "..+.")
    assert "rows" in last.read_text()
