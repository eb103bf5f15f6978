"""Logs: writing, reading, checking, comparing and sharing them. docs/logs.md specifies the format."""
