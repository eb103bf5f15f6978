"""YAML's syntax errors, put into the words of someone who writes scenarios."""

import re


def explain(error: BaseException | None, lines: list[str]) -> tuple[int, str]:
    """The line of a parser's error, and its cause with a likely fix."""
    problem, context = (str(getattr(error, part, None) or "") for part in ("problem", "context"))
    mark, opened = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    last = max((number for number, line in enumerate(lines, 1) if line), default=1)
    number = min(mark.line + 1, last) if mark else 1
    line = lines[number - 1]
    indent = line[: len(line) - len(line.lstrip())]
    start = min(opened.line + 1, last) if opened else number
    if "\t" in indent and "flow" not in context:
        return number, "this line is indented with a tab; YAML needs spaces"
    if line.startswith("```"):
        return number, "this is a Markdown fence, copied with the scenario; delete it and the one at the end"
    for above, text in enumerate(lines[:number], 1):
        if text.lstrip().startswith(("//", "/*")):
            return above, "a comment starts with '#' here; change this one or delete it"
    if "flow" in context and "expected ','" in problem:
        bracket = "}" if "mapping" in context else "]"
        return start, f"a comma or the closing '{bracket}' is missing; put text that holds a colon in quotes"
    if "quoted scalar" in context:
        escape = "escape" in problem
        return start, "a backslash needs single quotes round it" if escape else "this quote is never closed"
    if "simple key" in context:
        return start, "this needs a colon and a space after its key"
    if re.fullmatch(r"[ .#~+_]+", line):
        return number, "indent every map row at least as far as the first, under 'rows: |'"
    if "mapping values are not allowed" in problem:
        return number, (
            "a colon is out of place: check the indentation here and the colon on the line above, "
            "and put text that holds ': ' in quotes"
        )
    if "block end" in problem or "expected '<document start>'" in problem:
        if mark and mark.column > len(indent):
            return number, "there is more after the end of this value; put quotes round the whole of it"
        return number, "this line's indentation matches none of the keys above it"
    return number, f"this is not valid YAML: {problem or 'it cannot be read'}"
