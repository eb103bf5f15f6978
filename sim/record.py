"""The base of commands and events: a frozen record that has a name in the log."""

import re
from typing import ClassVar


class Record:
    __slots__ = ()

    kind: ClassVar[str]
    """Its name in logs and scripts: the class's name in snake case, unless the class sets one."""

    def __init_subclass__(cls) -> None:
        if "kind" not in vars(cls):
            cls.kind = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
