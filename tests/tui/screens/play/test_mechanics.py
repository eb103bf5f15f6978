"""A designer's own mechanics on the play screen."""

import pytest

from fistful.sim.grid import parse_label
from fistful.sim.model.commands import RealDice
from fistful.tui.session import Session
from tests.helpers import events, start
from tests.tui.playing import click_cell, click_on, commands, playing, press
from tests.tui.pointing import offset_of
from tests.tui.screens.play.test_shortcuts import burst
from tests.tui.screenshots import screen_text

CAVE = """
map: {rows: "........\\n........\\n.^......\\n........\\n........"}
numbers: {fury: 0}
traits:
  lucky: {modify: {reroll: 1, explode: 1}}
conditions:
  burning: {lasts: 2 turns, stacks: 3, on: {turn_end: {damage: stacks}}}
  slowed: {modify: {speed: -2, ap: -1}}
  dazed: {cannot: act}
terrain:
  embers: {mark: "^", cost: 2, on: {enter: {apply: burning}}}
actions:
  blast:
    {uses: 2, target: cell, range: 5, area: {burst: 1}, roll: 2, tn: 1, hit: [{damage: 2}, {apply: burning}]}
  roar: {cost: {ap: 0, fury: 2}, target: self, area: {burst: 5}, affects: enemies, effects: {apply: slowed}}
  volley: {target: cell, range: 5, area: {burst: 1}, attack: ranged, roll: 1, hit: {damage: 1}}
fighters:
  ann: {at: A1, control: human, initiative: 9, hp: 20, actions: [blast, roar, volley], numbers: {fury: 1}}
  bor: {at: E1, team: wild, initiative: 2, hp: 20}
  cob: {at: E3, team: wild, initiative: 1, hp: 20}
  eve: {at: D1, team: ann, initiative: 0, hp: 20}
"""
BOTH_GAMES = pytest.mark.parametrize("game", [(), ("ruleset='66'", "traits.lucky.modify={attack: 1}")])


def cave(*overrides):
    return Session(start(CAVE, *overrides))


def missing(shown, *wanted):
    return [words for words in wanted if words not in shown]


def cells(labels):
    return set(map(parse_label, labels.split()))


@BOTH_GAMES
async def test_own_actions_show_their_cost_their_uses_and_why_they_are_refused(open_app, game):
    async with open_app(playing(cave(*game))) as pilot:
        assert not missing(screen_text(pilot.app), "1 Blast (1 AP, 2 left)", "2 ✗ Roar (2 fury)", "fury 1")
        assert "roar needs 2 fury, and ann has 1" in await press(pilot, "2")
        shown = await burst(pilot, "escape", "/", *"roar")
        assert not missing(shown, "Roar  2 fury  ✗ roar needs 2 fury", "Falls on enemies within 5 cells")
        assert "Blast (1 AP, 1 left)" in await burst(pilot, "escape", "1", "enter")


@BOTH_GAMES
async def test_an_area_is_aimed_by_arrows_label_or_mouse_and_drawn_first(open_app, game):
    session = cave(*game)
    async with open_app(playing(session)) as pilot:
        view = pilot.app.screen.panels.map
        shown = await press(pilot, "1")
        assert view.cursor == parse_label("F2"), "the one cell that takes in both enemies and no friend"
        assert view.overlay.area == cells("E1 F1 G1 E2 F2 G2 E3 F3 G3")
        assert not missing(shown, "touches bor and cob", "◎Bo", "◎Co", "●Ev")
        assert "eve: own side!" in await press(pilot, "left")
        assert "beyond blast's range of 5" in await press(pilot, *"c2h5")
        assert not view.overlay.area
        await pilot.hover(view, offset=offset_of(view, (0, 4)))
        assert "touches nobody" in await press(pilot)
        assert (view.overlay.area, commands(session)) == (cells("A4 B4 A5 B5"), [])
        await click_cell(pilot, (4, 3))
    assert [(each.using, each.target) for each in commands(session)] == [("blast", "E4")]


async def test_a_preview_gives_the_chance_of_each_condition_and_the_spared_are_not_drawn(open_app):
    async with open_app(
        playing(cave("fighters.ann.numbers.fury=2", "traits.bold={}", "rules.traits=bold")), size=(140, 40)
    ) as pilot:
        assert "bold" in await press(pilot, "i", "end")
        await press(pilot, "escape")
        chance = f"{1 - (4 / 6) ** 2:.0%}"
        assert f"cob: {chance} to succeed, 1.1 damage, {chance} that it gains burning" in await press(
            pilot, "1"
        )
        await press(pilot, "escape", "2")
        area = pilot.app.screen.panels.map.overlay.area
        assert (cells("E1 E3") <= area, cells("A1 D1") & area) == (True, set())


async def test_what_changes_the_ground_starts_on_a_free_cell_and_says_what_it_will_do(open_app):
    session = cave("actions.blast={target: cell, range: 1, effects: {terrain: embers}}", "fighters.eve.at=B1")
    async with open_app(playing(session)) as pilot:
        assert "turns B2 into embers" in await press(pilot, "1")


async def test_conditions_terrain_and_the_numbers_in_force_are_drawn_and_explained(open_app):
    session = cave("fighters.bor.conditions={name: burning, stacks: 2}", "fighters.ann.conditions=slowed")
    async with open_app(playing(session)) as pilot:
        assert not missing(screen_text(pilot.app), "*Bo", "^ embers", "^·^", "AP 1/1", "Move 3/3")
        shown = await press(pilot, "down", "down", "right")
        assert not missing(shown, "B3 embers", "! enters embers")
        assert "burning ×2 (2 turns)" in await click_on(pilot, "bor")
        shown = await press(pilot, "i", "end")
        assert "[×2, 2 turns] When its turn ends, it takes damage equal to" in shown
        await press(pilot, "escape", "question_mark")
        assert "embers: Costs 2 to enter. When a fighter enters, it gains" in await burst(
            pilot, "slash", *"embers", "enter"
        )


@pytest.mark.parametrize(
    ("override", "offered"),
    [
        ("fighters.ann.conditions=dazed", True),
        ("fighters.ann.ap=0", True),
        ("fighters.ann.ap=0 fighters.ann.numbers.fury=2", False),
    ],
)
async def test_the_end_of_a_turn_is_offered_only_when_no_action_is_left(open_app, override, offered):
    async with open_app(playing(cave(*override.split()))) as pilot:
        assert ("Enter ends the turn" in screen_text(pilot.app)) == offered


async def test_rerolls_and_added_dice_are_typed_and_esc_gives_back_the_use(open_app):
    session = cave("fighters.ann.traits=lucky")
    session.decide(RealDice(("ann",)))
    async with open_app(playing(session)) as pilot:
        await burst(pilot, "1", *"e4", "enter", *"16", "enter")
        assert "Blast (1 AP, 2 left)" in await press(pilot, "escape")
        assert "reroll (lucky)" in await burst(pilot, "1", *"e4", "enter", *"16", "enter")
        assert "added dice (lucky) against cob: 2 dice" in await burst(pilot, "6", "enter")
        await burst(pilot, *"52", "enter")
    assert [roll.faces for roll in events(session.fight, "rolled")] == [(1, 6), (6,), (5, 2)]
    assert [event.successes for event in events(session.fight, "tallied")] == [3]


async def test_each_person_in_an_area_is_asked_for_a_defence(open_app):
    session = cave("fighters.bor.control=human", "fighters.cob.control=human")
    before = session.state.copy()
    async with open_app(playing(session)) as pilot:
        assert not missing(await burst(pilot, "3", "enter"), "ann attacks bor", "Choose a defence")
        assert "ann attacks cob" in await press(pilot, "d")
        await press(pilot, "n")
        assert [event.who for event in events(session.fight, "defended")] == ["bor", "cob"]
        await press(pilot, *"uuu")
        assert session.state == before


async def test_quick_keys_keep_their_order_as_a_dialog_opens_and_closes(open_app, monkeypatch):
    monkeypatch.setattr("fistful.tui.screens.type_ahead._CALM_TURNS", 200)  # as on a busy machine
    async with open_app(playing(cave())) as pilot:
        await press(pilot, "/")
        shown = await burst(pilot, *["escape", "/", *"roar"] * 4, "escape", "1", "enter")
        assert "Blast (1 AP, 1 left)" in shown
