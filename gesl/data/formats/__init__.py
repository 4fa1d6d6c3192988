"""The formats: how each is told, and what reads it."""
