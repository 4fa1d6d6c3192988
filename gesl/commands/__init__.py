"""The commands that `gesl.cli` gathers, and what they share."""
