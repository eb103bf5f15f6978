import pytest
from rich.cells import cell_len

from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.load import load_document
from fistful.tui.app import FistfulApp
from fistful.tui.session import Session
from fistful.tui.theme import DARK, LIGHT
from tests.tui.playing import CLOSE, playing, press, yard
from tests.tui.screenshots import save_svg, screen_text


@pytest.mark.parametrize(("grid", "size"), [("hex", (80, 24)), ("square", (120, 36))])
async def test_a_move_is_weighed(open_app, snapshot, grid, size):
    async with open_app(playing(yard(f"map.grid={grid}")), size) as pilot:
        assert await press(pilot, "right", "right") == snapshot


async def test_names_show_as_typed_and_keep_the_grid_aligned(open_app):
    fighters = {
        "[red]Zoë[/]": {"at": "A1", "control": "human", "attributes": {"reflexes": 9}},
        "李": {"at": "B1", "team": "[b]唐"},
    }
    document = {"name": "[@click=app.quit]x", "map": {"grid": "hex", "size": [12, 5]}, "fighters": fighters}
    async with open_app(playing(Session(Fight(load_document(document), 1)))) as pilot:
        lines = screen_text(pilot.app).splitlines()
        assert lines[0].startswith(" [@click=app.quit]x")
        first, third = (
            next(line for line in lines if line.lstrip().startswith(row)) for row in ("1 [", "3 │")
        )
        assert "[●Zo]▲李│" in first
        assert cell_len(first[: first.index("李│") + 1]) == third.index("│") + 8
        assert "[red]Zoë[/], unarmed" in await press(pilot, "a")
        assert "[red]Zoë[/] misses 李" in await press(pilot, "enter")
        assert "team [b]唐" in await press(pilot, "i")


async def test_a_form_survives_any_size_of_window(open_app):
    async with open_app(playing(yard(CLOSE))) as pilot:
        before = await press(pilot, "a", "down", "right")
        for size in ((140, 45), (20, 6), (80, 24)):
            await pilot.resize_terminal(*size)
            await pilot.pause()
        assert screen_text(pilot.app) == before


async def test_with_no_colour_the_marks_still_tell_everything_apart(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    app = FistfulApp(playing(yard("map.grid=hex")))
    async with app.run_test() as pilot:
        shown = await press(pilot, "right", "right")
    assert "│  ·  │  ·  │  ·  │  !  │  !  │" in shown
    assert "│ ●An │ ~•~ [  •  ] ▲Bo │ ### │" in shown


async def test_the_light_theme_redraws_the_map(open_app, tmp_path):
    async with open_app(playing(yard("map.grid=hex")), outlined=False) as pilot:
        await press(pilot, "f2")
        save_svg(pilot.app, tmp_path / "light.svg")
    picture = (tmp_path / "light.svg").read_text(encoding="utf-8")
    assert LIGHT.paper in picture
    assert DARK.paper not in picture
