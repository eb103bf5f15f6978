"""The syrupy extension: one plain-text file for each fight, and how two of them differ."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from syrupy.assertion import SnapshotAssertion
from syrupy.data import SnapshotCollections
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

SUFFIX = "txt"
SHORT = 40
"""The lines of a diff that are shown before it skips to the outcome."""
_UNCUT = 7
"""pytest cuts a failed comparison's explanation after about this many lines, unless it is given -vv."""


class FightFile(SingleFileSnapshotExtension):
    file_extension = SUFFIX
    _write_mode = WriteMode.TEXT


@cache
def _files_in(folder: Path) -> type[FightFile]:
    class ScenarioFile(FightFile):
        @classmethod
        def dirname(cls, *, test_location: Any) -> str:
            return str(folder)

        def discover_snapshots(self, **_: Any) -> SnapshotCollections:
            return SnapshotCollections()  # syrupy only knows Python tests: `collect` finds the unused

    return ScenarioFile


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


def _is_verbose(item: pytest.Item) -> bool:
    return item.config.get_verbosity(pytest.Config.VERBOSITY_ASSERTIONS) > 1


def _report(snapshot: SnapshotAssertion) -> list[str]:
    """Why the last comparison failed."""
    result = snapshot.executions[snapshot.num_executions - 1]
    if result.exception:
        raise result.exception
    file = "/".join(Path(result.snapshot_location).parts[-2:])
    if result.recalled_data is None:
        return [f"there is no snapshot {file} yet", "Run pytest with --snapshot-update to write it."]
    whole = _is_verbose(snapshot.test_location.item)
    return [
        f"this differs from {file} (- snapshot, + now)",
        *diff(str(result.recalled_data), str(result.asserted_data), whole=whole),
        "If the change is what you meant, run pytest with --snapshot-update.",
    ]


def matches(snapshot: SnapshotAssertion, text: str) -> bool:
    """Compare as `text == snapshot` does, but in a file of its own whatever the fixture's extension."""
    snapshot.use_extension(FightFile)  # has syrupy look for unused files of this kind
    if snapshot(extension_class=FightFile) == text + "\n":
        return True
    _report(snapshot)  # syrupy takes a file that cannot be read or written for a mismatch
    return False


def explain(snapshot: SnapshotAssertion) -> list[str]:
    """What pytest shows for a failed `matches`. A diff that it would cut goes in a section of its own."""
    item, lines = snapshot.test_location.item, _report(snapshot)
    if len(lines) <= _UNCUT or _is_verbose(item):
        return lines
    item.add_report_section("call", "diff", "\n".join(lines[1:]))
    return [lines[0], "The diff is below."]


def differences(snapshot: SnapshotAssertion, text: str, folder: Path, name: str | None = None) -> list[str]:
    """Compare with, or update, the test's file in `folder`. Nothing if they match, or else a report."""
    filed = snapshot.use_extension(_files_in(folder))
    return [] if filed(name=name) == text + "\n" else _report(filed)
