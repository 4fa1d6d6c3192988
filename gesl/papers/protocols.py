"""The paper's two experiments: their sizes, the settings to search, and the figures that its text quotes."""

from dataclasses import dataclass, replace
from pathlib import Path

from gesl.data.dataset import Dataset
from gesl.data.demos import DEMOS
from gesl.data.labels import regrouped
from gesl.data.read import read
from gesl.errors import InputError, counted, located
from gesl.model_selection.splits import check_classes
from gesl.papers.design import Sizes

_FEWEST_ITEMS = 200
_QUICK_ITEMS = 1_000


@dataclass(frozen=True)
class Protocol:
    """`quoted` has each method's accuracy and size in the paper. `figures` numbers the studies as the paper does."""

    name: str
    title: str
    kind: str
    demo: str
    files: tuple[str, ...]
    sizes: Sizes
    betas: tuple[float, ...]
    etas: tuple[float, ...]
    pairings: tuple[tuple[str, float], ...]
    partners: tuple[int, ...]
    example_items: int
    example_points: int
    quoted: dict[str, tuple[float, int]]
    figures: dict[str, int]

    def fitted_to(self, items: int, quick: bool) -> "Protocol":
        """Fewer items than the paper's are shared out as it shares them. A quick run also searches and repeats less."""
        full = self.sizes
        share = min(1, (min(items, _QUICK_ITEMS) if quick else items) / (full.pool + full.validation + full.test))
        pool, validation, test = (int(share * size) for size in (full.pool, full.validation, full.test))

        def within(sizes: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sorted({min(size, pool) for size in sizes}))

        sizes = Sizes(
            pool, validation, test, min(full.classifier, pool), min(full.alpha_items, pool),
            within(full.cost_items), full.alphas, within(full.classifier_items), full.repeats, full.most_points,
        )  # fmt: skip
        fitted = replace(self, sizes=sizes, example_items=min(self.example_items, pool))
        if not quick:
            return fitted
        axes = {name: getattr(sizes, name)[::-2][::-1] for name in ("cost_items", "alphas", "classifier_items")}
        sizes = replace(sizes, repeats=2, classifier=min(sizes.classifier, 300), **axes)
        middles = {name: getattr(self, name)[1:2] for name in ("betas", "etas", "partners")}
        return replace(fitted, sizes=sizes, pairings=self.pairings[:2], **middles)


# The paper's Levenshtein classifier keeps 197 points, so paths go well beyond that.
PROTOCOLS = {
    "words": Protocol(
        name="words",
        title="English and French words",
        kind="strings",
        demo="words",
        files=("words_wiktionary.csv",),
        sizes=Sizes(
            pool=1_600, validation=600, test=400, classifier=600, alpha_items=1_500,
            cost_items=(10, 20, 50, 100, 200, 500, 1_000, 1_500),
            alphas=(0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8),
            classifier_items=(50, 100, 200, 400, 800, 1_600),
            most_points=250,
        ),
        betas=(1e-5, 1e-4, 1e-3),
        etas=(0.15, 0.3, 0.45),
        pairings=(("random", 0.1), ("levenshtein", 0.1), ("levenshtein", 0.8)),
        partners=(1, 5, 25),
        example_items=1_200,
        example_points=11,
        quoted={"GESL": (0.7865, 45), "Levenshtein": (0.6955, 197), "Transducer": (0.748, 155)},
        figures={"cost_items": 4, "alpha": 5, "classifier_items": 6, "neighbours": 11},
    ),
    "digits": Protocol(
        name="digits",
        title="Handwritten digits, even against odd",
        kind="bitmaps",
        demo="digits10",
        files=("t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"),
        sizes=Sizes(
            pool=6_000, validation=2_000, test=2_000, classifier=400, alpha_items=2_000,
            cost_items=(20, 100, 250, 500, 1_000, 2_000),
            alphas=(0.01, 0.05, 0.1, 0.2, 0.4, 0.6),
            classifier_items=(),
            most_points=150,
        ),
        betas=(0.01, 0.1, 1.0),
        etas=(0.1, 0.2, 0.5),
        pairings=(("random", 0.1), ("levenshtein", 0.2)),
        partners=(1, 5, 10),
        example_items=2_000,
        example_points=13,
        quoted={"GESL": (0.9563, 57), "Levenshtein": (0.9519, 70), "Transducer": (0.9494, 78)},
        figures={"cost_items": 8, "alpha": 9, "neighbours": 11},
    ),
}  # fmt: skip


def data_for(protocol: Protocol, place: Path | None) -> Dataset:
    """The demo; or a file or a folder, of which only the protocol's own files are read if it has them."""
    if place is None:
        return read(f"demo:{protocol.demo}")
    own = [place / name for name in protocol.files]
    if all(file.is_file() for file in own):
        data = read(own)
    else:
        with located(f"{place} has no {own[0].name}, so all of it was read") if place.is_dir() else located("--data"):
            data = read(place)
    with located(data.name):
        check_classes(data.required_labels())
        if data.kind != protocol.kind:
            raise InputError(f"It holds {data.kind}. Give {protocol.kind} for the {protocol.name} experiment.")
        if len(data) < _FEWEST_ITEMS:
            raise InputError(f"{counted(len(data), 'item')} are too few to repeat on. Give {_FEWEST_ITEMS} or more.")
    return data


def as_in_paper(data: Dataset) -> Dataset:
    """Digits become even and odd, unless that would leave one class. Any other classes stay."""
    parity = DEMOS["digits"].groups
    parities = {parity.get(label) for label in data.required_labels()}
    return regrouped(data, parity) if data.images and parities == {"even", "odd"} else data
