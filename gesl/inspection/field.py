"""The methods that a run is shown beside: the other ones that learn their costs, and the best of the rivals."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gesl.errors import InputError
from gesl.inspection.runs import ModelCurve, Request, curve_for
from gesl.method import Method, Settings
from gesl.methods import methods_for
from gesl.model_selection.splits import Parts

_LEARNING_ROLES, _RIVAL_ROLES = ("profiles", "learned"), ("linear", "svm")


def companions_of(method: Method, kind: str) -> list[Method]:
    return [other for other in methods_for(kind) if other.role in _LEARNING_ROLES and other is not method]


def field_curves(
    companions: Sequence[Request], method: Method, parts: Parts, aims: Settings
) -> Iterator[list[ModelCurve]]:
    """Ever more of them. A method that cannot take this data is passed over."""
    curves: list[ModelCurve] = []
    for request in companions:
        with suppress(InputError):
            curves = [*curves, curve_for(request.whole_path, parts)]
        yield curves
    rivals = []
    for other in methods_for(parts.data.kind):
        if (
            other.role in _RIVAL_ROLES
            and other is not method
            and len({*parts.train.required_labels()}) <= other.max_classes
        ):
            with suppress(InputError):
                rivals.append(curve_for(Request(*parts.key, other).but(**aims), parts))
    yield [*curves, *sorted(rivals, key=lambda curve: -curve.scores[curve.best])[:1]]
