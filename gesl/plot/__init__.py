"""The explorer's figures, as Plotly figures for notebooks and scripts.

Examples
--------
>>> model = gesl.GESLClassifier(random_state=0).fit(words.items, words.labels)
>>> gesl.plot.costs(model).update_layout(title="English or French").write_html("costs.html")
"""

# Five of these share a name with a module here. The first import of a module binds its name in the package, so
# `public` must import those modules before the functions take their place.
from gesl.plot.public import plot_confusion as confusion
from gesl.plot.public import plot_costs as costs
from gesl.plot.public import plot_logo as logo
from gesl.plot.public import plot_matrix as matrix
from gesl.plot.public import plot_pairs as pairs
from gesl.plot.public import plot_shares as shares
from gesl.plot.public import plot_space as space
from gesl.plot.public import plot_triage as triage
from gesl.plot.public import plot_votes as votes

__all__ = ["confusion", "costs", "logo", "matrix", "pairs", "shares", "space", "triage", "votes"]
