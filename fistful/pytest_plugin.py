"""The pytest hook."""
