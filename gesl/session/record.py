"""Every use of a data set's test items. A certificate is only as good as this record, so it only ever grows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from gesl.inspection.guarantees import HeldOutScore


@dataclass(frozen=True)
class Use:
    """`source` is the key of the files, and `split` that of the data and seed. `models` were scored on its test items.

    "training" stands for a run, which learns from items that another split would test on.
    """

    purpose: Literal["certificate", "triage", "training"]
    source: str
    split: tuple[str, int]
    models: tuple[str, ...] = ()
    score: HeldOutScore | None = None


class UseRecord:
    def __init__(self, uses: Iterable[Use] = ()) -> None:
        self._uses = list(uses)

    def __iter__(self) -> Iterator[Use]:
        return iter(tuple(self._uses))

    def add(self, use: Use) -> None:
        if use not in self._uses:
            self._uses.append(use)

    def models_tested(self, source: str) -> int:
        """On any version or split of these files. Scoring one model twice on the same items tells nothing new."""
        return len({(use.split, model) for use in self if use.source == source for model in use.models})

    def score_of(self, split: tuple[str, int], model: str) -> HeldOutScore | None:
        return next((use.score for use in self if (use.split, use.models) == (split, (model,)) and use.score), None)

    def may_have_guided(self, source: str, split: tuple[str, int]) -> bool:
        """Whether this split's test items were triaged, or trained on under another split."""
        return any(use.purpose == "triage" or use.split != split for use in self if use.source == source)
