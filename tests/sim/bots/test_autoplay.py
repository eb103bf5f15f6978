"""Scripts: whose turn a step takes, its dice, and its errors."""

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.model.commands import Attack, Defend
from fistful.sim.model.dice import DiceWanted, TypedDice
from fistful.sim.model.die import Counts
from fistful.sim.model.scenario import AfterScript
from fistful.sim.util.errors import IllegalAction, InputError
from tests.helpers import events, played, start, story
from tests.sim.arena import arena, attack, bout, end_turn, step, track, turns

SWING = [6, 5, 5, 4, 3, 2, 2, 1]
PARRY = [5, 4, 4, 3, 2, 2, 1]


def swing(dice):
    return step("attack", target="bor", dice=dice)


def test_a_turn_lasts_until_end_turn_or_another_fighters_step():
    fight = bout(attack(0), attack(0))
    assert (fight.state.active, fight.state.fighters["ann"].ap) == ("ann", 0)


def test_the_turns_in_between_pass_and_the_story_says_so():
    fight = bout(end_turn(), step("sprint"), others={"cy": {"at": "H4", "initiative": 1}})
    assert (turns(fight), fight.state.round) == (["ann", "bor", "cy", "ann"], 2)
    assert [line.strip() for line in story(fight).splitlines() if "passes" in line] == [
        "bor's turn passes.",
        "cy's turn passes.",
    ]


def test_a_step_waits_for_a_late_arrival():
    assert bout(step("sprint", "bor"), bor={"arrives": 3}).state.round == 3


def test_an_attack_and_its_defence_are_two_steps():
    assert [each.command.kind for each in bout(attack(0)).steps[1:]] == ["attack", "defend"]


@pytest.mark.parametrize(
    "dice",
    [SWING + PARRY, {"actor": SWING, "defender": PARRY}, {"actor": {"successes": 3}, "defender": PARRY}],
)
def test_dice_are_the_actors_and_then_the_defenders(dice):
    fight = bout(swing(dice))
    assert [(roll.successes, roll.source) for roll in events(fight, "rolled")] == [
        (3, "script"),
        (1, "script"),
    ]
    assert track(fight) == (2 + 2 + 3, 0)


def test_counts_have_no_faces_and_a_side_left_out_uses_the_seed():
    thrust, parry = events(bout(swing({"actor": {"successes": 2, "ones": 5}})), "rolled")
    assert (thrust.faces, thrust.ones, len(parry.faces), parry.source) == (None, 5, 7, "seed")


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        (SWING, r"needs 15 dice \(8 for ann's sword and 7 for bor's parry\), but lists 8"),
        (SWING * 2, "needs 15 dice .* lists 16"),
        ({"actor": PARRY, "defender": PARRY}, "needs 8 dice"),
        ({"actor": {"successes": 6, "ones": 3}}, "8 dice, which cannot show 6 successes and 3 ones"),
    ],
)
def test_a_wrong_count_says_what_was_needed(dice, message):
    with pytest.raises(InputError, match=message):
        bout(swing(dice))


def test_dice_for_a_step_that_rolls_none_are_an_error():
    with pytest.raises(InputError, match="needs 0 dice"):
        bout(step("sprint", dice=[5]))


def test_an_illegal_step_gives_its_line():
    text = """\
        fighters: {ann: {at: A1}, bor: {at: E1}}
        script:
          - {who: ann, do: sprint}
          - {who: ann, do: attack, target: bor}
    """
    with pytest.raises(InputError, match=r"fight.yaml:4: attack: bor is 4 cells away, beyond .* reach of 1"):
        played(text)


def test_a_step_for_the_down_is_an_error_and_not_an_endless_wait():
    with pytest.raises(InputError, match="bor is dead"):
        bout(attack(7), step("sprint", "bor"), others={"cy": {"team": "blue", "at": "H4"}})


@pytest.mark.parametrize(
    ("keys", "default", "ends"),
    [
        ({}, "stop", False),
        ({}, "continue", True),
        ({"after_script": "continue"}, "stop", True),
        ({"after_script": "stop"}, "continue", False),
    ],
)
def test_after_script_decides_whether_bots_go_on(keys, default, ends):
    assert bool(play_out(start(arena(attack(0), **keys)), AfterScript(default)).state.ended) is ends


def test_typed_dice_are_asked_for_one_roll_at_a_time():
    fight = bout()
    fight.apply(Attack("ann", "bor"))
    before = fight.state.copy()
    for answers, wanted in [([], ("ann", 8)), ([tuple(SWING)], ("bor", 7))]:
        with pytest.raises(DiceWanted) as asked:
            fight.apply(Defend(), TypedDice({"ann", "bor"}, answers))
        assert (asked.value.call.who, asked.value.call.pool.dice) == wanted
    with pytest.raises(IllegalAction, match="has 8 dice, not 7"):
        fight.apply(Defend(), TypedDice({"ann"}, [tuple(PARRY)]))
    assert fight.state == before
    fight.apply(Defend(), TypedDice({"ann", "bor"}, [tuple(SWING), Counts(1)]))
    assert ([roll.source for roll in events(fight, "rolled")], track(fight)) == (["typed", "typed"], (7, 0))


def test_at_camp_bots_give_first_aid_and_medicine_and_rest_before_they_cast():
    skills = {"first aid": 3, "medicine": 3, "unarmed": 12}
    document = {
        "tactic": "simple",
        "camp": "2 hours",
        "spells": {"cure": {"heal": 3, "mp": 1, "range": 5}},
        "fighters": {
            "ann": {"team": "party", "at": "A1", "initiative": 9, "spells": ["cure"], "skills": skills},
            "cid": {"team": "party", "at": "A3", "hp": 30, "wounds": {"lethal": 20}},
            "rat": {"team": "foes", "at": "B1", "hp": 1},
        },
        "next": {"fighters": {"bat": {"team": "foes", "hp": 1}}},
    }
    done = dict.fromkeys(step.command.kind for step in play_out(start(document)).steps[1:])
    assert list(done)[:7] == ["attack", "defend", "first_aid", "medicine", "rest", "cast", "next_fight"]
