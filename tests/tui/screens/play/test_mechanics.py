"""A designer's own mechanics on the play screen."""

from fistful.sim.grid import Board, Ground
from fistful.sim.model.commands import Place
from fistful.sim.model.state import Affliction, Clock
from fistful.sim.model.views import Entry, Form, Input
from tests.tui.playing import click_cell, commands, playing, press, yard
from tests.tui.screenshots import screen_text


async def test_conditions_and_own_terrain_are_drawn_and_named(open_app):
    session = yard()
    board, embers = session.state.board, Ground("embers", "^", 2, hazard=True, colour="orange")
    session.state.board = Board(board.grid, board.rows, board.diagonals, (embers,)).painted([(6, 0)], "^")
    session.state.fighters["bor"].conditions = (Affliction("poisoned", 2, "ann", Clock.TURNS, 3, False),)
    async with open_app(playing(session)) as pilot:
        shown = screen_text(pilot.app)
        assert [
            words for words in ("│*Bo│", "poisoned ×2 (3 turns)", "^ embers", "^^^") if words not in shown
        ] == []
        await press(pilot, "question_mark")
        assert "embers: costs 2 to enter, acts on whoever enters" in await press(pilot, "end")


async def test_a_cell_is_aimed_at_by_arrows_by_its_label_or_by_mouse(open_app, monkeypatch):
    blink = Form("Blink", Place("ann", to=(0, 0)), (Input("to", "Cell", Entry.CELL),))
    monkeypatch.setattr("fistful.tui.screens.play.pointer.forms", lambda state: [blink])
    session = yard()
    async with open_app(playing(session)) as pilot:
        assert "1 Blink" in screen_text(pilot.app)
        assert "Arrows Aim" in await press(pilot, "1")
        await press(pilot, "right", "enter")
        await press(pilot, "1", "c", "3", "enter")
        await press(pilot, "1")
        await click_cell(pilot, (6, 0))
    assert [command.to for command in commands(session)] == [(1, 0), (2, 2), (6, 0)]
