"""Limits on input, each well above real use. docs/limits.md lists them for users."""

MAP_SIDE = 200
FIGHTERS = 1000
POOL_DICE = 1000
NUMBER = 1000
"""The largest attribute, skill, damage, range or other number on a sheet."""
ROUNDS = 10_000
REST_DAYS = 366
TEST_ROLLS = 10_000
"""The most rolls that one extended test makes before it is given up."""
TEXT_LENGTH = 10_000
NAME_LENGTH = 100
