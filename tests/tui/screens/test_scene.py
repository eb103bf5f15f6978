from textual.message_pump import MessagePump

from fistful.sim.model.commands import RealDice
from fistful.sim.util.durations import MINUTE
from fistful.tui.screens.play.screen import PlayScreen
from tests.helpers import events, story
from tests.tui.pointing import click_on, until
from tests.tui.screens.table import session_of, shows, type_in
from tests.tui.screenshots import screen_text

FERRY = """
ruleset: 66
fighters:
  "[b]Ida":
    team: folk
    personality: Dry, patient
    ideals: [Pay every debt]
    flaws: [Cannot refuse a bet]
    proficiencies: {lore: {level: 3}, charisma: {level: 2}}
  tam: {team: folk, proficiencies: {notice: {level: 2}}}
"""
OPENING = """
script:
  - {do: describe, text: The river is rising.}
  - {who: tam, do: check, with: notice, difficulty: 1, dice: [4, 2]}
"""


def scene(open_app, session, **options):
    return open_app(lambda app: app.open_play(session), **options)


async def test_the_tables_loop(open_app):
    session = session_of(FERRY + OPENING)
    async with scene(open_app, session) as pilot:
        await until(pilot, lambda: not session.scripted)
        shows(
            pilot, "The river is rising.", "[b]Ida", "Dry, patient", "Pay every debt", "Cannot refuse a bet"
        )
        session.decide(RealDice(("[b]Ida",)), by_person=False)
        await pilot.press("d")
        await type_in(pilot, "Fog", "enter", "l")
        await type_in(pilot, "Row", "enter", "c", "down", "7")
        shows(pilot, "(supernatural)")
        await pilot.press("3", "down", "1", "enter")
        await type_in(pilot, "623", "enter")
        shows(pilot, "rolls 1 die", "reroll")
        await pilot.press("5", "enter")
        assert events(session.fight, "checked")[-1].hits == 2 + 1
        await pilot.press("g", "down", "right", "enter")
        await type_in(pilot, "45", "enter")
        assert [(each.hits, each.success) for each in events(session.fight, "checked")[-2:]] == [
            (3, True),
            (2, False),
        ]
        await pilot.press("n")
        await type_in(pilot, "No", "down")
        await type_in(pilot, "Wet", "enter")
        said = [(each.voice, each.text) for each in events(session.fight, "said")[1:]]
        assert said == [("describe", "Fog"), ("declare", "Row"), ("narrate", "No"), ("consequence", "Wet")]


async def test_rerolls_appear_one_at_a_time(open_app):
    session = session_of(FERRY)
    session.decide(RealDice(("[b]Ida",)), by_person=False)
    async with scene(open_app, session, size=(140, 45)) as pilot:
        pilot.app.pace = 600
        await pilot.press("c", "enter")
        await type_in(pilot, "622", "enter", "6", "enter", "4", "enter")
        seen = []
        for _ in range(4):
            text = screen_text(pilot.app)
            seen.append((text.count("reroll:"), "Success" in text))
            pilot.app.screen._beat()
            await pilot.pause()
        assert seen == [(0, False), (1, False), (2, False), (2, True)]


async def test_nobody_acts_during_the_script_and_space_skips_it(open_app):
    session = session_of(FERRY + OPENING)
    session.paused = True
    async with scene(open_app, session) as pilot:
        await pilot.press("d")
        shows(pilot, "script is playing")
        await pilot.press("space")
        shows(pilot, "Success", "Describe")


async def test_an_extended_test_takes_its_time(open_app):
    session = session_of("fighters: {ann: {attributes: {dexterity: 3}}}")
    session.decide(RealDice(("ann",)), by_person=False)
    async with scene(open_app, session) as pilot:
        await click_on(pilot, "Test")
        await pilot.press("down", "down")
        await type_in(pilot, "4/5m", "enter")
        await type_in(pilot, "562", "enter")
        await type_in(pilot, "556", "enter")
        assert session.state.clock == 10 * MINUTE
        assert "2 of 4" in story(session.fight)
        shows(pilot, "day 1, 00:10")


async def test_an_enemy_turns_the_scene_into_a_fight(open_app):
    session = session_of(FERRY, "fighters.tam.control=human")
    async with scene(open_app, session) as pilot:
        await pilot.press("G", "a", "down", "down")
        await type_in(pilot, "foe", "enter")
        assert session.state.teams == ["folk", "foe"]
        assert isinstance(pilot.app.screen, PlayScreen)


async def test_a_script_plays_on_when_the_machine_stalls(open_app, monkeypatch):
    """A stall can keep one of Textual's one-shot timers from ever firing, so here none of them fires."""
    set_timer = MessagePump.set_timer
    monkeypatch.setattr(
        MessagePump, "set_timer", lambda node, _, *args, **kw: set_timer(node, 3600, *args, **kw)
    )
    session = session_of(FERRY + OPENING)
    async with scene(open_app, session) as pilot:
        await until(pilot, lambda: not session.scripted)
        shows(pilot, "The river is rising.", "Success")
