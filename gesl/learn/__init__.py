"""Pairs, losses and solvers, on arrays."""
