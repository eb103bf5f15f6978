"""A choice on another's turn. bor and his ally cid both have 12 HP, and ann's sword deals 5 + net."""

import pytest

from fistful.sim.engine.choices import forms
from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record
from fistful.sim.model.commands import Attack, Choose, Defend
from fistful.sim.story.previews import preview
from fistful.sim.util.errors import InputError
from tests.helpers import events, story
from tests.sim.arena import attack, bout, refuses
from tests.sim.rules.own import hp

BODYGUARD = {"within": 1, "takes_blow": True, "cost": {"guards": 1}}


def guarded(*script, reaction=BODYGUARD, at="D2", guards=1, **keys):
    cid = {"team": "blue", "at": at, "traits": "bodyguard"}
    traits = {"bodyguard": {"reaction": reaction}}
    return bout(*script, others={"cid": cid}, traits=traits, numbers={"guards": guards}, **keys)


def test_a_bodyguard_takes_the_blow_while_it_can_pay():
    fight = guarded(attack(1), attack(2))
    assert hp(fight, "bor", "cid") == (12 - 7, 12 - 6)
    assert [event.who for event in events(fight, "defended")] == ["cid", "bor"]
    assert "cid takes the blow for bor." in story(fight)


@pytest.mark.parametrize(
    "keys",
    [
        {"at": "E2"},
        {"guards": 0},
        {"reaction": BODYGUARD | {"when": "ranged"}},
        {"reaction": BODYGUARD | {"default": 0}},
    ],
)
def test_out_of_reach_or_unwilling_it_does_not(keys):
    assert hp(guarded(attack(1), **keys), "bor", "cid") == (6, 12)


def test_a_script_can_decline_and_a_misspelt_reaction_is_refused():
    assert hp(guarded(attack(1, choose={"bodyguard": "no"})), "bor", "cid") == (6, 12)
    with pytest.raises(InputError, match="bodygaurd"):
        guarded(attack(1, choose={"bodygaurd": "no"}))


def test_an_action_that_attacks_draws_it_and_an_area_does_not():
    actions = {"cut": {"attack": "weapon"}, "sweep": {"attack": "weapon", "area": {"burst": 0}}}
    for name, left in (("cut", (12, 6)), ("sweep", (6, 12))):
        step = attack(1, do="action", **{"with": name})
        assert hp(guarded(step, actions=actions, ann={"actions": [*actions]}), "bor", "cid") == left


def test_the_reactor_is_asked_with_a_preview_and_the_wait_resumes_from_a_log(tmp_path):
    fight = guarded()
    fight.apply(Attack("ann", "bor"))
    assert fight.state.decider.name == "cid"
    refuses(fight, Defend("bor"), "it is cid who must answer")
    said = {form.command.option: preview(fight.state, form.command).summary for form in forms(fight.state)}
    assert said["yes"].endswith("to cid") and said["no"].endswith("to bor")
    record(fight, tmp_path / "fight.jsonl").close()
    log = read_log(tmp_path / "fight.jsonl")
    assert verify(log) is None
    resumed = log.fight()
    resumed.apply(Choose("cid", "yes"))
    assert (resumed.state.pending.who, resumed.state.pending.choice) == ("cid", "defence")


def test_effects_come_before_the_dice_and_can_end_the_attack():
    ward = {"reaction": {"effects": {"apply": "warded"}}}
    conditions = {"warded": {"lasts": "turn", "modify": {"damage_taken": -4}}}
    assert hp(bout(attack(1), traits={"ward": ward}, bor={"traits": "ward"}, conditions=conditions)) == (
        12,
        10,
    )
    fight = guarded(attack(0, dice={}), reaction={"within": 1, "effects": {"damage": 12, "to": "attacker"}})
    assert hp(fight) == (0, 12) and not events(fight, "rolled")


def test_exact_odds_go_by_the_default_or_by_what_is_chosen():
    state = guarded().state
    assert staged_attack_odds(state, "ann", "bor").mean_damage == 0
    declined = staged_attack_odds(state, "ann", "bor", choose={"bodyguard": "no"})
    assert declined.mean_damage == pytest.approx(staged_attack_odds(bout().state, "ann", "bor").mean_damage)
