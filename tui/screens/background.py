"""Work that goes on in a thread, while a screen shows how far it has got."""

import asyncio
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Event, Thread
from typing import TypeVar

Answer = TypeVar("Answer")


async def in_background(
    work: Callable[[Event], Generator[Answer, None, None]], show: Callable[[Answer], object], seconds: float
) -> None:
    """Every few `seconds`, `show` the latest answer that `work` has given. An error of its is raised here.

    Call this from a worker. Once the worker is cancelled, nothing more is shown and the event is set.
    Textual's own threads would keep the app from quitting until they were done.
    """
    latest: deque[Answer] = deque(maxlen=1)
    errors: list[Exception] = []
    stopped = Event()

    def follow() -> None:
        try:
            with closing(work(stopped)) as answers:
                for answer in answers:
                    latest.append(answer)
                    if stopped.is_set():
                        break
        except Exception as error:
            errors.append(error)

    thread = Thread(target=follow, daemon=True)
    thread.start()
    try:
        while thread.is_alive() or latest:
            await asyncio.sleep(seconds)
            if latest:
                show(latest.pop())
    finally:
        stopped.set()
    if errors:
        raise errors[0]
