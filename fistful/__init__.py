"""Fistful."""
