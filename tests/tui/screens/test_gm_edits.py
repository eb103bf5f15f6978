"""The GM hurts, heals, afflicts, amends, paints and recruits, in few keys."""

import pytest

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.gm_forms import amend_form
from fistful.sim.log.export import FORMATS
from fistful.sim.log.follower import Follower
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.model.commands import Hurt, Note, RealDice
from fistful.tui.session import Session
from tests.helpers import events, start
from tests.tui.playing import commands, playing, press, yard
from tests.tui.screens.play.test_shortcuts import burst


def conditions(session, name):
    return {each.name: each.stacks for each in session.state.fighters[name].conditions}


async def test_one_or_several_are_hurt_and_healed(open_app):
    session = yard("fighters.cob={team: wild, at: H1, hp: 30}")
    async with open_app(playing(session)) as pilot:
        await burst(pilot, "tab", "G", "-", "3", "enter")
        await burst(pilot, "G", "-", "1", "0", "down", "space", "2", "enter", "enter")
        await burst(pilot, "G", "+", "+", "2", "enter")
    assert [each.hp - each.hp_left for each in session.state.fighters.values()] == [0, 11, 10]


@pytest.mark.parametrize("session", [yard, lambda: Session.load("rooftops", 1)])
async def test_a_condition_takes_five_keys_even_in_a_scenario_that_defines_none(open_app, session):
    session = session()
    while session.runs_itself:
        session.decide(session.automatic(), by_person=False)
    before, me = session.state.copy(), session.state.active
    async with open_app(playing(session)) as pilot:
        assert "Cannot act or move. Lasts for 1 turn." in await burst(pilot, "G", "c", "s", "t")
        assert "stunned (1 turn)" in await press(pilot, "enter")
        await burst(pilot, "G", "r", "enter")
        assert conditions(session, me) == {}
        await press(pilot, "u")
        assert conditions(session, me) == {"stunned": 1}
        assert "Undone: GM" in await press(pilot, "u")
    assert (session.state, session.state.mechanics.conditions) == (before, {})


async def test_a_sheet_and_the_ground_are_changed_and_a_sign_is_a_change(open_app):
    session = yard("fighters.ann.wounds.lethal=2")
    async with open_app(playing(session)) as pilot:
        assert "Now 4." in await burst(pilot, "G", "e", *"sw")
        await burst(pilot, "down", "+", "2", "enter")
        assert "say which cells of the map" in await burst(pilot, "G", "p", *"wa", "down", *"c1:z9")
        await burst(pilot, "backspace", "backspace", *"d2", "enter")
    ann = session.state.fighters["ann"]
    assert (ann.sheet.skills, ann.lethal) == ({"swords": 6}, 2)
    assert session.state.board.rows[:2] == ("..##....", ".~#.#..."), "bor stands in D2"
    assert "include" not in [command.kind for command in commands(session)]


@pytest.mark.parametrize(
    ("path", "typed", "changes"),
    [
        ("weapons", "+club", "weapons: [sword, club]"),
        ("weapons", "-Sword, +club", "weapons: [club]"),
        ("weapons", "club", "weapons: [club]"),
        ("hp", "-3", "hp: 15"),
        ("armour", "none", "armour: null"),
        ("team", "a: b", 'team: "a: b"'),
        ("other keys", "speed: -4, skills.axes: 2", "speed: 1, skills.axes: 2"),
    ],
)
def test_what_is_typed_for_a_key_of_the_sheet(path, typed, changes):
    form = amend_form(yard().state.fighters["ann"], ("mp",))
    assert form.fill({"path": path, "value": typed}).changes == f"{{{changes}}}"


async def test_a_creature_of_the_bestiary_joins_and_the_log_stands_alone(open_app, monkeypatch):
    session = yard(log=True)
    before, path = session.state.copy(), session.writer.path
    async with open_app(playing(session)) as pilot:
        assert "Rating" in await burst(pilot, "G", "a", "space", *"troll")
        await burst(pilot, "enter", "down", *"g1", "enter")
        troll = session.state.fighters["troll-1"]
        assert (troll.team, troll.at, "regeneration" in troll.sheet.traits) == ("wild", (6, 0), True)
        await press(pilot, "u")
        assert session.state == before
        await burst(pilot, "U", "G", "p", *"em", "down", *"g2", "enter")
        await burst(pilot, "G", "left", "-", "5", "enter")
    session = Session.resume(path)
    while not events(session.fight, "mended"):
        session.decide(choose(session.state))
    session.close()
    assert [(each.who, each.cause) for each in events(session.fight, "mended")] == [
        ("troll-1", "regeneration")
    ]
    monkeypatch.setattr("fistful.sim.scenario.bundled.bundled_files", dict)
    log = read_log(path)
    assert (verify(log), log.timeline.state_at(log.timeline.last)) == (None, session.state)
    assert all("troll-1" in FORMATS[kind](log) for kind in ("md", "html"))
    assert Follower(path, "wild").state.board.ground((6, 1)).name == "embers"


async def test_rolled_initiative_is_asked_for_from_the_first_round(open_app):
    text = "fighters: {ann: {initiative: 1, at: A1}, bor: {initiative: 2, at: H8}}"
    session = Session(
        start(text, "rules.initiative=rolled", "fighters.ann.control=human", "fighters.bor.control=human")
    )
    session.begin_log()
    watcher = Follower(path := session.writer.path)
    async with open_app(playing(session)) as pilot:
        assert "ann rolls 1 die" in await burst(pilot, "G", "d", "e", "enter")
        await burst(pilot, "6", "enter", *"11", "enter")
        assert (session.state.order, commands(session)) == (("ann", "bor"), [RealDice(everyone=True)])
        assert "initiative: 1 die" in await burst(pilot, "e", "e")
        await burst(pilot, "1", "enter", *"55", "enter")
        assert (session.state.round, session.state.order) == (2, ("bor", "ann"))
    assert (verify(read_log(path)), watcher.poll(), watcher.state) == (None, True, session.state)


@pytest.mark.parametrize(("earlier", "asked"), [(Note("kept"), True), (Hurt(("bor",)), False)])
def test_the_first_round_is_not_begun_again_over_a_change_to_the_fight(earlier, asked):
    session = yard("rules.initiative=rolled")
    session.decide(earlier, by_person=False)
    session.decide(RealDice(("ann",)))
    assert session.opening_wanted == asked


@pytest.mark.parametrize(("name", "had"), [("lockpick", "B4"), ("duel", "none")])
def test_the_cell_of_a_task_can_be_read_and_changed(name, had):
    session = Session.load(name, 1)
    fighter = session.state.fighters["thief" if name == "lockpick" else "knight"]
    form = amend_form(fighter, ())
    assert form.suit("path", "task.at") == {"value": had}
    session.decide(form.fill({"path": "task.at", "value": "C2"}))
    assert session.state.fighters[fighter.name].sheet.task.at == (2, 1)
