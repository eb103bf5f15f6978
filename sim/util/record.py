"""The base of commands and events: a frozen record that has a name in the log."""

import re
from types import ModuleType
from typing import ClassVar, TypeVar


class Record:
    __slots__ = ()

    kind: ClassVar[str]
    """Its name in logs and scripts: the class's name in snake case, unless the class sets one."""

    def __init_subclass__(cls) -> None:
        if "kind" not in vars(cls):
            cls.kind = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


T = TypeVar("T", bound=Record)


def records_in(module: ModuleType, base: type[T]) -> list[type[T]]:
    """The subclasses of `base` that a module defines, in its order."""
    classes = (value for value in vars(module).values() if isinstance(value, type))
    return [c for c in classes if issubclass(c, base) and c is not base and c.__module__ == module.__name__]
