"""A logged fight in forms to share. In each of them, what users typed stays text."""

from collections.abc import Callable

from fistful.sim.log.export.markdown import markdown, markdown_recap
from fistful.sim.log.export.page import page, page_recap
from fistful.sim.log.export.rolls import rolls
from fistful.sim.log.reader import Log

FORMATS: dict[str, Callable[[Log], str]] = {"md": markdown, "html": page, "csv": rolls}
RECAPS: dict[str, Callable[[Log], str]] = {"md": markdown_recap, "html": page_recap}
