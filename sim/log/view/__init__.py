"""A fight as one team sees it.

`censor.seen_by` makes a new log that holds no secret, so nothing that is drawn or exported from it can
give one away. `sight` knows what the team sees, and `records` is what the new log is made of.
"""
