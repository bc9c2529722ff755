"""Checks circuits against what they are meant to compute."""
