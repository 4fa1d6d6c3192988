"""Similarities for tables of numbers."""
