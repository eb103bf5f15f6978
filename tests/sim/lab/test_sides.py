"""Who counts as a team's own: a summons does not, and harm to one's own side earns nothing."""

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.lab.measures import FightEnd
from fistful.sim.lab.review.evidence import BLED, notes
from fistful.sim.lab.study import run_batch
from fistful.sim.log.summary import summarise
from tests.helpers import events, played, run_cli, run_json, scenario, start
from tests.sim.lab.fights import saved

CALLER = """\
templates:
  imp: {hp: 4, attributes: {magic: 3}, traits: brood}
  mite: {hp: 2}
traits:
  pact: {on: {fight_start: {summon: imp}}}
  brood: {on: {fight_start: {summon: mite}}}
actions:
  blight: {target: anyone, range: 20, cost: {ap: 0}, effects: {damage: 4}}
fighters:
  witch: {team: coven, at: A1, initiative: 20, hp: 10, traits: pact, actions: blight}
  page: {team: coven, at: A3, hp: 10}
  boar: {team: beasts, at: H8, initiative: 30, hp: 12, actions: blight}
after_script: stop
"""
RUN = """\
templates: {imp: {hp: 30, traits: brood, skills: {first_aid: 5}}, mite: {hp: 30}}
traits:
  pact: {on: {fight_start: {summon: imp}}}
  brood: {on: {fight_start: {summon: mite}}}
fighters:
  witch: {team: coven, hp: 30, traits: pact, skills: {unarmed: 6, first_aid: 5}}
  newt: {hp: 1}
next: {fighters: {moth: {hp: 1}}, next: {fighters: {slug: {hp: 1}}}}
"""


def blights(*pairs):
    return "".join(f"  - {{who: {who}, do: action, with: blight, target: {whom}}}\n" for who, whom in pairs)


SLAUGHTER = CALLER + "script:\n" + blights(("boar", "imp-1"), ("boar", "mite-1"))
BETRAYAL = CALLER + "script:\n  - {who: boar, do: end_turn}\n" + blights(("witch", "page"), ("witch", "boar"))


def test_a_summons_knows_who_called_it_even_after_the_gm_amends_it():
    fight = played(CALLER + "script: [{do: amend, who: imp-1, set: {speed: 2}}]")
    summoners = {name: fighter.summoner for name, fighter in fight.state.fighters.items()}
    assert summoners == {"witch": None, "page": None, "boar": None, "imp-1": "witch", "mite-1": "imp-1"}


def test_the_death_of_a_summons_costs_its_team_nothing(tmp_path):
    batch = run_batch(scenario(SLAUGHTER), 2, 1, measures=["deaths", "fallen", "hp_lost", "mp_spent"])
    assert batch.fighters["imp-1"]["dead"] == batch.fighters["mite-1"]["dead"] == 1
    assert [mean.value for mean in batch.means.values()] == [0, 0, 0, 0]
    assert batch.death_rates("coven") == {"witch": 0, "page": 0}
    assert batch.fighters["boar"]["dealt"] == 8
    shown = run_cli("batch", saved(tmp_path, SLAUGHTER), "-n", 1, "-j", 1).stdout
    assert "Summoned, and so in no team's losses: imp-1, mite-1." in shown


def test_a_summons_adds_nothing_to_its_teams_hp():
    assert run_batch(scenario(BETRAYAL), 1, 1).costs["coven"].hp_lost.mean == 4 / 20
    assert set(summarise(played(SLAUGHTER).timeline).hp["coven"]) == {20}


def test_summons_stay_behind_and_take_no_part_in_the_camp():
    hurts = "script: [{do: hurt, who: [imp-1, witch], amount: 9}]\nafter_script: continue\n"
    fight = start(RUN + hurts)
    play_out(fight)
    assert list(fight.state.fighters) == ["witch", "slug", "imp-1", "mite-1"]
    aid = [step.command for step in fight.steps if step.command and step.command.kind == "first_aid"]
    assert {(each.who, each.target) for each in aid} == {("witch", "witch")}


def test_a_party_that_only_its_summons_outlives_loses_the_run():
    fight = start(RUN + "script: [{do: hurt, who: witch, amount: 30}]\nafter_script: continue\n")
    play_out(fight)
    assert [ended.winner for ended in events(fight, "fight_ended")] == ["coven", "moth"]


def test_harm_to_an_ally_is_shown_apart_in_a_batch_and_in_a_summary(tmp_path):
    file, log = saved(tmp_path, BETRAYAL), tmp_path / "fight.jsonl"
    fighters = run_json("batch", file, "-n", 2, "-j", 1)["fighters"]
    assert [fighters["witch"][key] for key in ("dealt", "hp_removed", "friendly_fire")] == [4, 4, 4]
    assert (fighters["page"]["taken"], fighters["page"]["hp_lost"]) == (4, 4)
    assert "Damage to its own side" in run_cli("batch", file, "-n", 1, "-j", 1).stdout
    run_cli("run", file, "--log", log)
    summary = run_json("replay", log, "--summary")["summary"]
    for tally in (summary["fighters"]["witch"], summary["teams"]["coven"]):
        assert (tally["dealt"], tally["friendly_fire"]) == (4, 4)
    assert "own side 4" in run_cli("replay", log, "--summary").stdout
    for form in ("md", "html"):
        assert "own side 4" in run_cli("export", log, "--format", form).stdout


@pytest.mark.parametrize("team, dealt, friendly", [("coven", 0, 4), ("beasts", 4, 0)])
def test_a_side_is_the_one_that_the_target_is_on_when_it_is_hurt(team, dealt, friendly):
    amend = f"script:\n  - {{do: amend, who: page, set: {{team: {team}, speed: 2}}}}\n"
    text = CALLER + amend + "  - {who: boar, do: end_turn}\n" + blights(("witch", "page"))
    witch = run_batch(scenario(text), 1, 1).fighters["witch"]
    assert (witch["dealt"], witch["hp_removed"], witch["friendly_fire"]) == (dealt, dealt, friendly)
    tally = summarise(played(text).timeline).fighters["witch"]
    assert (tally.dealt, tally.friendly_fire) == (dealt, friendly)


def test_a_weapons_blow_on_an_ally_is_no_credit():
    text = """\
    fighters:
      ann: {team: town, at: A1, initiative: 9, skills: {unarmed: 12}}
      cyd: {team: town, at: B1, hp: 50}
      bor: {at: H8}
    script: [{who: ann, do: attack, target: cyd, defence: none}]
    after_script: stop
    """
    fighters = run_batch(scenario(text), 5, 1).fighters
    assert fighters["ann"]["friendly_fire"] == fighters["cyd"]["taken"] > 0
    assert fighters["ann"]["dealt"] == fighters["ann"]["hp_removed"] == 0


@pytest.mark.parametrize("text, bled", [(BETRAYAL, ["beasts"]), (SLAUGHTER, [])])
def test_first_blood_is_a_members_and_is_not_drawn_by_its_own_side(text, bled):
    fight = played(text)
    end = FightEnd(fight.scenario, [fight.state])
    assert [note[1] for note in notes(fight, end) if note[0] == BLED] == bled
