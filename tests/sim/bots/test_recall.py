import pytest

from fistful.sim.bots import tactics
from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.load import load_scenario

HOUSE_RULES = (
    "rules.defence_cost=1",
    "rules.repeat_defence_penalty=1",
    "rules.opportunity_attacks=true",
    "rules.ranged_in_melee=2",
    "rules.initiative=rolled",
    "rules.fumble=lose_ap",
)


@pytest.mark.parametrize("rules", [(), HOUSE_RULES], ids=["as written", "house rules"])
@pytest.mark.parametrize("name", ["duel", "spear-and-sword", "wrestler"])
def test_a_recalled_choice_is_the_one_that_would_be_made_afresh(name, rules, monkeypatch):
    duel = load_scenario(name, rules)
    first = [play_out(Fight(duel, seed)).steps for seed in range(30)]
    assert tactics.CHOICES
    monkeypatch.setattr(tactics, "position", lambda *_: None)
    assert first == [play_out(Fight(duel, seed)).steps for seed in range(30)]
