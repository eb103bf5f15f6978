from threading import Event

from textual.events import Paste

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.study import run_batch
from fistful.sim.scenario.load import load_text
from fistful.tui.screens.editor import checking
from tests.tui.pointing import click_on, until, until_shown
from tests.tui.screenshots import screen_text


async def test_problems_and_numbers_follow_the_text(edit, yard):
    async with edit(yard) as (pilot, screen):
        assert "HP 9 " in screen_text(pilot.app)
        await pilot.press("tab")
        screen.source.move_cursor((7, len("  ann: {team: red, at: A1, hp: 9")))
        await pilot.press("x")
        await until_shown(pilot, "✗ line 8: ")
        assert "HP 9 " not in screen_text(pilot.app)
        await pilot.press("backspace", "1")
        await until_shown(pilot, "HP 91 ")
        assert "No problems" in screen_text(pilot.app)
        await pilot.press("down")
        assert "imp-1  HP 2 " in screen_text(pilot.app)


async def test_a_broken_file_opens_and_each_problem_leads_to_its_line(edit, yard):
    yard.write_text(yard.read_text().replace("hp: 9", "hpp: 9").replace("hp: 2", '"[red]": 2'))
    async with edit(yard) as (pilot, screen):
        assert "2 problems" in screen_text(pilot.app)
        await click_on(pilot, "unknown key '[red]'")
        assert (screen.source.cursor_location, screen.source.has_focus) == ((8, 2), True)
        await pilot.press("f8")
        assert screen.source.cursor_location == (7, 2)
        await pilot.press("escape", "right", "~")
        assert "    .~....\n" in screen.document.text


async def test_a_text_that_is_not_yaml_can_be_mended(edit, yard):
    yard.write_text("fighters: \x1b[31m")
    async with edit(yard) as (pilot, screen):
        assert "\x1b" not in screen_text(pilot.app)
        assert "control code" in screen_text(pilot.app)
        screen.action_grid()
        await until_shown(pilot, "mend")
        await pilot.press("end", *["backspace"] * 6, "enter", "a", ":")
        assert screen.document.text == "fighters:\n  a:"
        await until_shown(pilot, "none with only one team")
        assert screen.map_editor.pieces[0].name == "a"


async def test_the_win_rate_is_the_labs_and_is_never_that_of_an_older_text(edit, yard, monkeypatch):
    monkeypatch.setattr(checking, "FIGHTS", 12)
    monkeypatch.setattr(checking, "PLAY_AFTER", 0)
    async with edit(yard) as (pilot, screen):

        def finished():
            return isinstance(screen.win_rate.result, Batch) and screen.win_rate.result.finished

        await until(pilot, finished)
        first = screen.win_rate.result
        assert first.wins == run_batch(load_text(yard.read_text(), yard), 12, checking.SEED).wins
        assert "in 12 simple fights" in screen_text(pilot.app)

        monkeypatch.setattr(checking, "FIGHTS", 10**6)
        screen.source.become(screen.source.text.replace("hp: 9", "hp: 8"))
        await until(pilot, lambda: isinstance(screen.win_rate.result, Batch) and not finished())
        monkeypatch.setattr(checking, "PLAY_AFTER", 600)
        screen.source.become(screen.source.text.replace("hp: 8", "hp: 1"))
        await until_shown(pilot, "HP 1 ")
        await pilot.pause(0.3)
        assert "Win rate  …" in screen_text(pilot.app)


def test_a_cancelled_check_stops_in_mid_batch(yard, monkeypatch):
    monkeypatch.setattr(checking, "CHECK_AFTER", 0)
    monkeypatch.setattr(checking, "PLAY_AFTER", 0)
    played, stopped = [], Event()
    for checked in checking.check(yard.read_text(), yard, 0, stopped):
        if isinstance(checked.win_rate, Batch):
            played.append(checked.win_rate.fights)
            stopped.set()
    assert len(played) == 1
    assert played[0] < checking.FIGHTS


async def test_play_uses_the_unsaved_text_and_comes_back_to_it(edit, yard):
    yard.write_text(yard.read_text().replace("hp: 9", "control: human, initiative: 50"))
    async with edit(yard) as (pilot, screen):
        await pilot.press("right", "#", "ctrl+p")
        assert pilot.app.session.state.board.rows[0] == ".#...."
        await pilot.app.run_action("leave")
        await pilot.pause()
        assert pilot.app.screen is screen
        assert screen.document.is_edited


async def test_the_last_good_map_stays_while_the_text_is_broken(edit, yard):
    async with edit(yard) as (pilot, screen):
        await pilot.press("tab")
        for good, bad in (("map:", "mapp:"), ("fighters:", "fighter:"), ("  ann: {", "  ann: [")):
            screen.source.become(yard.read_text().replace(good, bad))
            await until(pilot, lambda: screen.sketch.text == screen.document.text)
            await until_shown(pilot, "The last good map")
            assert screen.map_editor.board.width == 6
            assert [piece.at for piece in screen.map_editor.pieces] == [(0, 0), (5, 0), (5, 1)]
        screen.source.become(yard.read_text().replace("A1", "B2"))
        await until(pilot, lambda: screen.map_editor.pieces[0].at == (1, 1))
        assert "The last good map" not in screen_text(pilot.app)


async def test_a_bar_always_marks_the_pane_that_takes_the_keys(edit, yard):
    def bars():
        lines = screen_text(pilot.app).split("\n")
        return {(line.index("┃"), y) for y, line in enumerate(lines) if "┃" in line}

    yard.write_text(yard.read_text().replace("hp: 9", "hpp: 9"))
    async with edit(yard) as (pilot, screen):
        seen = []
        for _ in range(3):
            seen.append(bars())
            await pilot.press("tab")
        assert all(seen) and len(set().union(*seen)) == sum(map(len, seen))
        await pilot.press("shift+tab", "ctrl+z")
        assert screen.problems.has_focus
        screen.source.become(screen.source.text.replace("hpp", "hp"))  # so the list has nothing to focus on
        await until(pilot, lambda: screen.focused in (screen.map_editor, screen.source) and bars())
        for _ in range(3):
            await pilot.press("f4", "tab")
            await click_on(pilot, "Win rate")
            assert bars()


async def test_a_paste_on_the_map_goes_to_the_text_once(edit, yard):
    async with edit(yard) as (pilot, screen):
        for text in ("seed: 12\r\n", "name: Yard\r"):
            pilot.app.post_message(Paste(text))
            await pilot.pause()
        assert screen.document.text == "seed: 12\nname: Yard\n" + yard.read_text()
        assert screen.source.has_focus
