"""What the tests of the table's screens share."""

from fistful.tui.session import Session
from tests.helpers import start
from tests.tui.screenshots import screen_text


def session_of(source, *overrides):
    return Session(start(source, *overrides))


def shows(pilot, *texts):
    """Require each text to be on the screen, on one line."""
    screen = screen_text(pilot.app)
    assert [text for text in texts if text not in screen] == [], screen


async def type_in(pilot, text, *keys):
    """Fill the box that has the focus in one go, which is far quicker than a key at a time."""
    pilot.app.focused.value = text
    await pilot.press(*keys)
