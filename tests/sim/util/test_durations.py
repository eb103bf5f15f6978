import pytest

from fistful.sim.util.durations import format_clock, format_duration, parse_duration
from fistful.sim.util.errors import IllegalAction


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("round", 3),
        ("5min", 300),
        (" 6 Hours ", 21_600),
        ("1h 30m", 5400),
        ("1 day and 2 hours", 93_600),
        ("1.5 hours", 5400),
    ],
)
def test_lengths_of_time(text, seconds):
    assert parse_duration(text) == seconds
    assert parse_duration(format_duration(seconds)) == seconds


@pytest.mark.parametrize("text", ["", "6", "0 hours", "-1 hour", "soon", "2 hours later", "367 days"])
def test_what_is_not_a_length_of_time(text):
    with pytest.raises(IllegalAction):
        parse_duration(text)


def test_the_clock_starts_on_day_one():
    assert [format_clock(seconds) for seconds in (0, 90_060)] == ["day 1, 00:00", "day 2, 01:01"]
