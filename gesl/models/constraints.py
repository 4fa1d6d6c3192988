"""Users' constraints on the costs: rules that pin or limit single costs, or a function that speaks cvxpy."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gesl.errors import InputError, check_choice, check_number, quoted
from gesl.learn.reference import Constraints

RELATIONS = ("<=", "==", ">=")

Rule = tuple[str | None, str | None, str, float]
# Or a function of a cvxpy matrix and the alphabet, which returns cvxpy constraints.
Rules = Sequence[Rule] | Callable[..., object]


def limits_by_cell(rules: Sequence[Rule], alphabet: list[str], symmetric: bool) -> dict[int, tuple[float, float]]:
    """The least and the most for each flat cell that a rule names. None in a rule is the gap."""
    if not isinstance(rules, list | tuple):
        raise InputError(f"constraints is {quoted(rules)}. Give a list of rules, or a function of C and the alphabet.")
    index = {symbol: place for place, symbol in enumerate([None, *alphabet])}
    limits: dict[int, tuple[float, float]] = {}
    for rule in rules:
        if not isinstance(rule, tuple | list) or len(rule) != 4:
            raise InputError(f"The constraint {quoted(rule)} is no rule. Write (source, target, '<=', cost).")
        source, target, relation, cost = rule
        check_choice("A constraint's relation", relation, RELATIONS)
        cost = check_number("A constraint's cost", cost, 0, 1e6, closed=True)
        for symbol in (source, target):
            if not isinstance(symbol, str | None) or symbol not in index:
                raise InputError(f"A constraint names {quoted(symbol)}, which no training item has. Remove it.")
        if source == target:
            raise InputError("Keeping a symbol is free, and takes no constraint. Name two different symbols.")
        row, column = sorted((index[source], index[target])) if symmetric else (index[source], index[target])
        least, most = limits.get(cell := row * len(index) + column, (0.0, np.inf))
        limits[cell] = (max(least, 0 if relation == "<=" else cost), min(most, np.inf if relation == ">=" else cost))
        if limits[cell][0] > limits[cell][1]:
            operation = f"{quoted(source)} to {quoted(target)}"
            raise InputError(f"The constraints on {operation} contradict each other. Drop one.")
    return limits


def free_cells(side: int, symmetric: bool) -> np.ndarray:
    """Every flat cell that has a cost of its own."""
    return np.flatnonzero(np.triu(np.ones((side, side)), 1) if symmetric else 1 - np.eye(side))


def on_cells(function: Callable[..., object], cells: np.ndarray, alphabet: list[str], symmetric: bool) -> Constraints:
    """`function(C, alphabet)` as constraints on a variable with one entry for each of the `cells`."""

    def constraints(costs: Any) -> list[Any]:
        import cvxpy as cp
        from scipy.sparse import csr_array

        side = len(alphabet) + 1
        spread = csr_array((np.ones(len(cells)), (cells, np.arange(len(cells)))), shape=(side * side, len(cells)))
        matrix = cp.reshape(spread @ costs, (side, side), order="C")
        stated = function(matrix + matrix.T if symmetric else matrix, list(alphabet))
        stated = list(stated) if isinstance(stated, list | tuple) else [stated]
        if not all(isinstance(one, cp.Constraint) for one in stated):
            raise InputError("The constraints function must return a list of cvxpy constraints on C.")
        return stated

    return constraints
