"""How few keys the common things take, and that none is lost."""

import re

from textual.events import Key

from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.model.commands import RealDice
from fistful.tui.session import Session
from tests.helpers import events, start
from tests.tui.playing import CLOSE, commands, playing, press, yard
from tests.tui.screens.play.test_turns import chance_to_hit
from tests.tui.screenshots import screen_text


async def burst(pilot, *keys):
    """Keys that all arrive before the app has acted on the first."""
    for key in keys:
        pilot.app.post_message(Key({"+": "plus", "/": "slash"}.get(key, key), key if len(key) == 1 else None))
    return await press(pilot)


async def test_a_distant_enemy_is_attacked_with_the_dice_and_three_more_keys(open_app):
    session = yard("fighters.bor.hp=99", "fighters.ann.skills.swords=0", log=True)
    async with open_app(playing(session)) as pilot:
        assert "real dice are rolled for ann" in await burst(pilot, "G", "d", "1", "enter")
        before = session.state.copy()
        shown = await press(pilot, "tab")
        assert f"Enter moves to C1 and rolls at once. Attack: {chance_to_hit(5, 5)} to hit" in shown
        assert list(pilot.app.screen.panels.map.overlay.path) == [(1, 0), (2, 0)]
        assert "Esc Take it back" in await press(pilot, "enter")
        assert "Taken back: ann moves to C1 (cost 2), and 1 step after it." in await press(pilot, "escape")
        assert session.state == before
        await burst(pilot, "tab", "enter", *"66 521", "enter")
        assert events(session.fight, "rolled")[0].faces == (6, 6, 5, 2, 1)
        await press(pilot, "u")
        assert session.state == before
        await press(pilot, "U")
        assert events(session.fight, "rolled")[0].faces == (6, 6, 5, 2, 1)
        assert "No actions left. Move, or Enter ends the turn." in await burst(pilot, "a", "enter", "s")
        await press(pilot, "enter")
        assert "end_turn" in [command.kind for command in commands(session)]
        path = session.writer.path
    assert verify(read_log(path)) is None
    resumed = Session.resume(path)
    resumed.close()
    assert ("ann" in resumed.typed, "bor" in resumed.typed) == (True, False)


async def test_keys_typed_while_bots_move_wait_for_the_turn_and_pass_a_defence_by(open_app):
    session = yard()
    async with open_app(playing(session)) as pilot:
        assert "Choose a defence" in await burst(pilot, "e", "up", "enter")
        await press(pilot, "d")
        await press(pilot, "d")
        assert [(event.defence, event.bought) for event in events(session.fight, "defended")] == [
            ("dodge", 0)
        ] * 2
        assert session.state.fighters["ann"].at == (0, 0)


async def test_a_signed_number_is_a_change_and_each_pop_up_shows_its_keys(open_app):
    session = yard("fighters.bor.wounds.lethal=8")
    async with open_app(playing(session)) as pilot:
        assert "G GM" in screen_text(pilot.app).splitlines()[-1]
        footer = (await press(pilot, "tab", "G")).splitlines()[-1]
        assert ("←→ Fighter" in footer, "Attack" in footer) == (True, False)
        assert "8 + 1" in await burst(pilot, "w", "+", "1")
        await burst(pilot, "down", "down", "-", "9", "enter")
        assert (session.state.fighters["bor"].lethal, session.state.fighters["bor"].ap) == (9, 0)
        await burst(pilot, "G", "H", "2", "enter")
        assert session.state.fighters["bor"].control == "human"


async def test_forms_start_on_a_legal_target_and_cycle_through_legal_ones(open_app):
    session = yard(
        "weapons.bow={skill: bows, type: edge, damage: 1, range: 9}",
        "spells.mend={mp: 1, skill: healing, heal: 2, range: 9}",
        "fighters.ann.at=D2",
        "fighters.ann.weapons=[sword, bow]",
        "fighters.ann.spells=[mend]",
        "fighters.ann.attributes.magic=3",
        "fighters.bor.at=F2",
        "fighters.cob={team: wild, at: A1}",
        "fighters.dud={team: wild, at: C2, wounds: {lethal: 6}}",
        "fighters.eve={team: town, at: A4, wounds: {lethal: 2}}",
    )
    async with open_app(playing(session)) as pilot:
        shown = await press(pilot, "a")
        assert ("‹ cob ›" in shown, "‹ bow ›" in shown) == (True, True), "a wall hides bor, and dud is dead"
        assert "‹ eve ›" in await press(pilot, "right")
        assert "‹ cob ›" in await press(pilot, "right")
        assert "‹ eve ›" in await press(pilot, "escape", "h")
        assert "‹ eve ›" in await press(pilot, "right"), "nobody else is hurt"


async def test_a_reroll_prompt_shows_the_dice_so_far(open_app):
    moves = {"fencing": {"level": 3, "moves": {"lunge": {"reach": 1, "damage": 1}}}}
    fighters = {
        "ann": {"at": "A1", "control": "human", "initiative": 5, "proficiencies": moves},
        "bor": {"at": "B1"},
    }
    session = Session(start({"ruleset": "66", "fighters": fighters}))
    session.decide(RealDice(("ann",)))
    async with open_app(playing(session)) as pilot:
        shown = await burst(pilot, "a", "enter", *"662", "enter", "1", "enter")
        assert ("ann, lunge: [6 6 2]" in shown, "ann, reroll: [1]" in shown) == (True, True)


async def test_a_bundled_hex_map_shows_whole_even_at_a_choice_of_defence(open_app):
    session = Session.start(
        "spear-and-sword", 1, ["fighters.swordsman.at=D4", "fighters.spearman.initiative=30"]
    )
    async with open_app(playing(session)) as pilot:
        view = pilot.app.screen.panels.map
        for keys in ((), ("a",), ("escape", "e")):
            shown = await press(pilot, *keys)
            assert (view.max_scroll_y, view.max_scroll_x, "\n8 " in shown) == (0, 0, True)
        assert "Choose a defence" in shown
        assert "swordsman attacks" in shown.split("Choose a defence")[0], "the story moves beside the map"


async def test_the_palette_finds_an_action_and_says_why_one_is_refused(open_app):
    session = yard(CLOSE, "fighters.ann.at=B3")
    async with open_app(playing(session)) as pilot:
        assert re.search("Flee +✗ ann must reach the map's edge", await press(pilot, "slash"))
        await burst(pilot, *"spr", "enter")
        await burst(pilot, "/", *"gm note", "enter", *"hi", "enter")
        assert [command.kind for command in commands(session)] == ["sprint", "note"]
