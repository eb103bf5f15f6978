"""Events in words. Story text is made when it is shown, and never stored."""

from fistful.sim.story import attacks, common, dice, effects  # noqa: F401  (these register their tellers)
from fistful.sim.story.lines import Ink, Line, format_sum, line, tell, tell_event
from fistful.sim.story.report import heading, outcome_lines, story_text, tell_step, verdict

__all__ = ["Ink", "Line", "format_sum", "line", "tell", "tell_event"]
__all__ += ["heading", "outcome_lines", "story_text", "tell_step", "verdict"]
