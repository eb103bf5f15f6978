"""Logs: writing, reading, checking, comparing and sharing them. docs/log-format.md has the format."""
