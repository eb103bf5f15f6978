"""Measures the `rating` of each creature in the bundled bestiaries, by the method that they state.

python -m tests.bench.ratings [--write] [CREATURE...]
"""

import re
import sys
from functools import cache
from pathlib import Path

from fistful.sim.lab.batch import run_batch
from fistful.sim.scenario.bundled import bundled_files
from fistful.sim.scenario.catalogue import TEMPLATES, library_in
from fistful.sim.scenario.load import load_text

BESTIARIES = {"bestiary": "fistfulla6", "bestiary-66": "66"}
FIGHTS, SCOUTING, SEED = 40, 4, 1
BANDS = (3, 1, 6)
"""Three of a creature are tried first; one if it is strong, and six if it is weak."""
MOST = 12


@cache
def share(bestiary, creature, band, soldiers, fights):
    """The band's share of wins. A fight that is not over after 20 rounds is a draw."""
    text = f"""
        ruleset: "{BESTIARIES[bestiary]}"
        include: [{bestiary}.yaml]
        max_rounds: 20
        fighters:
          them: {{like: {creature}, team: band, count: {band}}}
          us: {{like: soldier, team: soldiers, count: {soldiers}}}
    """
    batch = run_batch(load_text(text, Path("rating.yaml")), fights, SEED)
    return (batch.wins["band"] + batch.draws / 2) / batch.fights


def even_at(bestiary, creature, band):
    """The number of soldiers at which the band wins half of its fights, between two whole numbers."""

    def won(soldiers, fights=FIGHTS):
        return share(bestiary, creature, band, soldiers, fights) if soldiers else 1

    low = next((n - 1 for n in range(1, MOST) if won(n, SCOUTING) < 0.5), MOST)
    while won(low) < 0.5:
        low -= 1
    while won(low + 1) >= 0.5:
        low += 1
    return low + (won(low) - 0.5) / (won(low) - won(low + 1))


def rating(bestiary, creature):
    def holds(soldiers):
        return share(bestiary, creature, usual, soldiers, SCOUTING) >= 0.5

    usual, few, many = BANDS
    band = many if not holds(2) else few if holds(4) and holds(7) else usual
    return round(10 * even_at(bestiary, creature, band) / band)


if __name__ == "__main__":
    wanted = [word for word in sys.argv[1:] if word != "--write"]
    for name in BESTIARIES:
        file = bundled_files()[name]
        for listing in library_in(name)[1]:
            is_rated = (
                listing.section == TEMPLATES and listing.file == str(file) and listing.name != "soldier"
            )
            if is_rated and listing.name in (wanted or [listing.name]):
                found = rating(name, listing.name)
                print(f"{name}: {listing.name} {found} (the file says {listing.rating})", flush=True)
                if "--write" in sys.argv:
                    pattern = rf"(?ms)(^  {listing.name}:\n.*?^    rating: )\d+"
                    file.write_text(re.sub(pattern, rf"\g<1>{found}", file.read_text(), count=1))
