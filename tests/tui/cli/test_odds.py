import csv
import io

import pytest
from icepool import d6

from tests.helpers import run_cli, run_json
from tests.sim.lab.fights import DUEL, saved
from tests.sim.lab.reference import sixtysix_check, successes


def chances(die):
    return pytest.approx({str(value): float(die.probability(value)) for value in die})


@pytest.mark.parametrize(("dice", "tn", "success_on"), [(4, 2, 5), (7, 3, 4)])
def test_a_roll_agrees_with_icepool(dice, tn, success_on):
    odds = run_json("odds", "roll", dice, "--tn", tn, "--set", f"rules.success_on={success_on}")
    rolls = d6.pool(dice).expand().map(lambda f: (sum(x >= success_on for x in f), f.count(1)), star=False)
    fumble = rolls.map(lambda hits, ones: hits < tn and 2 * ones >= dice)
    oddity = rolls.map(lambda hits, ones: hits >= tn and 2 * ones > dice)
    assert odds["successes"] == chances(rolls.marginals[0])
    assert odds["success"] == pytest.approx(rolls.marginals[0].probability(">=", tn))
    assert odds["mishap"] == pytest.approx(
        {"fumble": fumble.probability(True), "oddity": oddity.probability(True)}
    )


@pytest.mark.parametrize("chain", [True, False])
def test_a_check_in_66_agrees_with_icepool(chain):
    odds = run_json(
        "odds", "roll", 4, "--ruleset", 66, "--advantage", 1, "--set", f"rules.chain_sixes={chain}"
    )
    assert odds["successes"] == chances(sixtysix_check(4, chain) + 1)


@pytest.mark.parametrize(
    ("flags", "attack", "defence", "base"),
    [((), 6, 6, 4), (("--defence", "dodge"), 6, 2, 4), (("--nonlethal", "--defense", "none"), 4, 0, 2)],
)
def test_an_attack_agrees_with_icepool(tmp_path, flags, attack, defence, base):
    odds = run_json("odds", "attack", saved(tmp_path), "ANN", "bor", *flags)
    damage = (successes(attack) - successes(defence)).map(lambda net: base + net if net > 0 else 0)
    assert odds["damage"] == chances(damage)
    assert (odds["mean_damage"], odds["down"]) == pytest.approx((damage.mean(), damage.probability(">=", 6)))


def test_a_target_who_arrives_later_defends_and_a_surprised_one_may_not(tmp_path):
    def hit(*changes):
        sets = (word for change in changes for word in ("--set", change))
        return run_json("odds", "attack", saved(tmp_path), "ann", "bor", *sets)["hit"]

    assert hit("fighters.bor.arrives=3") == hit()
    assert hit("fighters.bor.surprised=true", "rules.surprise_defence=none") == pytest.approx(
        1 - (2 / 3) ** 6
    )


def test_a_duel_as_json_text_and_csv(tmp_path):
    command = "odds", "duel", saved(tmp_path, DUEL.replace("simple", "smart"))
    assert run_json(*command)["win"] == pytest.approx({"town": 0.5, "raiders": 0.5})
    text = run_cli(*command).stdout
    assert "raiders  50.00%  ████" in text
    assert "ann and bor played as `simple`" in " ".join(text.split())
    rows = list(csv.DictReader(io.StringIO(run_cli(*command, "--csv", "-").stdout)))
    assert (rows[0]["team"], float(rows[0]["chance"])) == ("town", pytest.approx(0.5))


@pytest.mark.parametrize(
    ("args", "why"),
    [
        (("odds", "duel", "{}", "--set", "fighters.bor.at=D1"), "fistful batch"),
        (("odds", "attack", "{}", "ann", "bob"), "did you mean 'bor'"),
        (("odds", "attack", "{}", "ann", "bor", "--with", "maul"), "no weapon"),
        (("odds", "attack", "{}", "ann", "bor", "--defence", "block"), "no shield"),
        (("odds", "attack", "{}", "ann", "bor", "--choose", "defence"), "NAME=OPTION"),
        (("odds", "attack", "{}", "ann", "bor", "--choose", "defnce=none"), "did you mean 'defence'"),
        (("odds", "attack", "{}", "ann", "bor", "--choose", "defence=block"), "no shield"),
        (("odds", "attack", "{}", "ann", "bor", "--choose", "defence=none", "--defence", "dodge"), "two"),
        (("odds", "roll", "2", "--ruleset", "nowhere.yaml"), "nowhere.yaml"),
        (("matrix", "{}", "--fighter", "nobody"), "no fighter called"),
    ],
)
def test_bad_input_is_explained(tmp_path, args, why):
    file = saved(tmp_path)
    assert why in run_cli(*(file if arg == "{}" else arg for arg in args), status=2).stderr


def test_the_matrix_shows_each_weapon_against_each_armour(tmp_path):
    command = "matrix", saved(tmp_path), "--fighter", "ann"
    found = {(each["weapon"], each["armour"]): each for each in run_json(*command)["matchups"]}
    maul = found["maul", "mail"]
    assert len(found) == 6
    line = next(line for line in run_cli(*command).stdout.splitlines() if line.startswith("maul"))
    assert line.split()[-2:] == [
        f"{maul['damage_per_ap']:.1f}",
        f"{100 * maul['first']:.0f}/{100 * maul['second']:.0f}",
    ]


def test_choose_makes_a_games_own_choices(tmp_path):
    """One base die, which is pushed only on a 2 to 5."""
    ann = "{at: A1, attributes: {strength: 1}, weapons: club}"
    file = saved(tmp_path, f"{{ruleset: push, weapons: {{club: {{}}}}, fighters: {{ann: {ann}, bor: {{}}}}}}")
    command = "odds", "attack", file, "ann", "bor", "--choose", "defence=none", "--choose"
    assert run_json(*command, "push=no")["hit"] == pytest.approx(1 / 6)
    assert run_json(*command, "Push=yes")["hit"] == pytest.approx(1 / 6 + 4 / 36)
    assert "defence none, push yes" in run_cli(*command, "push=yes").stdout


def test_a_roll_can_be_of_a_designers_own_file(tmp_path):
    game = "game: Coins\ntracks: {hp: {size: 3}}\ndice: {sides: 2, success_on: 2}\nattack: [{damage: 1}]\n"
    flags = 3, "--ruleset", saved(tmp_path, game, "coins.yaml"), "--tn", 2
    assert run_json("odds", "roll", *flags)["success"] == pytest.approx(1 / 2)
    assert run_json("odds", "roll", *flags, "--set", "game.dice.sides=4")["success"] == pytest.approx(27 / 32)
    assert run_json("roll", *flags, "--faces", "2,1,2")["successes"] == 2
