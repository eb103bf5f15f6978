"""First aid, medicine and rest. ann has 6 dice for first aid, and 7 for medicine where she has the skill."""

import pytest

from fistful.sim.games.rest import Rest
from fistful.sim.games.treatment import FirstAid, Medicine
from tests.helpers import events, story
from tests.sim.arena import attack, bout, camp, pools, refuses, rest, step, track

DOCTOR = {"skills": {"medicine": 5}}


def hurt(lethal=0, nonlethal=0, **keys):
    return {"wounds": {"lethal": lethal, "nonlethal": nonlethal, **keys}}


def treat(do, successes, **keys):
    return attack(successes, do=do, **keys)


def each_roll(successes):
    return {"actor": {"successes": successes}}


@pytest.mark.parametrize(("heal", "after"), [("nonlethal", (2, 0)), ("lethal", (0, 3))])
def test_first_aid_heals_its_successes_or_half_rounded_up_at_a_minute_each(heal, after):
    fight = camp(treat("first_aid", 3, heal=heal), bor={"at": "J5", **hurt(2, 3)})
    assert (track(fight), fight.state.clock) == (after, 180)


@pytest.mark.parametrize(("target", "dice"), [("bor", 6 - 2 - 2), ("ann", 6 - 2)])
def test_both_penalties_count_but_ones_own_only_once(target, dice):
    assert pools(camp(treat("first_aid", 0, target=target), ann=hurt(3), bor=hurt(3))) == [dice]


def test_treating_the_down_costs_four_tiers():
    fight = camp(treat("first_aid", 1, heal="nonlethal", mp=3), bor=hurt(0, 12))
    assert (pools(fight), fight.outcome.fighters["bor"].status) == ([6 - 8 + 3], "up")


@pytest.mark.parametrize("command", [FirstAid, Medicine])
def test_a_treatment_is_once_a_patient_in_the_24_hours_after_it(command):
    fight = camp(treat(command.kind, 1), rest("23 hours 59 minutes"), ann=DOCTOR, bor=hurt(2))
    refuses(fight, command("bor", "bor"), "only once a day; the next is in 1 minute")
    fight.apply(command("ann", "ann"))
    fight.apply(Rest("1 minute"))
    fight.apply(command("ann", "bor"))
    assert [event.target for event in events(fight, "began")] == ["bor", "ann", "bor"]


@pytest.mark.parametrize("command", [FirstAid("ann", "ann"), Medicine("ann", "ann"), Rest()])
def test_there_is_no_healing_while_enemies_stand(command):
    refuses(bout(ann=hurt(1)), command, "during a fight")


@pytest.mark.parametrize("command", [FirstAid("ann", "bor"), Medicine("ann", "bor")])
def test_the_dead_do_not_heal(command):
    fight = bout(attack(7), rest("7 days"), rules={"recovery_penalty": False})
    assert track(fight) == (12, 0)
    refuses(fight, command, "the dead do not heal")


@pytest.mark.parametrize(("successes", "left"), [(2, 3), (5, 2), (6, 1)])
def test_medicine_restores_a_point_for_every_three_successes(successes, left):
    fight = camp(
        treat("medicine", successes, restore="strength"), ann=DOCTOR, bor=hurt(ability={"strength": 3})
    )
    assert fight.state.fighters["bor"].ability == (("strength", left),)


def test_medicine_adds_its_successes_to_the_next_recovery_of_its_kind_only():
    script = [treat("medicine", 2, heal="lethal"), rest("12 hours", dice=each_roll(0))]
    fight = camp(*script, ann=DOCTOR, bor=hurt(4, 1))
    assert (track(fight), fight.state.clock) == ((2, 1), 12 * 3600)


def test_medicine_works_for_a_patient_with_no_dice():
    script = [treat("medicine", 2, heal="nonlethal", mp=3), rest("1 hour")]
    fight = camp(*script, ann=DOCTOR, bor=hurt(2, 10))
    assert (pools(fight), track(fight)) == ([7 - 8 + 3, 0], (2, 8))


def test_recovery_is_hourly_for_non_lethal_and_six_hourly_for_lethal():
    fight = camp(rest("13 hours", dice=each_roll(1)), bor=hurt(5, 2))
    assert track(fight) == (3, 0)
    assert pools(fight) == [8 - 4, 8 - 4, 8 - 2, 8 - 2]  # with 7, 6, 5 and 4 lost


def test_a_rest_rolls_hour_by_hour_in_the_files_order_non_lethal_first():
    fight = camp(rest("6 hours", dice=each_roll(0)), ann={"initiative": 0, **hurt(1, 1)}, bor=hurt(1))
    assert [(roll.who, roll.label.split()[0]) for roll in events(fight, "rolled")] == [
        *[("ann", "non-lethal")] * 6,
        ("ann", "lethal"),
        ("bor", "lethal"),
    ]


def test_rest_adds_up_and_treatment_is_not_rest():
    script = [rest("5 hours"), treat("first_aid", 5, heal="nonlethal"), rest("59 minutes")]
    fight = camp(*script, bor=hurt(2))
    assert len(pools(fight)) == 1
    fight.apply(Rest("1 minute"))
    assert (len(pools(fight)), fight.state.clock) == (2, 6 * 3600 + 300)


def test_someone_with_no_dice_never_heals_unaided_and_the_story_says_so_once():
    fight = camp(rest("365 days"), bor=hurt(6, 6))
    assert (track(fight), pools(fight), story(fight).count("cannot heal unaided")) == ((6, 6), [], 1)


def test_the_down_give_no_treatment():
    refuses(camp(step("sprint"), bor=hurt(0, 12)), FirstAid("bor", "ann"), "bor is down")
