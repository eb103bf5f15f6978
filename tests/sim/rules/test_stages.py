"""A run of fights."""

from fistful.sim.bots.autoplay import play_out
from fistful.sim.games.treatment import FirstAid
from fistful.sim.model.commands import NextFight
from tests.helpers import events
from tests.sim.arena import attack, bout, refuses, scores, step, track

WOLF = {"name": "Dusk", "fighters": {"wolf": {"team": "pack", "at": "L4", "tactic": "simple"}}}
RUN = {"party": "red", "next": WOLF}
ON = step("next_fight", None)


def test_survivors_carry_their_wounds_mp_and_treatments_into_the_next_fight():
    hurt = {"wounds": {"lethal": 1, "nonlethal": 1, "ability": {"charisma": 1}}}
    aid = step("first_aid", heal="nonlethal", dice=scores(1))
    lull = {"name": "Lull", "fighters": {"cy": {"team": "red"}}}
    fight = bout(attack(7, mp=2), aid, ON, ann=hurt, party="red", next=lull)
    ann = fight.state.fighters["ann"]
    assert (fight.outcome.fight, fight.state.round, sorted(fight.state.fighters)) == (2, 1, ["ann", "cy"])
    assert (track(fight, "ann"), ann.mp, ann.ability) == ((1, 0), 4, (("charisma", 1),))
    assert fight.state.clock == 3 + 60
    refuses(fight, FirstAid("cy", "ann"), "only once a day")


def test_the_dead_stay_behind_and_the_down_come_along():
    fallen = {
        "cy": {"team": "red", "at": "A5", "wounds": {"lethal": 12}},
        "di": {"team": "red", "at": "B5", "wounds": {"nonlethal": 12}},
    }
    fighters = bout(attack(7), ON, others=fallen, **RUN).outcome.fighters
    assert {name: each.status for name, each in fighters.items()} == {"ann": "up", "di": "down", "wolf": "up"}


def test_only_a_win_for_the_party_leads_on():
    refuses(bout(**RUN), NextFight(), "only a win for red")
    refuses(bout(attack(7, who="bor"), **RUN), NextFight(), "only a win for red")
    refuses(bout(attack(7)), NextFight(), "names no next fight")


def test_bots_treat_and_rest_the_party_and_play_on_in_one_timeline():
    fight = play_out(bout(attack(7), ann={"wounds": {"lethal": 2}}, camp="6 hours", **RUN))
    assert [event.seconds for event in events(fight, "rested")] == [6 * 3600]
    assert (len(events(fight, "fight_ended")), fight.outcome.fight) == (2, 2)


def test_undo_crosses_back_into_the_earlier_fight():
    fight = bout(attack(7), **RUN)
    won = fight.state.copy()
    fight.apply(NextFight())
    fight.undo(fight.timeline.last - 1)
    assert (fight.state, fight.state.scenario.next.name) == (won, "Dusk")


def test_the_next_fight_has_a_script_and_dice_of_its_own():
    test = step("test", stat="dexterity", skill="swords")
    fight = play_out(bout(test, attack(7), party="red", next={**WOLF, "script": [test]}))
    first, second = (roll.faces for roll in events(fight, "rolled") if roll.purpose == "test")
    assert len(first) == len(second) == 7 and first != second
