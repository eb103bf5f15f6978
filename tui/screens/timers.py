"""Doing something once, a little later."""

import asyncio
from collections.abc import Callable

from textual.message_pump import MessagePump


def after(seconds: float, node: MessagePump, callback: Callable[[], object]) -> asyncio.TimerHandle:
    """Call back in `node`'s own turn, unless it has closed by then.

    Textual's `set_timer` never fires if the machine stalls for the length of the delay as it starts.
    """
    return asyncio.get_running_loop().call_later(seconds, node.call_next, callback)
