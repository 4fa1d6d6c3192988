"""Goodness and bounds."""
