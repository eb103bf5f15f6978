from itertools import pairwise

import pytest
from textual.screen import Screen

from fistful.sim.engine.gm_forms import gm_forms
from fistful.sim.model.commands import Grant, Note, Place
from fistful.sim.story import line
from fistful.tui.widgets.cards import card_lines, track_text
from fistful.tui.widgets.dialogs import Confirm
from fistful.tui.widgets.form import FormModal
from fistful.tui.widgets.story import ResultLog
from fistful.tui.widgets.text import breaks
from tests.tui.playing import click_on, press, yard
from tests.tui.screenshots import screen_text


def asking(dialog, answers):
    def opening(app):
        app.push_screen(Screen())
        app.push_screen(dialog(), answers.append)

    return opening


def gm_form(title):
    state = yard().state
    forms = gm_forms(state, state.fighters["ann"], (0, 0))
    return FormModal(state, next(form for form in forms if form.title == title))


def test_a_card_shows_the_track_in_four_tiers_and_every_number():
    state = yard("fighters.bor.wounds={lethal: 5, nonlethal: 2}").state  # 15 HP, in tiers of 4, 4, 4 and 3
    lines = [" ".join(text.plain.split()) for text in card_lines(state, state.fighters["bor"], 32)]
    assert lines == ["▲Bo bor 8/15", "XXXX│X//▪│▪▪▪▪│▪▪▪ AP 2/2", "Move 5 MP 4/4 AV 3e 1b", "-2 dice"]


@pytest.mark.parametrize("width", [7, 16, 40])
def test_a_long_track_shrinks_to_fit_and_still_shows_a_scratch(width):
    track = track_text(("X" + "." * 249, *["." * 250] * 3), width).plain
    assert (len(track) <= width, track[0], track.count("│")) == (True, "X", 3)


async def test_a_form_takes_choices_text_and_signed_numbers(open_app):
    answers = []
    async with open_app(asking(lambda: gm_form("Bonus or penalty"), answers)) as pilot:
        assert "a bonus of 0 changes nothing" in await press(pilot, *"fog", "down", "left", "enter")
        await press(pilot, "minus", "1", "2", "down", "down", "right", "enter")
    assert answers == [Grant("bor", "fog", -12)]


async def test_a_form_explains_a_bad_cell_and_is_worked_by_mouse(open_app):
    answers = []
    async with open_app(asking(lambda: gm_form("Move anyone"), answers)) as pilot:
        await click_on(pilot, "ann")
        assert "such as C4" in await press(pilot, "down", "b", "enter")
        await press(pilot, "4")
        await click_on(pilot, "Confirm")
    assert answers == [Place("bor", to=(1, 3))]


async def test_a_dialog_that_is_answered_twice_closes_only_itself(open_app):
    answers, dialog = [], Confirm("Sure?", "")
    async with open_app(asking(lambda: dialog, answers)) as pilot:
        dialog.dismiss(True)
        dialog.dismiss(False)
        await pilot.pause()
        assert (answers, len(pilot.app.screen_stack)) == ([True], 2)


async def test_the_story_wraps_keeps_to_its_end_and_forgets_what_is_undone(open_app):
    session, story = yard(), ResultLog()

    class Page(Screen):
        def compose(self):
            yield story

    async with open_app(lambda app: app.push_screen(Page()), size=(30, 5)) as pilot:
        story.show_lines([*(line(f"line {number}") for number in range(5000)), line("word " * 9 + "end")])
        await pilot.pause()
        assert [row.split()[0] for row in screen_text(pilot.app).splitlines()] == ["line"] * 3 + ["word"] * 2
        session.decide(Note("a ghost"))
        story.show(session.fight.timeline, session.state)
        assert "a ghost" in await press(pilot)
        session.undo()
        story.show(session.fight.timeline, session.state)
        assert (await press(pilot)).split()[:2] == ["Round", "1"]
        assert len(story.lines) == 1


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("ann hits", ["ann hits"]),
        ("ann hits bor for 3", ["ann hits ", "bor for ", "3"]),
        ("a 李李李李李 b", ["a ", "李李李李", "李 b"]),
    ],
)
def test_a_line_breaks_between_words_and_inside_only_those_too_wide(text, rows):
    assert [text[start:end] for start, end in pairwise([0, *breaks(text, 8), None])] == rows
