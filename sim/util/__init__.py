"""Small helpers that know nothing of fights."""
