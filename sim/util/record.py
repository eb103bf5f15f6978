"""The base of commands and events."""

import re
from typing import Any, ClassVar, Self, dataclass_transform

from attrs import evolve, field

from fistful.sim.util.classes import define


@dataclass_transform(field_specifiers=(field,))
class Record:
    """A subclass of `Command` or `Event` lists its fields, and becomes an attrs class by that alone.

    Nothing changes a record once it is made. It is not frozen only since that is slower to build.
    """

    kind: ClassVar[str]
    """Its name in logs and scripts: the class's name in snake case, unless the class sets one."""

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        if "kind" not in vars(cls):
            cls.kind = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
        if Record not in cls.__bases__:
            define(slots=False, unsafe_hash=True, kw_only=kw_only)(cls)

    def but(self, **changes: Any) -> Self:
        """A copy with other values in some fields."""
        return evolve(self, **changes)  # type: ignore[misc]
