"""The encoding of a log, which saved positions share."""

from fistful.sim.engine.codec import encode

__all__ = ["encode"]
