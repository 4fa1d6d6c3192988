"""Slow, obvious versions of what the kernels compute."""

from functools import cache
from itertools import combinations

import numpy as np

from gesl.edit.tree import Tree


def table_script(a, b):
    """Index pairs of the script, by the full table and the stated tie rule."""
    d = [[i + j if i * j == 0 else 0 for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            d[i][j] = min(d[i - 1][j - 1] + (a[i - 1] != b[j - 1]), d[i - 1][j] + 1, d[i][j - 1] + 1)
    steps, i, j = [], len(a), len(b)
    while i or j:
        if i and j and d[i][j] == d[i - 1][j - 1] + (a[i - 1] != b[j - 1]):
            i, j = i - 1, j - 1
            steps.append((i, j))
        elif i and d[i][j] == d[i - 1][j] + 1:
            i -= 1
            steps.append((i, None))
        else:
            j -= 1
            steps.append((None, j))
    return steps[::-1]


def table_operations(a, b):
    steps = [(None if i is None else a[i], None if j is None else b[j]) for i, j in table_script(a, b)]
    return [step for step in steps if step[0] != step[1]]


def script_cost(operations, alphabet, costs, unseen):
    index = {symbol: place for place, symbol in enumerate([None, *alphabet])}
    return sum(costs[index[s], index[t]] if s in index and t in index else unseen for s, t in operations)


def recursive_mapping(a, b, selkow):
    """Distance and mapping by the recursion on right-most roots; `min` takes the first of equals."""

    def children(tree, node):
        return tuple(tree.children(node))

    def mapped(f, g):
        (rest, first), (under, second) = forests(f[:-1], g[:-1]), forests(children(a, f[-1]), children(b, g[-1]))
        return rest + under + (a.labels[f[-1]] != b.labels[g[-1]]), first | second | {(f[-1], g[-1])}

    @cache
    def forests(f, g):
        options = [mapped(f, g)] if f and g else []
        if f:
            cost, mapping = forests(f[:-1] + (() if selkow else children(a, f[-1])), g)
            options.append((cost + (a.sizes[f[-1]] if selkow else 1), mapping))
        if g:
            cost, mapping = forests(f, g[:-1] + (() if selkow else children(b, g[-1])))
            options.append((cost + (b.sizes[g[-1]] if selkow else 1), mapping))
        return min(options, key=lambda option: option[0], default=(0, frozenset()))

    return (mapped if selkow else forests)((0,), (0,))


def is_valid_mapping(a, b, mapping, selkow):
    mapping = sorted(mapping)
    for (i, j), (p, q) in combinations(mapping, 2):
        if not (i < p and j < q) or (p < i + a.sizes[i]) != (q < j + b.sizes[j]):
            return False
    if not selkow:
        return True
    parents = [{child: node for node in range(len(t)) for child in t.children(node)} for t in (a, b)]
    return (0, 0) in mapping and all((parents[0][i], parents[1][j]) in mapping for i, j in mapping[1:])


def brute_force_distance(a, b, selkow):
    """The cheapest of all valid mappings."""
    return min(
        len(a) + len(b) - sum(1 + (a.labels[i] == b.labels[j]) for i, j in mapping)
        for count in range(min(len(a), len(b)) + 1)
        for sources in combinations(range(len(a)), count)
        for targets in combinations(range(len(b)), count)
        if is_valid_mapping(a, b, mapping := list(zip(sources, targets, strict=True)), selkow)
    )


def random_tree(rng, nodes, labels="abc"):
    text, depth = "{" + rng.choice(list(labels)), 1
    for _ in range(nodes - 1):
        closing = min(depth - 1, int(rng.geometric(0.5)) - 1)
        text += "}" * closing + "{" + rng.choice(list(labels))
        depth += 1 - closing
    return Tree.parse(text + "}" * depth)


def random_string(rng, length, symbols="abc"):
    return "".join(rng.choice(list(symbols), length))


def two_languages(count, seed=0):
    """Strings whose class shows in their favourite letters."""
    rng = np.random.default_rng(seed)
    labels = ["north", "south"] * (count // 2)
    return [random_string(rng, rng.integers(4, 10), "aabbcdef" if y == "north" else "cdefgghh") for y in labels], labels
