"""Splits and folds, the measure of a model, and the one way to choose among candidates."""
