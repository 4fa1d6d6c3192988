"""Figures for tables of numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED, RIVALS, SIGNED, class_colour, faded
from gesl.data.dataset import Dataset
from gesl.errors import InputError
from gesl.inspection.space import PLOTTED_ITEMS, class_indices
from gesl.lessons.metrics import Neighbourhood, unit_ball
from gesl.model_selection.splits import sample
from gesl.models.base import Classifier
from gesl.models.protocols import HasMatrix, HasPoints
from gesl.models.vectors.sllc import SLLC
from gesl.papers.metric_ranking import Ranking
from gesl.plot import style
from gesl.plot.style import class_shape, figure, literal

MATRIX_SIDE = 32

_GRID = 90
_SAME_UNITS = 1.3
_STAR = {"symbol": "star", "size": 20, "line": {"width": 1.5, "color": "#23222E"}}
_HOVER = "%{customdata}<br>%{x:.4g}, %{y:.4g}<extra></extra>"


def matrix_map(similarity: HasMatrix, features: Sequence[str], matrix: int = 0) -> go.Figure:
    """The learned M, or one class's, by feature or by component. Of more than 32, the heaviest are shown."""
    left, right = similarity.matrix_factors(matrix)
    weights = sum((side**2).sum(axis=1) / ((side**2).sum() or 1) for side in (left, right))
    shown = np.sort(np.argsort(-weights, kind="stable")[:MATRIX_SIDE])
    names, values = np.array(similarity.coordinate_names(features))[shown].tolist(), left[shown] @ right[shown].T
    reach = float(np.abs(values).max()) or 1
    cells = go.Heatmap(
        z=values,
        customdata=[[[literal(row), literal(column)] for column in names] for row in names],
        colorscale=list(SIGNED),
        zmin=-reach,
        zmax=reach,
        xgap=1,
        ygap=1,
        colorbar={"thickness": 12, "outlinewidth": 0},
        hovertemplate="%{customdata[0]} × %{customdata[1]}: <b>%{z:.3g}</b><extra></extra>",
    )
    titles = ["Of the reasonable point", "Of the item"] if isinstance(similarity, SLLC) else ["", ""]
    if len(shown) < len(left):
        titles[0] += f" (the heaviest {len(shown)} of {len(left):,})"
    plot = figure(titles[0].strip(), titles[1], 330 + 14 * len(shown), [cells])
    ticks = style.named_ticks(names, 24) | {"fixedrange": True, "tickfont": {"size": 13 if len(shown) < 20 else 11}}
    plot.update_xaxes(ticks, tickangle=-90 if len(shown) > 16 else -45 if len(shown) > 4 else 0)
    return plot.update_yaxes(ticks, autorange="reversed")


def _markers(places: np.ndarray, texts: Sequence[str], name: str, **marker: object) -> go.Scatter:
    x, y = places.T.tolist()
    return style.scatter(x=x, y=y, customdata=texts, name=name, mode="markers", marker=marker, hovertemplate=_HOVER)


def _class_markers(places: np.ndarray, classes: np.ndarray, names: Sequence[str], size: int = 7) -> list[go.Scatter]:
    return [
        _markers(own, [name] * len(own), name, size=size, opacity=0.8, color=class_colour(at), symbol=class_shape(at))
        for at, name in enumerate(names)
        for own in [places[classes == at]]
    ]


def _items(model: Classifier, data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """A sample of the data and then the reasonable points, if the classifier has any; and the sample's classes."""
    data = sample(data, PLOTTED_ITEMS)
    items = np.array([*data.items, *(model.reasonable_items_ if isinstance(model, HasPoints) else ())])
    filled = np.where(np.isnan(items), np.nan_to_num(np.nanmedian(items, axis=0)), items)
    return filled, class_indices(data.labels, model)


def _scene(
    model: Classifier, places: np.ndarray, classes: np.ndarray, axes: Sequence[str], below: Sequence[go.Contour] = ()
) -> go.Figure:
    names = [literal(name, 24) for name in model.classes_]
    plot = figure(axes[0], axes[1], 440, [*below, *_class_markers(places[: len(classes)], classes, names)])
    if len(points := places[len(classes) :]):
        owners = class_indices(model.reasonable_labels_.tolist(), model)
        texts, star = [f"Reasonable point, of {names[own]}" for own in owners], _STAR | {"size": 13}
        looks = (star if len(points) > 10 else _STAR) | {"color": list(map(class_colour, owners))}
        plot.add_trace(_markers(points, texts, "", **looks).update(showlegend=False))
        plot.add_scatter(x=[None], y=[None], mode="markers", name="Reasonable point", marker=star | {"color": BASELINE})
    return plot.update_xaxes(zeroline=False).update_yaxes(zeroline=False)


def decision_regions(model: Classifier, data: Dataset) -> go.Figure:
    """What a classifier predicts all over the plane of two features, under the labelled items of `data`."""
    if len(data.features) != 2:
        raise InputError(f"Regions can be drawn for two features, and these items have {len(data.features)}.")
    items, classes = _items(model, data)
    room = 0.06 * np.where(np.ptp(items, axis=0) > 0, np.ptp(items, axis=0), 1)
    x, y = np.linspace(items.min(axis=0) - room, items.max(axis=0) + room, _GRID).T
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])
    scores = model.decision_function(grid)
    scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    regions, winners = [], scores.argmax(axis=1)
    for index in np.unique(winners).tolist():
        lead = scores[:, index] - np.delete(scores, index, axis=1).max(axis=1)
        lead = lead / (np.abs(lead).max() or 1) + np.where(winners == index, 1e-4, -1e-4)  # a tie has a winner too
        regions.append(
            go.Contour(
                x=x,
                y=y,
                z=lead.reshape(_GRID, _GRID).round(5),
                contours={"type": "constraint", "operation": "<", "value": 0},  # it shades where this fails
                fillcolor=faded(class_colour(index), 0.17),
                line={"color": GUIDE, "width": 1},
                hoverinfo="skip",
                showlegend=False,
            )
        )
    plot = _scene(model, items, classes, [literal(name, 40) for name in data.features], regions)
    if room.max() < _SAME_UNITS * room.min():
        plot.update_yaxes(scaleanchor="x")
    axis = {"showgrid": False, "constrain": "domain"}
    return plot.update_xaxes(axis, range=x[[0, -1]]).update_yaxes(axis, range=y[[0, -1]])


def _flat_scene(model: Classifier, points: np.ndarray, classes: np.ndarray, names: Sequence[str]) -> go.Figure:
    """To one scale on both axes, since distances are what it shows."""
    if points.shape[1] > 2:
        from sklearn.decomposition import PCA  # slow to import

        points = PCA(2, svd_solver="full").fit_transform(points)
        names = ["Widest direction", "Second widest"]
    plot = _scene(model, np.pad(points, ((0, 0), (0, 2 - points.shape[1]))), classes, [*names, ""])
    return plot.update_yaxes(scaleanchor="x")


def space_before(model: Classifier, data: Dataset) -> go.Figure:
    """The labelled items of `data`, scaled, as they are before a classifier's kernel PCA and learning."""
    items, classes = _items(model, data)
    names = [literal(name, 40) + (", scaled" if model.similarity_.scale else "") for name in data.features[:2]]
    return _flat_scene(model, model.similarity_.space_.scaled(items), classes, names)


def space_after(model: Classifier, data: Dataset) -> go.Figure:
    """The same items where the learned similarity puts them.

    SLLC leaves one dimension for two classes. The second axis is then μᵀx, which scales an item's say as a landmark.
    """
    (items, classes), similarity = _items(model, data), model.similarity_
    after = similarity.transform(items)
    if not (isinstance(similarity, SLLC) and after.shape[1] == 1):
        return _flat_scene(model, after, classes, ["Learned axis 1", "Learned axis 2"])
    places = np.column_stack([after / similarity.gamma_, similarity.coordinates(items) @ similarity.means_[0]])
    leaning = f"Leaning to {literal(model.classes_[1], 24)}, in margins γ"
    plot = _scene(model, places, classes, [leaning, "Say as a landmark"])
    plot.add_vrect(-1, 1, fillcolor=BASELINE, opacity=0.12, line_width=0, layer="below")
    return plot.add_vline(0, line={"color": GUIDE, "width": 2})


def _outline(points: np.ndarray, name: str, **looks: object) -> go.Scatter:
    return go.Scatter(x=points[:, 0], y=points[:, 1], name=name, mode="lines", hoverinfo="skip", **looks)


def _ball(points: np.ndarray, name: str) -> go.Scatter:
    return _outline(points, name, line={"color": LEARNED, "width": 2.5}, fill="toself", fillcolor=faded(LEARNED, 0.16))


def minkowski_balls(p: float | str) -> go.Figure:
    """All the points at distance 1 from the centre, for `p` and for the three usual values."""
    usual = (("1", 1, "dot"), ("2", 2, "solid"), ("∞", np.inf, "dash"))
    traces = [
        _outline(unit_ball(order), f"p = {name}", line={"color": BASELINE, "width": 1.2, "dash": dash})
        for name, order, dash in usual
    ]
    chosen = _ball(unit_ball(p), f"Yours: {float(p):g}".replace("inf", "∞"))
    axis = {"range": [-1.15, 1.15], "tickvals": [-1, 0, 1], "showgrid": False, "zeroline": False, "constrain": "domain"}
    return figure("", "", 380, [*traces, chosen]).update_xaxes(axis).update_yaxes(axis, scaleanchor="x")


def neighbourhood(lesson: Neighbourhood) -> go.Figure:
    """The lesson's points, and the ball or ellipse that holds the three nearest to a new item."""
    nearest, names = lesson.points[lesson.nearest], ("Class A", "Class B")
    ring = {"symbol": "circle-open", "size": 17, "color": LEARNED, "line": {"width": 2}}
    traces = [
        _ball(lesson.outline, "").update(showlegend=False),
        *_class_markers(lesson.points, lesson.classes, names, 9),
        _markers(nearest, [names[own] for own in lesson.classes[lesson.nearest]], "Its neighbours", **ring),
        _markers(lesson.probe[None], ["The new item"], "A new item", symbol="x", size=12, color=LEARNED),
    ]
    reach = 1.08 * np.abs(lesson.points).max(axis=0)
    axis = {"showgrid": False, "zeroline": False, "showticklabels": False, "constrain": "domain"}
    plot = figure("", "", 420, traces).update_xaxes(axis, range=[-reach[0], reach[0]])
    return plot.update_yaxes(axis, range=[-reach[1], reach[1]], scaleanchor="x")


def accuracy_against_size(table: Sequence[dict[str, Any]]) -> go.Figure:
    """The rows of the slides' table, rerun. Accuracy is taken from that of the best method on the same set."""
    best = {row["data"]: row["test_accuracy"] for row in sorted(table, key=lambda row: row["test_accuracy"])}
    plot, rivals = figure("Reasonable points", "Points of accuracy behind the best", 380), iter(RIVALS)
    for index, method in enumerate(dict.fromkeys(row["method"] for row in table)):
        rows = [row for row in table if row["method"] == method]
        colour = LEARNED if method == "SLLC" else BASELINE if method == "Bilinear" else next(rivals)
        plot.add_scatter(
            x=[row["model_size"] for row in rows],
            y=[100 * (best[row["data"]] - row["test_accuracy"]) for row in rows],
            customdata=[[literal(row["data"]), row["test_accuracy"]] for row in rows],
            name=method,
            mode="markers",
            marker={"color": colour, "symbol": class_shape(index), "size": 12, "opacity": 0.85},
            hovertemplate="%{customdata[0]}: %{customdata[1]:.2%} with %{x:.1f}",
        )
    return plot.update_xaxes(type="log", tickvals=[1, 3, 10, 30, 100, 300]).update_yaxes(autorange="reversed")


def metric_ranking(ranking: Ranking) -> go.Figure:
    """A row for every method from the start, so that the picture holds still as results arrive."""
    names, table = ranking.methods, ranking.table()
    plot = figure("3-NN test accuracy", "", 110 + 30 * len(names))
    for learned, name, colour, symbol in ((False, "Fixed", BASELINE, "square"), (True, "Learned", LEARNED, "circle")):
        rows = [row for row in table if row["learned"] == learned]
        plot.add_scatter(
            x=[row["test_accuracy"] for row in rows],
            y=[names.index(row["method"]) for row in rows],
            customdata=[[row["method"], row["splits"]] for row in rows],
            error_x={"array": [row["test_deviation"] for row in rows], "color": colour, "width": 0, "thickness": 2},
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 11},
            hovertemplate="%{customdata[0]}: %{x:.1%} (splits: %{customdata[1]})<extra></extra>",
        )
    plot.add_vline(np.mean(ranking.accuracies["Euclidean"]), line={"color": GUIDE, "dash": "dot", "width": 1})
    plot.update_xaxes(tickformat=".3~%", zeroline=False).update_layout(showlegend=True)
    return plot.update_yaxes(style.named_ticks(names), range=[len(names) - 0.5, -0.5])
