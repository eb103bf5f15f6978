"""The replay screen's keys, their hints and their help."""

from textual.binding import Binding

from fistful.tui.widgets.keybar import Hint

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)

BINDINGS = (
    Binding("space", "play"),
    Binding("left", "jump('step', -1)"),
    Binding("right", "jump('step', 1)"),
    Binding("up", "jump('turn', -1)"),
    Binding("down", "jump('turn', 1)"),
    Binding("left_square_bracket,pageup", "jump('round', -1)"),
    Binding("right_square_bracket,pagedown", "jump('round', 1)"),
    Binding("less_than_sign,comma", "jump('moment', -1)"),
    Binding("greater_than_sign,full_stop", "jump('moment', 1)"),
    Binding("home", "go(0)"),
    Binding("end", "go(-1)"),
    Binding("minus", "speed(-1)"),
    Binding("plus,equals_sign", "speed(1)"),
    Binding("shift+left", "pan(-1, 0)"),
    Binding("shift+right", "pan(1, 0)"),
    Binding("shift+up", "pan(0, -1)"),
    Binding("shift+down", "pan(0, 1)"),
    Binding("f", "filter"),
    Binding("slash", "search"),
    Binding("n", "match(1)"),
    Binding("N", "match(-1)"),
    Binding("w", "what_if"),
    Binding("c,C", "who_wins"),
    Binding("t", "turning_point"),
    Binding("h", "switch_chart"),
    Binding("s", "summary"),
    Binding("e", "export"),
    Binding("g", "ask_step"),
    Binding("z", "zoom"),
    Binding("question_mark,f1", "help"),
    Binding("escape,q", "back"),
)

HELP = {
    "Moving through the fight": (
        ("Space", "Play or pause"),
        ("- +", "Slower or faster"),
        ("← →", "A step back or on"),
        ("↑ ↓", "A turn back or on"),
        ("[ ]", "A round back or on; also PgUp and PgDn"),
        ("< >", "The last or next moment that mattered"),
        ("Home End", "The start or the end"),
        ("g", "Go to a step by its number"),
        ("Click", "On the timeline, the chart or the story: go there"),
    ),
    "The timeline": (
        ("┼", "A round begins"),
        ("◇", "A moment: a wound tier, a fall, a fumble, the end"),
        ("★", "The turning point"),
    ),
    "The story": (
        ("f", "Follow one fighter; or click it, or its card"),
        ("/", "Search"),
        ("n N", "The next or the last match"),
        ("Esc", "Clear the filter and the search; then leave"),
    ),
    "The map": (("z", "Zoom"), ("Shift+arrows", "Scroll")),
    "Studying it": (
        ("t", "Go to the turning point"),
        ("c", "Who wins from here?"),
        ("h", "Chart each team's HP, or its chance to win"),
        ("s", "Summary: damage, hit rates, defences and luck"),
        ("w", "What if: take over from this step, in a new log"),
        ("e", "Export as HTML, Markdown or CSV"),
    ),
}


def _pair(back: str, words: str, on: str, action: str) -> list[Hint | str]:
    return [Hint(back, "", action.format(-1)), words, Hint(on, "", action.format(1)), " "]


def footer_hints(contested: bool, charting_hp: bool, progress: float, wide: bool) -> list[Hint]:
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
        Hint("?", "Help", "help"),
        Hint("Esc", "Back" * (wide or not contested), "back"),
    ]


def transport_hints(playing: bool, speed: float) -> list[list[Hint | str]]:
    units = (("←", "step", "→"), ("↑", "turn", "↓"), ("[", "round", "]"), ("<", "moment", ">"))
    return [
        [Hint("Space", "Pause" if playing else "Play ", "play", playing), " "],
        *(_pair(back, unit, on, f"jump('{unit}', {{}})") for back, unit, on in units),
        _pair("-", f"{speed:g}×", "+", "speed({})"),
    ]


def story_hints(fighter: str | None, sought: str, place: int, matches: int) -> list[list[Hint | str]]:
    groups: list[list[Hint | str]] = [
        [Hint("f", "Everyone" if fighter is None else fighter[:16], "filter", fighter is not None)],
        [Hint("/", sought[:16] or "Search", "search", bool(sought))],
    ]
    if sought:
        groups.append(_pair("N", f"{place}/{matches}", "n", "match({})"))
    if sought or fighter is not None:
        groups.append([Hint("Esc", "Clear", "clear")])
    return groups
