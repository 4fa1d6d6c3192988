"""What every estimator shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeVar, cast, dataclass_transform

from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from gesl.errors import Notice, NoticeWarning
from gesl.models.display import model_bundle
from gesl.models.protocols import HasSimilarity, similarity_of
from gesl.models.training_set import TrainingSet

Class = TypeVar("Class", bound=type)


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
def with_parameters(cls: Class) -> Class:
    """Writes scikit-learn's `__init__` from the annotated names of the class."""
    return cast(Class, dataclass(cls, kw_only=True, eq=False, repr=False))


class UnconvergedWarning(NoticeWarning, ConvergenceWarning):
    pass


class Estimator(BaseEstimator):
    """`saved_fields` is the model file's format: each fitted attribute, without its underscore, and its codec."""

    saved_fields: ClassVar[dict[str, str]] = {}
    # The settings that a report names.
    main_settings: ClassVar[tuple[str, ...]] = ()
    notices_: Sequence[Notice] = ()

    def plan(self, training: TrainingSet) -> "Plan":
        """What a fit would take. Quick methods need not say."""
        return Plan()

    def is_sound(self) -> bool:
        """Whether the loaded attributes fit together. Kernels index by them without checking."""
        return True

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return model_bundle(self, super()._repr_mimebundle_(**options))


def saved_as(**names_by_codec: str) -> dict[str, str]:
    """`saved_as(number="beta gamma")` gives both fields the codec "number"."""
    return {name: codec for codec, names in names_by_codec.items() for name in names.split()}


def settings_of(estimator: BaseEstimator) -> dict[str, Any]:
    """The parameters of a fitted estimator and of its similarity, with "auto" replaced by what it chose."""
    own = {name: getattr(estimator, f"{name}_", value) for name, value in estimator.get_params(deep=False).items()}
    return (settings_of(similarity_of(estimator)) if isinstance(estimator, HasSimilarity) else {}) | own


class Plan(NamedTuple):
    """A fit's nanoseconds on one core, judged from the data alone: in `comparing` items, in `solving`, and then for
    each prediction. The `notices` say what it will sample."""

    comparing: float = 0.0
    solving: float = 0.0
    predicting: float = 0.0
    notices: Sequence[Notice] = ()

    def plus(self, other: "Plan", times: float = 1) -> "Plan":
        return self._replace(
            comparing=self.comparing + times * other.comparing, solving=self.solving + times * other.solving
        )
