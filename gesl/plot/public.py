"""What `gesl.plot` offers: each function checks what a user gives it, and draws the explorer's own figure."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
from sklearn.utils.validation import check_is_fitted

from gesl.colours import BASELINE, class_colour
from gesl.data.dataset import Dataset
from gesl.data.names import numbered_features
from gesl.edit.items import symbols_of
from gesl.errors import InputError, check_choice
from gesl.inspection.operations import ORDERS, CostView
from gesl.inspection.profiles import logo
from gesl.inspection.space import PLOTTED_ITEMS, Space, classifier_row, confusion, spread_out
from gesl.model_selection.measures import label_array, labels_for
from gesl.model_selection.splits import Items, Labels, sample
from gesl.models.base import Classifier
from gesl.models.display import reading_in_use, shown_kind
from gesl.models.estimator import Estimator
from gesl.models.explanation import Vote
from gesl.models.inputs import class_place
from gesl.models.protocols import Capability, HasCosts, HasMatrix, HasPoints, HasProfiles, Votes, part_with
from gesl.plot.costs import cost_map
from gesl.plot.logos import logo_figure, logo_width, share_bars
from gesl.plot.pairs import pair_curves
from gesl.plot.space import space_map
from gesl.plot.style import literal
from gesl.plot.training import confusion_matrix
from gesl.plot.triage import curve_figure, methods_figure, suspects_figure
from gesl.plot.vectors import matrix_map
from gesl.plot.votes import vote_waterfall
from gesl.triaging.pair_results import PairComparison
from gesl.triaging.results import Triage

_DRAWN_VOTES = 10
_NARROWEST, _WIDEST = 360, 900


def _part(model: object, capability: type[Capability], what: str, example: str) -> Capability:
    if not isinstance(model, Estimator):
        raise InputError(f"The figure takes a fitted model, not a {type(model).__name__}. Give a {example}.")
    check_is_fitted(model)
    if (part := part_with(model, capability)) is None:
        raise InputError(f"This {type(model).__name__} has no {what}. Give a {example}.")
    return part


def _labelled(model: Any, items: Items | Dataset, labels: Labels | None) -> Dataset:
    """With the items as the model prepares them, and each label as one of its classes."""
    data = items if isinstance(items, Dataset) else Dataset([], None, shown_kind(model).name)
    if labels is None and data.labels is None:
        raise InputError("The figure takes labelled items. Give a label for each, or a Dataset that has them.")
    own = labels_for(model.classes_, data) if labels is None else label_array(labels).tolist()
    if not len(prepared := list(model.prepared(items))) == len(own) > 0:
        raise InputError(f"There are {len(prepared):,} items and {len(own):,} labels. Give one for each.")
    names = {label: str(model.classes_.tolist()[class_place(label, model.classes_)]) for label in dict.fromkeys(own)}
    return replace(data, items=prepared, labels=[names[label] for label in own])


def _sides(model: Any, label: Hashable) -> tuple[str, str]:
    """The colours of what speaks for a class, and against it."""
    place = class_place(label, model.classes_)
    return class_colour(place), class_colour(1 - place) if len(model.classes_) == 2 else BASELINE


def _on_paper(plot: go.Figure, width: int | None = None) -> go.Figure:
    """The explorer's page gives its figures a ground and a width, and a notebook does not."""
    return plot.update_layout(template="plotly_white", width=width and max(width, _NARROWEST))


def plot_costs(model: Any, show: str = "cost", order: str = "alphabetical") -> go.Figure:
    """The cost of each edit, among the 40 most used symbols. A blank cell was not learned.

    Parameters
    ----------
    model : a fitted similarity with costs, or a classifier over one
    show : {"cost", "times seen"}
    order : {"alphabetical", "clustered", "most used"}

    Examples
    --------
    >>> costs = gesl.GESL(random_state=0).fit_pairs(["w0rd", "b00k", "r0ad"], ["word", "book", "road"])
    >>> gesl.plot.costs(costs).layout.xaxis.ticktext[:3]
    ('<i>gap</i>', '0', 'a')
    """
    view = CostView.of(_part(model, HasCosts, "matrix of edit costs", "GESLClassifier"))
    check_choice("show", show, ("cost",) if view.seen is None else ("cost", "times seen"))
    plot = cost_map(view, view.axis(check_choice("order", order, ORDERS)), shown_kind(model), show)
    return _on_paper(plot, plot.layout.height + 100)


def plot_logo(model: Any, label: Hashable | None = None, point: int | None = None) -> go.Figure:
    """One point of a `ProfileClassifier` as a logo. Letters above the line speak for the class `label`.

    Parameters
    ----------
    label : optional
        By default, the point's own class.
    point : int, optional
        A place in `reasonable_items_`. By default, the point that says most.

    Examples
    --------
    >>> model = gesl.ProfileClassifier(random_state=0).fit(words.items, words.labels)
    >>> gesl.plot.logo(model, "french").layout.yaxis.title.text
    'Weight for french'
    """
    _part(model, HasProfiles, "profiles", "ProfileClassifier")
    found = logo(model, point, label)
    plot = logo_figure(found, shown_kind(model), _sides(model, found.label)[0])
    return _on_paper(plot, width if (width := logo_width(found)) < _WIDEST else None)


def plot_space(
    model: Any, items: Items | Dataset, labels: Labels | None = None, label: Hashable | None = None
) -> go.Figure:
    """Labelled items as the classifier sees them, with its reasonable points and its mistakes. At most 600 are drawn.

    Parameters
    ----------
    items, labels
        Best those that training did not see. A `Dataset` brings its own labels.
    label : optional
        The class whose score runs from left to right. Without it, three classes or more are seen by PCA.

    Examples
    --------
    >>> train, test = gesl.split(words)
    >>> model = gesl.GESLClassifier(random_state=0).fit(train.items, train.labels)
    >>> [trace.name for trace in gesl.plot.space(model, test.items, test.labels).data][:3]
    ['english', 'french', 'Mistake']
    """
    if not len(_part(model, HasPoints, "reasonable points", "GESLClassifier").reasonable_points_):
        raise InputError("This model keeps no reasonable point. Lower lam.")
    if not isinstance(model, Votes | HasProfiles):
        raise InputError(f"This {type(model).__name__} has no ϕ-space. Give a GESLClassifier.")
    space = Space.of(model, sample(_labelled(model, items, labels), PLOTTED_ITEMS))
    if along := label is not None or len(model.classes_) == 2:
        name = model.classes_.tolist()[1] if label is None else label
        row, sign = classifier_row(model, class_place(name, model.classes_))
        places, axes = (
            space.along_classifier(row) * (sign, 1),
            [f"Score for {literal(name, 24)}", "Largest spread across it"],
        )
    else:
        places, axes = space.by_pca(0), ["First principal component", "Second principal component"]
    if not places[:, 1].any():
        places, axes[1] = spread_out(places), "Random: this space has one dimension"
    return _on_paper(space_map(space, space.in_view(places), axes, shown_kind(model), boundary=along))


def plot_votes(model: Any, item: Any, label: Hashable | None = None) -> go.Figure:
    """How the reasonable points' votes add up to an item's score for the class `label`, or for the predicted one.

    Examples
    --------
    >>> model = gesl.GESLClassifier(random_state=0).fit(words.items, words.labels)
    >>> gesl.plot.votes(model, "voulez").layout.xaxis.title.text
    'Running total in favour of french'
    """
    has_profiles = isinstance(model, HasProfiles)
    if not has_profiles:
        _part(model, Votes, "votes", "GESLClassifier")
    told, kind, own = model.explain(item), shown_kind(model), model.reasonable_labels_.tolist()
    label = told.prediction if label is None else label
    names = [
        kind.text(point) if kind.has_edits and not kind.is_pictured else f"Point {at} ({own[at]})"
        for at, point in enumerate(model.reasonable_items_)
    ]
    if has_profiles:
        shares, names = told.shares_for(label), [*names, "(fragments)", "(intercept)"]
        values = enumerate([*shares.points.tolist(), shares.fragments, shares.intercept])
        votes = sorted((Vote(at, None, label, 1, one, one) for at, one in values), key=lambda vote: -abs(vote.vote))
    else:
        votes = told.votes_for(label)
    names = [names[vote.point] for vote in votes]
    return _on_paper(vote_waterfall(votes, names[:_DRAWN_VOTES], _sides(model, label), str(label)))


def plot_shares(model: Any, item: Any, label: Hashable | None = None) -> go.Figure:
    """Each symbol's share in a `ProfileClassifier`'s score for the class `label`, or for the predicted one.

    Examples
    --------
    >>> model = gesl.ProfileClassifier(random_state=0).fit(words.items, words.labels)
    >>> "".join(gesl.plot.shares(model, "voulez").layout.xaxis.ticktext)
    'voulez'
    """
    _part(model, HasProfiles, "profiles", "ProfileClassifier")
    told = model.explain(item)
    shares, names = told.shares_for(told.prediction if label is None else label), symbols_of(told.item)
    plot = share_bars([*map(shown_kind(model).symbol_name, names)], shares.symbols, *_sides(model, shares.label))
    return _on_paper(plot, width if (width := 120 + 44 * len(names)) < _WIDEST else None)


def plot_confusion(model: Any, items: Items | Dataset, labels: Labels | None = None) -> go.Figure:
    """Which classes any classifier takes for which, on labelled items or a `Dataset`.

    Examples
    --------
    >>> train, test = gesl.split(words)
    >>> model = gesl.GESLClassifier(random_state=0).fit(train.items, train.labels)
    >>> sum(map(int, gesl.plot.confusion(model, test).data[1].text))
    40
    """
    _part(model, Classifier, "classes", "GESLClassifier")
    plot = confusion_matrix(confusion(model, _labelled(model, items, labels)), model.classes_)
    return _on_paper(plot, plot.layout.height + 200)


def plot_matrix(model: Any, label: Hashable | None = None) -> go.Figure:
    """The matrix by which a model compares vectors. If each class has its own, that of `label`, or else the first.

    Examples
    --------
    >>> model = gesl.SLLCClassifier(random_state=0).fit(wine.items, wine.labels)
    >>> gesl.plot.matrix(model).data[0].type
    'heatmap'
    """
    similarity = _part(model, HasMatrix, "matrix over features", "SLLCClassifier")
    place = 0
    if label is not None and getattr(similarity, "matrix_per_class", False):
        place = classifier_row(model, class_place(label, model.classes_))[0]
    features = reading_in_use(model).features or numbered_features(model.n_features_in_)
    plot = matrix_map(similarity, features, place)
    return _on_paper(plot, plot.layout.height + 140)


def plot_triage(result: Triage, section: str = "comparison") -> go.Figure:
    """The figure of one of triage's sections.

    Parameters
    ----------
    section : {"comparison", "suspects", "curve"}
        The methods side by side, the doubtful labels' margins, or the learning curve.

    Examples
    --------
    >>> gesl.plot.triage(gesl.triage(gesl.sample(words, 60)), "curve").layout.xaxis.title.text
    'Training items'
    """
    if not isinstance(result, Triage):
        raise InputError(f"The figure takes what gesl.triage returns, not a {type(result).__name__}.")
    part = getattr(result, check_choice("section", section, ("comparison", "suspects", "curve")))
    if part is None or not getattr(part, {"comparison": "scores", "suspects": "ranked", "curve": "sizes"}[section]):
        raise InputError(f"There is nothing to draw. {part.answer if part else 'Triage has not come so far.'}")
    if section == "suspects":
        return _on_paper(suspects_figure(result))
    return _on_paper(methods_figure(part) if section == "comparison" else curve_figure(part))


def plot_pairs(result: PairComparison) -> go.Figure:
    """The ROC curve of each method of `compare_pairs`, with a dot at the threshold that it learned.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"scanned": [word.replace("o", "0") for word in words.items], "meant": words.items})
    >>> gesl.plot.pairs(gesl.compare_pairs(gesl.read_pairs(table))).data[0].name
    'Learned costs'
    """
    if not isinstance(result, PairComparison):
        raise InputError(f"The figure takes what gesl.compare_pairs returns, not a {type(result).__name__}.")
    if not result.scores:
        raise InputError(f"There is nothing to draw. {result.answer}")
    return _on_paper(pair_curves(result), 760)
