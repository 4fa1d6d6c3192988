"""Would more data help? The best method, cross-validated again on ever smaller shares of each fold."""

from gesl.choices import MEASURES
from gesl.model_selection.measures import Accuracy
from gesl.triaging.comparison import is_ahead, score_of
from gesl.triaging.results import LearningCurve
from gesl.tuning.folds import Entry, Folds, Validated, cross_validate

_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2)
_FEWEST_ITEMS = 16
_NOTHING, _LITTLE = 0.005, 0.01


def learning_curve(folds: Folds, results: list[Validated], learned: bool) -> LearningCurve:
    """`results` are ranked, best first."""
    best = next(one for one in results if one.method.role != "majority")
    full = len(folds.train) * (1 - 1 / folds.count)
    shares = [share for share in _SHARES if share * full >= _FEWEST_ITEMS]
    outcomes = cross_validate(folds, [Entry(best.method, share=share) for share in shares])
    # A share may be too small for so many classes.
    points = {round(s * full): one for s, one in zip(shares, outcomes, strict=True) if isinstance(one, Validated)}
    if not points:
        return LearningCurve("Probably: there are too few items even to draw a learning curve.")
    points[round(full)], score = best, score_of(folds, best)
    answer = _answer(folds, points) if learned else "Nothing suggests so, since nothing was learned so far."
    how = f"{score.name}, trained on a share of each fold's training items, with its settings chosen anew."
    accuracies = [Accuracy.of(one.credits, folds.train, folds.measure) for one in points.values()]
    return LearningCurve(answer, score, list(points), accuracies, how, folds.measure)


def _answer(folds: Folds, points: dict[int, Validated]) -> str:
    name = MEASURES[folds.measure]
    *_, quarter, half, full = [min(points), *points]
    before, after = points[half].credits.mean(), points[full].credits.mean()
    change = f"Going from {half:,} to {full:,} training items takes {name} from {before:.1%} to {after:.1%}"
    if after > 1 - _NOTHING:
        return f"Hardly. With {full:,} training items {name} is {after:.1%}, which leaves almost nothing to gain."
    if is_ahead(folds, points[full], points[half]):
        return f"{'Yes' if after - before >= _LITTLE else 'A little'}. {change}, more than chance explains."
    if after - before > _NOTHING and is_ahead(folds, points[full], points[quarter]):
        return f"Probably a little. {change}. That step could be chance, but the rise since {quarter:,} items is not."
    gain = "a gain that chance explains" if after > before else "which is no gain"
    return f"There is no clear sign of it. {change}, {gain}."
