import os
import subprocess
import sys
from collections import Counter
from hashlib import blake2b
from itertools import pairwise

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.dice import Dice, Pool, seeded_faces
from tests.helpers import ROOT, events, run_cli, scenario, start
from tests.sim.arena import arena, bout, step


def faces(dice, count, who="ann", purpose="attack"):
    return dice.roll(who, purpose, "sword", Pool((), count), 5).faces


def test_faces_are_the_hash_of_seed_fight_round_roller_purpose_and_count():
    digests = b"".join(blake2b(f"7|1|2|Zoë|attack|3|{block}".encode()).digest() for block in range(3))
    expected = [byte % 6 + 1 for byte in digests if byte < 252][:150]
    assert list(faces(Dice(7, 1, 2, {("Zoë", "attack"): 3}), 150, "Zoë")) == expected


def test_faces_are_pinned_for_every_release():
    # `printf '7|0|1|ann|attack|0|0' | b2sum` begins with these bytes.
    digest = bytes.fromhex("99ab43d77a67634d")
    assert faces(Dice(7, 0, 1), 8) == tuple(byte % 6 + 1 for byte in digest)


def test_a_larger_pool_extends_the_same_faces():
    assert faces(Dice(3), 200)[:70] == faces(Dice(3), 70)


def test_each_further_roll_has_faces_of_its_own():
    dice = Dice(3)
    assert (
        len({faces(dice, 12), faces(dice, 12), faces(dice, 12, "bor"), faces(dice, 12, "ann", "test")}) == 4
    )


def chi_square(counts, kinds):
    mean = sum(counts.values()) / kinds
    return sum((count - mean) ** 2 / mean for count in counts.values())


def test_faces_are_unbiased_and_neighbouring_seeds_unrelated():
    # Keeping bytes 252 to 255 would score about 150 here. The bounds are the 0.1% tails.
    assert chi_square(Counter(b"".join(seeded_faces(str(key), 60) for key in range(20_000))), 6) < 20.5
    firsts = [seeded_faces(f"{seed}|0|1|ann|attack|0", 1) for seed in range(20_000)]
    assert chi_square(Counter(pairwise(firsts)), 36) < 66.6


def test_a_pool_past_the_limit_is_refused():
    assert "1000" in run_cli("roll", 1001, status=2).stderr.replace(",", "")


@pytest.mark.parametrize("seed", range(5))
def test_an_extra_die_leaves_everyone_elses_faces_alone(seed):
    def rolls(swords):
        script = [
            step("attack", who, target=target) for who, target in [("ann", "bor")] * 2 + [("bor", "ann")]
        ]
        fight = bout(*script, ann={"hp": 900, "skills": {"swords": swords}}, bor={"hp": 900}, seed=seed)
        return [(roll.who, roll.faces) for roll in events(fight, "rolled")]

    for (who, before), (_, after) in zip(rolls(3), rolls(4), strict=True):
        assert (after[:-1] if who == "ann" else after) == before


@pytest.mark.slow
@pytest.mark.parametrize(("grid", "tactic"), [("square", "simple"), ("hex", "smart")])
def test_a_mirror_match_is_even_over_4000_seeds(grid, tactic):
    twin = {"initiative": 5, "hp": 4, "tactic": tactic, "spells": []}
    rows = ["........", "...#....", "....#...", "........"]  # the same when turned round
    mirror = scenario(arena(ann={**twin, "at": "B2"}, bor={**twin, "at": "G3"}, rows=rows, grid=grid))
    wins = Counter(play_out(Fight(mirror, seed)).state.winner for seed in range(4000))
    assert wins[None] < 400
    assert abs(wins["red"] - wins["blue"]) < 3 * 4000**0.5  # three standard deviations


def test_the_order_of_the_file_changes_nothing():
    forward = arena(ann={"initiative": 5, "at": "A1"}, others={"cy": {"team": "blue", "at": "E4"}})
    backward = {**forward, "fighters": dict(reversed(forward["fighters"].items()))}
    for seed in range(10):
        one, other = (play_out(start(data, seed=seed)) for data in (forward, backward))
        assert one.outcome == other.outcome


def test_one_seed_gives_the_same_log_under_any_hash_seed(tmp_path):
    for salt in "12":
        command = ["run", "ambush", "--seed", "5", "--log", tmp_path / salt]
        subprocess.run(
            [sys.executable, "-c", "from fistful.tui.cli import main; main()", *command],
            env={**os.environ, "PYTHONHASHSEED": salt},
            cwd=ROOT,
            check=True,
            capture_output=True,
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
