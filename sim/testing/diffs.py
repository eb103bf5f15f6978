"""How two snapshots of a fight differ, for a person."""

from collections.abc import Iterator
from difflib import SequenceMatcher

SHORT = 40
"""The lines of a diff that are shown before it skips to the outcome."""


def _hunks(old: list[str], new: list[str]) -> Iterator[list[str]]:
    """Each change with a line of context, under the round or other heading that it falls in."""
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(1):
        above = reversed(new[: group[0][3] + 1])
        heading = next((line for line in above if line and not line.startswith(" ")), "")
        hunk = [f"@@ {heading}"]
        for change, old_from, old_to, new_from, new_to in group:
            if change == "equal":
                hunk += [f"  {line}" for line in old[old_from:old_to] if line and line != heading]
            else:
                hunk += [f"- {line}" for line in old[old_from:old_to]]
                hunk += [f"+ {line}" for line in new[new_from:new_to]]
        yield hunk


def diff(old: str, new: str, *, whole: bool = False) -> list[str]:
    """One changed blow can change all that follows, so a long diff shows its start and the last paragraph."""
    lines = [line for hunk in _hunks(old.splitlines(), new.splitlines()) for line in hunk]
    if whole or len(lines) <= SHORT:
        return lines
    (old_story, _, old_end), (new_story, _, new_end) = old.rpartition("\n\n"), new.rpartition("\n\n")
    story = diff(old_story, new_story, whole=True)
    if len(story) <= SHORT:
        return lines
    skipped = f"... {len(story) - SHORT} more lines; -vv shows them"
    return [*story[:SHORT], skipped, *diff(old_end, new_end, whole=True)]
