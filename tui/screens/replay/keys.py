"""The replay screen's keys, their hints and their help."""

from collections.abc import Iterator

from fistful.tui.widgets.keybar import HELP, Hint, Hints, bindings

KEYS = {
    "Moving through the fight": (
        Hint("Space", "Play or pause", "play"),
        Hint("- +", "Slower or faster", "speed({})"),
        Hint("← →", "A step back or on", "jump('step', {})"),
        Hint("↑ ↓", "A turn back or on", "jump('turn', {})"),
        Hint("[ ]", "A round back or on; also PgUp and PgDn", "jump('round', {})"),
        Hint("< >", "The last or next moment that mattered", "jump('moment', {})"),
        Hint("Home End", "The start or the end", "jump('end', {})"),
        Hint("g", "Go to a step by its number", "ask_step"),
        Hint("Click", "On the timeline, the chart or the story: go there"),
    ),
    "The timeline": (
        Hint("┼", "A round begins"),
        Hint("◇", "A moment: a wound tier, a fall, a fumble, the end"),
        Hint("★", "The turning point"),
    ),
    "The story": (
        Hint("f", "Follow one fighter; or click it, or its card", "filter"),
        Hint("/", "Search", "search"),
        Hint("n N", "The next or the last match"),
        Hint("Esc", "Clear the filter and the search; then leave"),
    ),
    "The map": (Hint("z", "Zoom"), Hint("Shift+arrows", "Scroll")),
    "Studying it": (
        Hint("t", "Go to the turning point", "turning_point"),
        Hint("c", "Who wins from here?", "who_wins"),
        Hint("h", "Chart each team's HP, or its chance to win", "switch_chart"),
        Hint("s", "Summary: damage, hit rates, defences and luck", "summary"),
        Hint("w", "What if: take over from this step, in a new log", "what_if"),
        Hint("e", "Export as HTML, Markdown or CSV", "export"),
    ),
}
BINDINGS = bindings(
    *KEYS.values(),
    {"PgUp PgDn": "jump('round', {})", "comma .": "jump('moment', {})"},
    {"=": "speed(1)", "C": "who_wins"},
)


def _pair(back: str, words: str, on: str, action: str) -> list[Hint | str]:
    return [Hint(back, "", action.format(-1)), words, Hint(on, "", action.format(1)), " "]


def footer_hints(contested: bool, charting_hp: bool, progress: float, wide: bool) -> Hints:
    odds = (
        Hint("t", "Turned" if progress == 1 else f"{progress:.0%} done", "turning_point"),
        Hint("c", "Who wins?", "who_wins"),
        Hint("h", "Odds" if charting_hp else "HP", "switch_chart"),
    )
    spare = (Hint("g", "Go to step", "ask_step"), Hint("z", "Zoom", "zoom"))
    return [
        Hint("w", "What if", "what_if"),
        *odds * contested,
        Hint("s", "Summary", "summary"),
        Hint("e", "Export", "export"),
        *spare * (wide or not contested),
        HELP,
        Hint("Esc", "Back" * (wide or not contested), "back"),
    ]


def transport_hints(playing: bool, speed: float) -> list[Hints]:
    units = (("←", "step", "→"), ("↑", "turn", "↓"), ("[", "round", "]"), ("<", "moment", ">"))
    return [
        [Hint("Space", "Pause" if playing else "Play ", "play", playing), " "],
        *(_pair(back, unit, on, f"jump('{unit}', {{}})") for back, unit, on in units),
        _pair("-", f"{speed:g}×", "+", "speed({})"),
    ]


def story_hints(fighter: str | None, sought: str, place: int, matches: int) -> Iterator[Hints]:
    yield Hint("f", "Everyone" if fighter is None else fighter[:16], "filter", fighter is not None)
    yield Hint("/", sought[:16] or "Search", "search", bool(sought))
    if sought:
        yield _pair("N", f"{place}/{matches}", "n", "match({})")
    if sought or fighter is not None:
        yield Hint("Esc", "Clear", "back")
