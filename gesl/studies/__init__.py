"""Experiments that return plain result objects."""
