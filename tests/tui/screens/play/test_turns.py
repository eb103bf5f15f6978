from math import comb

from fistful.sim.log.reader import read_log
from fistful.sim.model.state import Ending, Status
from fistful.tui.session import Session
from tests.helpers import events, start
from tests.tui.playing import CLOSE, click_cell, click_on, commands, playing, press, yard
from tests.tui.screenshots import screen_text


def chance_to_hit(attack, defence):
    """More 5s and 6s on one pool than on the other."""

    def exactly(dice, hits):
        return comb(dice, hits) * 2 ** (dice - hits) / 3**dice

    pairs = ((a, d) for a in range(attack + 1) for d in range(min(a, defence + 1)))
    return f"{sum(exactly(attack, a) * exactly(defence, d) for a, d in pairs):.0%}"


async def test_a_fight_is_played_to_its_end_by_keys_and_logged(open_app):
    session = yard("map.grid=hex", "fighters.ann.skills.swords=14", log=True)
    async with open_app(playing(session)) as pilot:
        assert "C2  Move: costs 3, leaves 2  ! threatened by bor" in await press(pilot, "right", "right")
        assert "ann moves to C2 (cost 3)" in await press(pilot, "enter")
        await press(pilot, "A", "tab")
        while not session.state.ended:
            await press(pilot, *(["a", "enter"] if session.state.fighters["ann"].ap else ["e"]))
        assert "Winner: town" in screen_text(pilot.app)
        path = session.writer.path
    assert read_log(path).outcome() == session.fight.outcome


async def test_a_fight_is_played_to_its_end_by_mouse(open_app):
    session = yard("fighters.ann.skills.swords=14")
    async with open_app(playing(session), size=(140, 45), outlined=False) as pilot:
        await click_cell(pilot, (2, 1))
        await click_on(pilot, "End turn")
        await click_on(pilot, "Dodge")
        await click_on(pilot, "Always the best")
        while not session.state.ended:
            if session.state.fighters["ann"].ap:
                await click_cell(pilot, session.state.fighters["bor"].at)
                await click_on(pilot, "Confirm")
                await press(pilot)
            else:
                await click_on(pilot, "End turn")
        assert [event.defence for event in events(session.fight, "defended")][:2] == [
            "dodge",
            "parry",
        ]
        assert session.state.ended is Ending.VICTORY
        assert "Dealt" in screen_text(pilot.app)


async def test_the_odds_of_an_attack_follow_the_form(open_app):
    session = yard(CLOSE)
    async with open_app(playing(session)) as pilot:
        # ann has swords 4 + dexterity 3 + accuracy 2; bor parries with reflexes 2 + clubs 3.
        assert f"{chance_to_hit(9, 5)} to hit" in await press(pilot, "a")
        assert f"{chance_to_hit(7, 5)} to hit" in await press(
            pilot, "down", "down", "right"
        )  # non-lethal costs 2
        assert f"{chance_to_hit(10, 5)} to hit" in await press(pilot, "down", "3")
        shown = await press(pilot, "enter", "D")
        assert "10 dice = swords 4 + dexterity 3 + accuracy 2 - non-lethal 2" in shown
        attack = commands(session)[0]
        assert (attack.target, attack.using, attack.nonlethal, attack.mp) == ("bor", "sword", True, 3)


async def test_each_defence_shows_its_dice_and_odds(open_app, snapshot):
    session = yard(CLOSE)
    async with open_app(playing(session)) as pilot:
        shown = await press(pilot, "e")
        assert shown == snapshot
        assert f"Parry       9 dice: {chance_to_hit(5, 9)} to be hit" in shown
        assert f"Dodge       6 dice: {chance_to_hit(5, 6)} to be hit" in await press(pilot, "right")
        steps = len(session.fight.steps)
        assert "\n ✗ ann has no shield" in await press(pilot, "b")
        assert len(session.fight.steps) == steps
        await press(pilot, "d")
        reply = session.fight.steps[steps].command
        assert (reply.defence, reply.mp) == ("dodge", 1)


async def test_what_is_not_allowed_says_why_and_changes_nothing(open_app):
    session = yard("fighters.ann.at=D2", "fighters.bor.at=H1")
    async with open_app(playing(session)) as pilot:
        assert "✗ E2 is a wall" in await press(pilot, "right", "enter")
        assert "must reach the map's edge" in await press(pilot, "f")
        assert "✗ bor is 4 cells away" in await press(pilot, "a", "enter")
        assert "End turn" in await press(pilot, "escape")
        assert "nothing to undo" in await press(pilot, "u")
    assert commands(session) == []


async def test_undo_takes_back_a_decision_and_what_the_bots_did_after_it(open_app):
    session = yard()
    async with open_app(playing(session)) as pilot:
        before = screen_text(pilot.app)
        assert "bor attacks ann" in await press(pilot, "e")
        steps = list(session.fight.steps)
        assert "Undone: ann ends the turn, and 2 steps after it." in await press(pilot, "u")
        assert (await press(pilot, "right", "left")).replace("  U Redo", "") == before
        assert "Redone: ann ends the turn, and 2 steps after it." in await press(pilot, "U")
        assert session.fight.steps == steps
        assert "nothing to redo" in await press(pilot, "U")


async def test_fleeing_asks_first(open_app):
    session = yard()
    async with open_app(playing(session)) as pilot:
        await press(pilot, "f", "n")
        assert commands(session) == []
        await press(pilot, "f", "y")
    assert session.state.fighters["ann"].status is Status.FLED


async def test_a_cell_with_room_for_both_offers_a_choice_and_then_shows_both(open_app):
    session = yard(CLOSE, "fighters.bor.size=large")
    async with open_app(playing(session)) as pilot:
        assert "Move into its cell" in await press(pilot, "down", "enter")
        shown = await press(pilot, "m")
        assert ("[●An" in shown.replace(" ", ""), "[▲Bo" in shown.replace(" ", "")) == (True, True)
        assert "3 [AnB]" in await press(pilot, "z", "z")


async def test_the_map_picks_a_target_and_a_weapon_that_reaches_it(open_app):
    bow = "weapons.bow={skill: bows, type: edge, damage: 1, range: 9}"
    session = yard(CLOSE, bow, "fighters.ann.weapons=[sword, bow]", "fighters.cob={team: wild, at: D1}")
    async with open_app(playing(session)) as pilot:
        shown = await click_cell(pilot, (3, 0))
        assert "‹ cob ›" in shown
        assert "‹ bow ›" in shown
        assert "‹ bor ›" in await click_cell(pilot, (0, 2))


async def test_a_spell_is_cast_from_its_form(open_app):
    spark = "spells.spark={mp: 2, skill: evocation, type: pure, damage: 3, range: 10}"
    session = yard(spark, "fighters.ann.spells=[spark]", "fighters.ann.attributes.magic=3")
    async with open_app(playing(session), size=(80, 30)) as pilot:
        assert "ann casts spark at bor" in await press(pilot, "c", "enter", "D")


async def test_objectives_and_late_or_surprised_fighters_show(open_app):
    changes = (
        "victory.town.reach=H1",
        "fighters.bor.surprised=true",
        "fighters.cob={team: wild, at: H2, arrives: 3}",
    )
    async with open_app(playing(yard(*changes))) as pilot:
        shown = screen_text(pilot.app)
    for words in ("town: reach ★ H1", "│  ★  │", "bor is surprised", "arrives in round 3"):
        assert words in shown


async def test_a_fight_in_66_is_marked_as_an_addition_and_plays(open_app):
    moves = {"fencing": {"level": 3, "moves": {"lunge": {"reach": 1, "damage": 1}}}}
    fighters = {
        "ann": {"at": "A1", "control": "human", "initiative": 5, "proficiencies": moves},
        "bor": {"at": "B1", "proficiencies": moves},
    }
    session = Session(start({"ruleset": "66", "fighters": fighters}))
    async with open_app(playing(session)) as pilot:
        assert session.game.file.notice in await press(pilot, "a", "enter")
    assert commands(session)[0].using == "lunge"
