import re
import shlex
from random import Random

import pytest

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.review import checks
from fistful.sim.lab.review.evidence import MOPPED, Evidence, Experiment
from fistful.sim.lab.review.study import ReviewStudy
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import run_batch
from fistful.sim.lab.tally import OutcomeKind, Tally
from tests.helpers import run_cli, run_json
from tests.sim.lab.fights import DUEL, RUN, WIZARD, answer, saved, varied

pytestmark = pytest.mark.slow

SOUND = ("fighters.ann.hp=16", "rules.wound_penalty=1")
PLANTED = {
    ("one_sided", "town"): (
        80,
        "fighters.bor.skills.swords=0",
        "fighters.bor.hp=1",
        "fighters.bor.weapons=[]",
        "fighters.ann.hp=30",
    ),
    ("deadly", "town"): (60, *WIZARD),
    ("draws", "Yard"): (20, "max_rounds=1", "fighters.ann.hp=30"),
    ("first_strike", "Yard"): (200, "weapons.sword.damage=30", "weapons.sword.accuracy=9"),
    ("decided_early", "Yard"): (80, "fighters.ann.hp=44", "rules.wound_penalty=9", "weapons.sword.damage=0"),
    ("unused", "maul"): (100, "fighters.ann.weapons=[sword, maul]"),
    ("idle", "cyd"): (
        200,
        r'map={rows: "..#.\n..##"}',
        "fighters.cyd={team: town, at: D1, tactic: simple}",
        "fighters.ann.hp=3",
    ),
    ("tactic_dependent", "town"): (
        60,
        "spells.bolt={mp: 1, skill: sorcery, damage: 30, range: 8}",
        "fighters.bor={team: raiders, at: B1, tactic: simple, skills: {swords: 5}, weapons: [sword]}",
        "fighters.ann={team: town, at: A1, initiative: 9, skills: {sorcery: 9}, spells: [bolt]}",
        "fighters.ann.attributes.magic=6",
    ),
}


@pytest.mark.parametrize("fault", PLANTED, ids=lambda fault: fault[0])
def test_a_planted_fault_is_found_with_a_command_that_runs(fault, tmp_path):
    fights, *overrides = PLANTED[fault]
    review = answer(ReviewStudy(Setup.load(saved(tmp_path), overrides)), fights)
    (finding,) = (each for each in review.findings if (each.kind, each.subject) == fault)
    assert re.search(r"\d", finding.message)
    _, verb, *flags = shlex.split(finding.command)
    run_cli(verb, *flags, *([] if verb == "run" else ["-n2", "-j1"]))


def test_a_sound_scenario_has_no_findings():
    review = answer(ReviewStudy(varied(*SOUND)), 300)
    assert (review.findings, review.evidence.skipped) == ([], ())
    assert {"smart", "expert"} <= review.evidence.tried(Experiment.TACTIC).keys()


def test_a_healer_who_removes_no_hp_is_not_idle():
    healer = (
        "spells.mend={mp: 1, skill: sorcery, heal: 6, range: 8}",
        r'map={rows: ".._.\n..__"}',
        "fighters.cyd={team: town, at: D1, attributes: {magic: 5}, skills: {sorcery: 5}, spells: [mend]}",
    )
    review = answer(ReviewStudy(varied(*healer, "max_rounds=3")), 150)
    assert list(review.evidence.tried(Experiment.ABSENCE)) == ["cyd"]
    assert "idle" not in [finding.kind for finding in review.findings]


def test_a_scenario_on_the_brink_of_several_faults_gets_a_finding_at_most_1_time_in_20():
    setup, random = varied(), Random(1)
    measures = answer(ReviewStudy(setup), 1).evidence.base.measures

    def batch(wins, draws, fights):
        tally = Tally(fights=fights)
        results = random.choices(("town", None, "raiders"), (wins, draws, 1 - wins - draws), k=fights)
        for winner in ("town", None, "raiders"):
            tally.kinds[kind := OutcomeKind(winner, "round_limit", 0, 1, 0)] = results.count(winner)
            tally.first[kind] = 0
        tally.notes[MOPPED, 3] = sum(random.random() < checks.FOREGONE for _ in range(fights))
        return Batch(setup, 1, tally, True, measures)

    def any_finding():
        others = {
            (Experiment.TACTIC, name): batch(checks.ONE_SIDED - checks.TACTIC, 0, 100) for name in "abc"
        }
        seen = Evidence(batch(checks.ONE_SIDED, checks.DRAWS, 200), others)
        return any(finding for check in checks.CHECKS for finding in check(seen))

    assert sum(any_finding() for _ in range(400)) <= 20


@pytest.mark.parametrize("text", [RUN, DUEL.replace("raiders", "town")], ids=["a run", "one team"])
def test_the_command_says_the_same_for_any_jobs(text, tmp_path):
    flags = "review", saved(tmp_path, text), "-n", 40
    assert run_json(*flags, "-j1") == run_json(*flags, "-j2", "-o", tmp_path / "page.html")


def test_the_page_keeps_names_as_text_and_loads_nothing(tmp_path):
    yard, page = (
        saved(tmp_path, DUEL.replace("Yard", '"<script>x"').replace("raiders", '"<img src=a>"')),
        tmp_path / "p.html",
    )
    flags = "review", yard, "-n", 10, "-j1", "-o", page
    run_cli(*flags)
    html = page.read_text("utf-8")
    assert "&lt;script&gt;x" in html and "Where &lt;img src=a&gt; falls" in html
    assert "10 fights between simple bots" in html
    assert not re.search(r"<script|<img|<link|url\(|https?:", html)
    assert "--force" in run_cli(*flags, status=2).stderr


def found(kind, *overrides, fights=100):
    review = answer(ReviewStudy(varied(*overrides)), fights)
    return next(finding for finding in review.findings if finding.kind == kind)


def test_a_party_that_wins_about_one_fight_in_ten_is_one_sided():
    setup = varied()
    tally = Tally(fights=1000)
    for winner, fights in (("town", 110), ("raiders", 890)):
        tally.kinds[OutcomeKind(winner, "", 0, 1, 0)] = fights
    base = Batch(setup, 1, tally, True, answer(ReviewStudy(setup), 1).evidence.base.measures)
    (finding,) = checks.one_sided(Evidence(base))
    assert (finding.subject, "wins only 11.0%" in finding.message) == ("town", True)


def test_the_verdict_owns_up_to_what_the_summary_says():
    review = answer(ReviewStudy(varied("fighters.bor.count=3")), 5)
    assert (review.findings, review.evidence.base.wins["town"]) == ([], 0)
    assert review.verdict.startswith("No findings, but raiders wins 100%.")
    review = answer(ReviewStudy(varied("weapons.sword.damage=30")), 15)
    assert "is deadly" in review.summary[1] and "it is deadly" in review.verdict


@pytest.mark.parametrize("strong", ["ann", "bor"])
def test_a_remedy_for_a_one_sided_duel_holds_in_a_batch_of_other_seeds(strong, tmp_path):
    flags = "--set", f"fighters.{strong}.skills.swords=12"
    yard = saved(
        tmp_path, DUEL.replace("like: ann,", "tactic: simple, skills: {swords: 4}, weapons: [sword],")
    )
    findings = run_json("review", yard, "-n", 200, "-j1", *flags)["findings"]
    (remedies,) = (each["remedies"] for each in findings if each["kind"] == "one_sided")
    assert 1 <= len(remedies) <= 3
    for remedy in remedies:
        changes = [word for each in remedy["set"] for word in ("--set", each)]
        rate = run_json("batch", yard, *flags, *changes, "-n", 500, "--seed", 77, "-j1")["wins"]["town"] / 500
        low, high = remedy["measure"]["interval"]
        assert 0.4 <= remedy["measure"]["mean"] <= 0.8 and low - 0.05 < rate < high + 0.05


def test_a_count_is_a_remedy_and_no_remedy_spills_over_to_a_fighter_who_is_like_another():
    remedies = found("one_sided", "fighters.bor.count=3").remedies
    assert ("fighters.bor.count=1",) in [each.overrides for each in remedies]
    assert not [each for each in remedies if "weapons." in each.flags or "fighters.ann.skills" in each.flags]


def test_a_remedy_for_deaths_or_draws_holds_on_other_seeds():
    for kind, overrides, mended in (
        (
            "deadly",
            (*WIZARD, "fighters.wizard.hp=4"),
            lambda batch: batch.costs["town"].anyone_dies.value < 0.4,
        ),
        ("draws", ("max_rounds=1",), lambda batch: batch.rate(None).value < 0.1),
    ):
        best = found(kind, *overrides).remedies[0]
        assert mended(run_batch(varied(*overrides, *best.overrides).scenario, 200, 77))


def test_a_review_says_when_no_small_change_is_enough():
    review = answer(ReviewStudy(varied(r'map={rows: ".#.\n.#."}', "fighters.bor.at=C1")), 20)
    assert 'No remedy for "Draws": no small change was enough.' in review.evidence.skipped


def test_a_party_that_cannot_be_made_safe_is_given_a_fair_fight():
    doomed = "fighters.cyd={team: town, at: D2, hp: 1, wounds: {lethal: 1}}"  # dead from the start
    remedies = found("deadly", doomed, "party=town", "fighters.bor.count=3").remedies
    assert remedies and all(0.4 <= each.wins.value <= 0.8 for each in remedies)
    assert "someone in it dies in 100%" in remedies[0].message
