"""A logged fight in forms to share. In each of them, what users typed stays text."""

from collections.abc import Callable

from sim.log.export.markdown import markdown
from sim.log.export.page import page
from sim.log.export.rolls import rolls
from sim.log.reader import Log

FORMATS: dict[str, Callable[[Log], str]] = {"md": markdown, "html": page, "csv": rolls}
