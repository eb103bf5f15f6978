"""Limits on input, each well above real use. docs/limits.md lists them for users."""

MAP_SIDE = 200
FIGHTERS = 1000
POOL_DICE = 1000
SIDES = 100
"""The sides of a die, or its listed faces."""
EXPLOSIONS = 25
"""The times in a row that one die can explode."""
STEPS = 100
"""The steps of one attack, with those of its options and routines."""
TRACKS = 8
KINDS = 8
"""The kinds of dice in one roll, and likewise its own counts."""
ROWS = 100
"""The rows of one table."""
GAME_NAMES = 100
"""The attributes of a game, and likewise its values, its house rules and the numbers on its gear."""
OPTIONS = 20
"""The options of one choice, and the highest number that a choice can offer."""
NUMBER = 1000
"""The largest attribute, skill, damage, range or other number on a sheet."""
ROUNDS = 10_000
REST_DAYS = 366
TEST_ROLLS = 10_000
"""The most rolls that one extended test makes before it is given up."""
TEXT_LENGTH = 10_000
NAME_LENGTH = 100

FORMULA_LENGTH = 500
FORMULA_DEPTH = 40
RESULT = 1_000_000
"""A formula's result, or one of a designer's own numbers, is cut to this."""
EFFECTS = 1000
"""The effects that one step may run. The rest are dropped."""
EXERTIONS = 50
"""The own actions, and the gains of AP or movement, that a fighter may have from one turn to its next."""
SUMMONED = 100
"""Nobody more is summoned into a fight that has gained this many fighters."""
TERRAIN_COST = 20
OUTCOMES = 100_000
"""The ways for one step to go that exact odds will follow."""

FILE_BYTES = 1_000_000
"""The size of a scenario together with its includes and the fights that follow it."""
LOG_BYTES = 250_000_000
LINE_BYTES = 30_000_000
"""One line of a log."""
NESTING = 40
VALUES = 50_000
"""The keys and values in those files, with each alias counted as all that it stands for."""
TEXT_PER_VALUE = 100
"""Long text counts as one more value for each of this many characters."""
EXPANDED_VALUES = 300_000
"""The values read once includes, `like`, areas and following fights have repeated them."""
INCLUDE_DEPTH = 10
FILES = 100
INCLUDED = 4
"""The libraries that the GM brings into one run."""
CHAIN = 20
"""The fights in one run."""
OVERRIDES = 2000
"""The lines in a file of overrides."""
COLUMNS = 500
"""In a spreadsheet that is imported."""
SEEDS = 10_000
SEED_DIGITS = 4300
"""The most that Python will write or read as a number."""
EXPECTED_FIGHTS = 1_000_000
"""The size of the batch that checks an expected win rate."""
BATCH_FIGHTS = 1_000_000_000
"""The fights in one batch. Their seeds are made from this, so changing it changes every batch."""
VARIATIONS = 400
"""The values, or pairs of values, in one sweep."""
MEASURES = 50
"""The measures of one batch."""
PRICES = 200
"""The paths in a prices file, with each item of a list counted as one."""
CHANCES = 500
"""The turns of one log whose chances are worked out. In a longer one, evenly spaced turns are."""
JOBS = 256
"""The processes that play a batch on one machine."""
DUEL_STATES = 200_000
"""The positions that an exact duel may pass through."""
DUEL_WAYS = 300_000
"""The ways for its steps to go that an exact duel will follow."""
PROBLEMS = 100
"""The most problems that are listed before reading stops."""
