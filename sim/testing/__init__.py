"""Snapshot tests of fights. Importing this package imports neither pytest nor syrupy."""
