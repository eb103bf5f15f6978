"""Limits on a log, each well above real use. docs/limits.md lists them for users."""

LOG_BYTES = 250_000_000
LINE_BYTES = 30_000_000
