"""Measures the `rating` of each creature in the bundled bestiaries, by the method that they state.

python -m tests.bench.ratings [--write] [CREATURE...]
"""

import re
import sys
from functools import cache, lru_cache
from pathlib import Path

from attrs import evolve

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.bundled import bundled_files
from fistful.sim.scenario.catalogue import TEMPLATES, library_in
from fistful.sim.scenario.load import load_text
from fistful.sim.util.memo import seldom_sweeping

BESTIARIES = {"bestiary": "fistfulla6", "bestiary-66": "66"}
FIGHTS, SCOUTING = 100, 12
"""A size of fight is played in full unless one side wins all of the first few."""


@lru_cache(maxsize=4)
def scenario(bestiary, creature, band, soldiers):
    """A fight that is not over after 20 rounds is a draw."""
    text = f"""
        ruleset: "{BESTIARIES[bestiary]}"
        include: [{bestiary}.yaml]
        max_rounds: 20
        fighters:
          them: {{like: {creature}, team: band, count: {band}}}
          us: {{like: soldier, team: soldiers, count: {soldiers}}}
    """
    return load_text(text, Path("rating.yaml"))


@cache
def share(bestiary, creature, band, soldiers, fights):
    """The band's share of wins. A draw counts half."""
    least = scenario(bestiary, creature, band, 1)
    loaded = evolve(least, fighters=scenario(bestiary, creature, band, soldiers).fighters)
    vars(loaded.blind).update(traced=least.blind.traced, memo=least.blind.memo)  # no size starts cold
    with seldom_sweeping():
        winners = [play_out(Fight(loaded, seed), hurry=True).state.winner for seed in range(fights)]
    return (winners.count("band") + winners.count(None) / 2) / fights


def rating(bestiary, creature, guess):
    """Alone; if that is under 20, in a band of three; and if that is under 6, in a band of six."""
    for band, enough in ((1, 20), (3, 6), (6, 0)):
        if (guess := rating_in_band(bestiary, creature, band, guess)) >= enough:
            break
    return guess


def rating_in_band(bestiary, creature, band, guess):
    """From where the band wins half of its fights. The `guess` only sets the first try."""

    def won(soldiers):
        first = share(bestiary, creature, band, soldiers, SCOUTING) if soldiers else 1
        return first if first in (0, 1) else share(bestiary, creature, band, soldiers, FIGHTS)

    low = guess * band // 10
    while won(low) < 0.5:
        low -= 1
    while won(low + 1) >= 0.5:
        low += 1
    return round(10 * (low + (won(low) - 0.5) / (won(low) - won(low + 1))) / band)


if __name__ == "__main__":
    wanted = [word for word in sys.argv[1:] if word != "--write"]
    for name in BESTIARIES:
        file = bundled_files()[name]
        for listing in library_in(name)[1]:
            is_rated = (
                listing.section == TEMPLATES and listing.file == str(file) and listing.name != "soldier"
            )
            if is_rated and listing.name in (wanted or [listing.name]):
                found = rating(name, listing.name, listing.rating)
                print(f"{name}: {listing.name} {found} (the file says {listing.rating})", flush=True)
                if "--write" in sys.argv:
                    pattern = rf"(?ms)(^  {listing.name}:\n.*?^    rating: )\d+"
                    file.write_text(re.sub(pattern, rf"\g<1>{found}", file.read_text(), count=1))
