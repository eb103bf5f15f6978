import pytest

from fistful.sim.grid import Grid
from fistful.sim.scenario.load import load_scenario
from tests.tui.pointing import answer, click_on, until_shown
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
            await pilot.mouse_down(map_editor, map_editor.offset_of(start))
            await pilot.hover(map_editor, map_editor.offset_of(end))
            await pilot.mouse_up(map_editor, map_editor.offset_of(end))
            await pilot.pause()

        await click_on(pilot, "Cover")
        await drag((1, 2), (4, 2))
        await drag((0, 0), (1, 1))
        await pilot.click(map_editor, map_editor.offset_of((5, 1)))
        await pilot.click(map_editor, map_editor.offset_of((3, 0)))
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
        await pilot.press("2")
        await until_shown(pilot, "ann cannot start there")
        await click_on(pilot, "6×3")
        await answer(pilot, "big")
        await until_shown(pilot, "'big' is not a size")
        await pilot.press("enter", "down", "escape", "enter")
        assert cells(screen)["ann"] == (0, 0)
        assert screen.sketch.board.rows == ("......", "#.....", "......")


async def test_an_added_fighter_is_put_down_where_one_likes(edit, yard):
    async with edit(yard) as (pilot, screen):
        await pilot.press("a", "2", "enter", "down", "down", "enter")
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


@pytest.mark.parametrize(("name", "written"), [("Zoë", "Zoë"), ("[red]x", '"[red]x"')])
async def test_an_added_fighter_can_be_named(edit, yard, name, written):
    async with edit(yard) as (pilot, screen):
        await pilot.press("a", "2")
        await answer(pilot, name)
        assert screen.document.text.splitlines()[-1].startswith(f"  {written}: {{like: imp")
