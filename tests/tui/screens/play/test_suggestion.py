"""The key that suggests a turn. Ann is at A2 with a sword and two AP, three cells from bor."""

from fistful.sim.bots.planner.suggestion import suggest
from fistful.sim.engine.fight import Fight
from fistful.sim.model.commands import Defend
from tests.tui.playing import commands, playing, press, yard

TOUGH = "fighters.bor.hp=60", "fighters.bor.control=human"


async def test_a_turn_is_drawn_then_played_and_undone_as_one(open_app):
    session = yard(*TOUGH)
    session.always_best.add("bor")
    async with open_app(playing(session)) as pilot:
        shown = await press(pilot, "P")
        panel = pilot.app.screen.panels.panel
        steps = [step.command for step in panel.steps]
        assert "A turn for ann" in shown and "1 Move to" in shown and "2 Sword on bor" in shown
        assert steps[0].to in panel.overlay.path and panel.overlay.area == {(3, 1)}
        assert "A turn for ann" not in await press(pilot, "escape") and commands(session) == []
        await press(pilot, "P", "enter")
        assert [command for command in commands(session) if command.who == "ann"] == steps
        assert session.state.active == "bor"
        await press(pilot, "u")
        assert commands(session) == []


async def test_it_hands_the_turn_back_when_the_target_falls_early(open_app):
    """A blow of average dice leaves bor standing, so the plan has two. The seed is one that needs one."""
    ogre = "fighters.ann.skills.swords=15", "fighters.ann.mp=0", "fighters.bor.hp=12", "fighters.bor.mp=0"
    for seed in range(99):
        session = yard(*ogre, "fighters.cur={team: wild, arrives: 9}")
        session.fight.seed = seed
        if first_blow_fells(session):
            break
    async with open_app(playing(session)) as pilot:
        assert (await press(pilot, "P")).count("Sword on bor") == 2
        await press(pilot, "enter")
        assert session.state.fighters["bor"].hp_left == 0
        assert (session.state.active, session.state.fighters["ann"].ap) == ("ann", 1)


def first_blow_fells(session):
    fight = Fight(session.fight.scenario, session.fight.seed)
    for step in suggest(fight.state):
        if not fight.state.pending:
            fight.apply(step.command)
    fight.apply(Defend())
    return not fight.state.fighters["bor"].hp_left
