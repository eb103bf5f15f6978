"""The app's colours, and the marks that tell teams apart without them."""

from attrs import frozen
from rich.style import Style
from textual.color import Color
from textual.theme import Theme

TEAM_MARKS = "●▲■◆▼◀▶○△□◇▽"


@frozen(cache_hash=True)
class Palette:
    """Colours for the widgets that draw themselves line by line, and so cannot use a stylesheet.

    Each stays distinct when a terminal rounds it to one of 256 colours. The defaults are the dark theme.
    """

    paper: str = "#16171b"
    text: str = "#e4e1d8"
    faint: str = "#8b909d"
    gold: str = "#f0c15a"
    good: str = "#7bd88f"
    warning: str = "#f5a25d"
    harm: str = "#ff6b6b"
    gm: str = "#c9a0f5"
    teams: tuple[str, ...] = ("#62b4ff", "#ff8a65", "#b7e06a", "#dd9bf0", "#5fdcc8", "#f590b5")
    ground: str = "#2a2d34"
    wall: str = "#7d8088"
    rough: str = "#54452c"
    cover: str = "#25522e"
    chasm: str = "#06070b"
    reach: str = "#244369"
    danger: str = "#6e2a2e"
    threat: str = "#17605c"
    unseen: str = "#0a0a0c"
    path: str = "#3a86d6"

    @property
    def heading(self) -> str:
        """The style of titles and keys."""
        return f"bold {self.gold}"

    def team(self, index: int) -> str:
        return self.teams[index % len(self.teams)]


DARK = Palette()
LIGHT = Palette(
    paper="#f5f5f3",
    text="#26282e",
    faint="#666a73",
    gold="#8a5d00",
    good="#1a7336",
    warning="#a84b00",
    harm="#bf2222",
    gm="#7037b3",
    teams=("#145fb8", "#c22b18", "#46700c", "#8a33a8", "#08706a", "#ad2563"),
    ground="#e8e7e2",
    wall="#77736c",
    rough="#d6b77c",
    cover="#a3cf9b",
    chasm="#2b2d3a",
    reach="#b4d3f2",
    danger="#f3bdb2",
    threat="#9fe0d8",
    unseen="#4a4b52",
    path="#62a8f0",
)


def _theme(name: str, palette: Palette, surface: str, panel: str) -> Theme:
    return Theme(
        name=name,
        primary=palette.teams[0],
        secondary=palette.gm,
        accent=palette.gold,
        warning=palette.warning,
        error=palette.harm,
        success=palette.good,
        foreground=palette.text,
        background=palette.paper,
        surface=surface,
        panel=panel,
        dark=palette is DARK,
        variables={
            "block-cursor-background": palette.gold,
            "block-cursor-foreground": palette.paper,
            "block-cursor-blurred-background": f"{palette.gold} 30%",
            "border": palette.gold,
            "border-blurred": panel,
            "scrollbar": f"{palette.faint} 30%",
            "scrollbar-background": surface,
            "scrollbar-corner-color": surface,
        },
    )


THEMES = (_theme("fistful", DARK, "#1f2127", "#2e3139"), _theme("fistful-light", LIGHT, "#eae9e6", "#d8d6d1"))
_in_use = DARK


def use_theme(theme: Theme) -> None:
    global _in_use
    _in_use = DARK if theme.dark else LIGHT


def colours() -> Palette:
    """Those of the theme that is showing."""
    return _in_use


def blend(colour: str, toward: str, amount: float) -> str:
    return Color.parse(colour).blend(Color.parse(toward), amount).hex


def team_mark(index: int) -> str:
    return TEAM_MARKS[index % len(TEAM_MARKS)]


def team_style(index: int) -> Style:
    return Style(color=colours().team(index), bold=True)
