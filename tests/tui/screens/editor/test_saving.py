from pathlib import Path

from textual.events import Key

from fistful.sim.scenario.bundled import bundled_files
from fistful.tui.screens.editor import panes
from tests.tui.pointing import answer, click_on, until, until_shown


async def test_a_windows_file_keeps_its_bytes_but_for_the_painted_cell(edit, yard):
    def saved(text):
        return text.replace("quiet", "quiet\u2028# é").replace("\n", "\r\n").encode("utf-16")

    text = yard.read_text()
    yard.write_bytes(saved(text))
    async with edit(yard) as (pilot, _):
        await pilot.press("ctrl+s")
        assert yard.read_bytes() == saved(text)
        await pilot.press("right", "#", "ctrl+s")
        assert yard.read_bytes() == saved(text.replace("......", ".#....", 1))


async def test_it_asks_before_dropping_edits_even_when_the_app_quits(edit, yard):
    before = yard.read_text()
    async with edit(yard) as (pilot, screen):
        await pilot.press("right", "#", "ctrl+q")
        await click_on(pilot, "Cancel, and go on")
        assert pilot.app.screen is screen
        await pilot.press("escape")
        menu = pilot.app.screen
        for _ in range(2):  # a key that bounces must close the menu alone
            menu.post_message(Key("c", "c"))
        await until(pilot, lambda: pilot.app.screen is not menu)
        await pilot.pause()
        assert pilot.app.screen is screen
        await pilot.press("escape", "d")
        await until(pilot, lambda: pilot.app.return_code == 0)
    assert yard.read_text() == before


async def test_leaving_can_save_first(edit, yard):
    async with edit(yard) as (pilot, _):
        await pilot.press("right", "#", "escape", "s")
        await until(pilot, lambda: pilot.app.return_code == 0)
    assert ".#...." in yard.read_text()


async def test_it_asks_before_overwriting_a_file_that_changed(edit, yard):
    theirs = yard.read_text().replace("ann", "bea")
    async with edit(yard) as (pilot, screen):
        await pilot.press("right", "#")
        yard.write_text(theirs)
        await pilot.press("ctrl+s")
        await until_shown(pilot, "yard.yaml has changed on disk")
        await pilot.press("enter")
        assert yard.read_text() == theirs
        await pilot.press("ctrl+s", "l")
        assert screen.document.text == theirs

        await pilot.press("~")
        yard.write_text("again")
        await pilot.press("ctrl+s", "o")
        assert yard.read_text() == theirs.replace("......", ".~....", 1)


async def test_with_no_edits_it_follows_the_file(edit, yard, monkeypatch):
    monkeypatch.setattr(panes, "WATCH_SECONDS", 0.02)
    async with edit(yard) as (pilot, screen):
        yard.write_text(yard.read_text().replace("ann", "bea"))
        await until(pilot, lambda: screen.map_editor.pieces[0].name == "bea")
        assert not screen.document.is_edited


async def test_a_bundled_scenario_is_saved_as_a_copy_and_a_failed_save_loses_nothing(edit, yard):
    original, text = bundled_files()["duel"].read_bytes(), yard.read_text()
    async with edit(Path("duel")) as (pilot, screen):
        await pilot.press("ctrl+s")
        await answer(pilot, "no such folder/mine.yaml")
        await until_shown(pilot, "cannot write it")
        await answer(pilot, "yard.yaml")
        await pilot.press("n")
        await answer(pilot, "mine.yaml")
        assert screen.document.path == Path("mine.yaml")
    assert Path("mine.yaml").read_bytes() == original
    assert yard.read_text() == text


async def test_a_wrong_key_at_not_saved_loses_nothing(edit, yard):
    before = yard.read_text()
    painted = before.replace("......", ".#....", 1)
    async with edit(yard) as (pilot, _):
        await pilot.press("right", "#", "escape", "d")
        await until(pilot, lambda: pilot.app.return_code == 0)
    async with edit(yard) as (pilot, screen):
        await pilot.press("escape")  # which does not drop it either
        assert screen.document.text == before
    async with edit(yard) as (pilot, screen):
        await until_shown(pilot, "There are unsaved edits")
        await pilot.press("o", "ctrl+y")
        assert (screen.document.text, yard.read_text()) == (painted, before)


async def test_the_draft_is_on_disk_before_a_crash_and_gone_after_a_save(edit, yard, data_home):
    async with edit(yard) as (pilot, screen):
        await pilot.press("right", "#")
        await until(pilot, lambda: list(data_home.rglob("yard-*.txt")))
        (spare,) = data_home.rglob("yard-*.txt")
        left = spare.read_bytes()
        await pilot.press("ctrl+z")
    assert not spare.exists()
    spare.write_bytes(left)  # as a crash would have left it
    async with edit(yard) as (pilot, screen):
        await pilot.press("r")
        assert screen.document.status == "not saved"
        await pilot.press("ctrl+s")
    assert ".#...." in yard.read_text()
    assert not spare.exists()
