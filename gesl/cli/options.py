"""Options that several commands share, each declared once."""

import functools
import inspect
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gesl.cli.console import tell
from gesl.errors import InputError, listed, quoted

if TYPE_CHECKING:
    from gesl.data.dataset import Dataset
    from gesl.data.pairs import Pairs


def _reading(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Reading files", show_default=False)


def _learning(text: str, default: str | bool = True, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Learning", show_default=default)


Files = Annotated[list[str], typer.Argument(metavar="FILE", help="Files, a folder, or demo:NAME.", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Table = Annotated[Path | None, typer.Option("--output", "-o", help="Write a table: .csv, .tsv, .xlsx or .jsonl.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="One seed gives one result.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Send independent fits to this Dask scheduler.", show_default=False),
]
TestFiles = Annotated[
    list[str] | None, typer.Option("--test", metavar="FILE", help="Score on this file, not on a held-out fifth.")
]


@dataclass
class LayoutOptions:
    encoding: Annotated[str | None, _reading("Such as utf-8 or cp1250.")] = None
    separator: Annotated[str | None, _reading("A character, or tab, space or none.")] = None
    header: Annotated[bool | None, _reading("Whether a row names the columns.", "--header/--no-header")] = None
    sheet: Annotated[str | None, _reading("The workbook's sheet.")] = None
    item_column: Annotated[str | None, _reading("A name, or a number from 1.")] = None
    label_column: Annotated[str | None, _reading("A name, or a number from 1.")] = None
    tree_format: Annotated[str | None, _reading("braces, newick, parentheses, json, dot-bracket, xml or html.")] = None
    decimal: Annotated[str | None, _reading("The decimal mark of vectors: . or ,")] = None

    def read(self, files: list[str], **more: Any) -> "Dataset":
        from gesl.data.read import read

        data = read(files, **self._arguments() | more)
        tell(data.notices)
        return data

    def _arguments(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class ReadOptions(LayoutOptions):
    kind: Annotated[str | None, _reading("strings, trees, bitmaps or vectors.")] = None
    tokens: Annotated[bool, _reading("Symbols are words, not characters.", "--tokens")] = False
    fold_case: Annotated[bool, _reading("Treat capitals as small letters.", "--fold-case")] = False
    merge_labels: Annotated[bool, _reading("Merge labels that differ in case.", "--merge-labels/--keep-labels")] = True
    group: Annotated[
        list[str] | None, _reading("Join classes, as in even=0,2,4. May be repeated.", metavar="GROUP")
    ] = None
    drop: Annotated[list[str] | None, _reading("Leave a class out. May be repeated.", metavar="CLASS")] = None
    threshold: Annotated[float | None, _reading("The shade, 0 to 255, that parts ink from paper.")] = None
    polarity: Annotated[str | None, _reading("Whether the ink is dark or light.")] = None
    size: Annotated[int | None, _reading("Shrink pictures with a side over this many pixels (32).")] = None
    features: Annotated[
        list[str] | None, _reading("A column of the vectors. May be repeated.", "--feature", metavar="COLUMN")
    ] = None
    missing: Annotated[str | None, _reading("drop rows with a missing number, or fill it with the median.")] = None

    def _arguments(self) -> dict[str, Any]:
        arguments = asdict(self)
        groups: dict[str, str | None] = dict.fromkeys(arguments.pop("drop") or ())
        for group in arguments.pop("group") or ():
            name, _, members = group.partition("=")
            if not name.strip() or not members.strip():
                raise InputError(f"--group is {quoted(group)}. Write NAME=CLASS,CLASS, as in even=0,2,4.")
            groups |= dict.fromkeys(map(str.strip, members.split(",")), name.strip())
        return arguments | {"groups": groups or None}

    def read_test(self, files: list[str], training: "Dataset") -> "Dataset":
        """A test file, read by the same rules, with its labels spelled as in training."""
        from dataclasses import replace

        from gesl.data.labels import spelled_like

        test = self.read(files, reading=training.reading, groups=None, tokens=None, sheet=None, features=None)
        labels, classes = test.required_labels(), set(training.required_labels())
        labels = spelled_like(labels, sorted(classes)) if training.reading.merge_labels else labels
        if strangers := sum(label not in classes for label in labels):
            tell([f"{strangers:,} of the {len(labels):,} test items have a class that no training item has."])
        return replace(test, labels=labels)

    def read_pairs(self, files: list[str]) -> "Pairs":
        from gesl.data.pairs import read_pairs

        usable = inspect.signature(read_pairs).parameters
        refuse(_changed(self).keys() - usable, "with --pairs")
        pairs = read_pairs(files, **{name: value for name, value in asdict(self).items() if name in usable})
        tell(pairs.notices)
        return pairs


@dataclass
class LearnOptions:
    beta: Annotated[str, _learning("The penalty on the costs, or on the matrix of vectors.")] = "auto"
    eta_gamma: Annotated[str, _learning("The margin between alike and unlike pairs.")] = "auto"
    alpha: Annotated[str, _learning("The share of items that each is paired with.")] = "auto"
    pairing: Annotated[str, _learning("random or levenshtein.")] = "auto"
    lam: Annotated[str, _learning("Larger gives fewer reasonable points.")] = "auto"
    refit_share: Annotated[float | None, _learning("Refit the chosen points at this share of λ.", "1")] = None
    loss: Annotated[str | None, _learning("hinge, logistic or squared_hinge.", "hinge")] = None
    symmetric: Annotated[bool, _learning("An edit costs as much as its reverse.", False, "--symmetric")] = False
    blend: Annotated[float | None, _learning("From 0, the learned costs, to 1, equal costs.", "0")] = None
    tree_distance: Annotated[str | None, _learning("zhang-shasha or selkow.", "zhang-shasha")] = None
    gamma: Annotated[str, _learning("For vectors: the margin, up to 1.")] = "auto"
    kernel_pca: Annotated[
        bool | None, _learning("For vectors: learn on kernel components.", "auto", "--kernel-pca/--no-kernel-pca")
    ] = None
    solver: Annotated[str | None, _learning("dual, or cvxpy for the slow reference.", "dual")] = None
    max_landmarks: Annotated[int | None, _learning("How many items may become reasonable points.", "auto")] = None
    n_jobs: Annotated[int | None, _learning("Threads.", "every core", "--jobs")] = None

    def given(self) -> dict[str, Any]:
        """Only what the user set, so that the rest can be tuned, and so that what does not apply can be refused."""
        settings = _changed(self)
        for name in settings.keys() & {"beta", "eta_gamma", "alpha", "lam", "gamma"}:
            try:
                settings[name] = float(settings[name])
            except ValueError:
                raise InputError(
                    f"{_flag(name)} is {quoted(settings[name])}. Give a number such as 0.1, or auto."
                ) from None
        return settings


def _changed(options: Any) -> dict[str, Any]:
    return {one.name: value for one in fields(options) if (value := getattr(options, one.name)) != one.default}


def _flag(name: str) -> str:
    return "--" + {"features": "feature", "merge_labels": "keep-labels"}.get(name, name.replace("_", "-"))


def refuse(names: Collection[str], where: str) -> None:
    """An option that would have no effect is a mistake, not something to pass over."""
    if names:
        raise InputError(f"{listed(map(_flag, sorted(names)))} cannot be used {where}. Leave it out.")


def spread_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a command's dataclass parameters as an option of its own."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {one.name: one.annotation for one in own if is_dataclass(one.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def spread(**values: Any) -> None:
        built = {name: groups[name](**{field: values.pop(field) for field in members[name]}) for name in groups}
        command(**values, **built)

    flat = [part for one in own for part in (members[one.name].values() if one.name in groups else [one])]
    signature = inspect.Signature([part.replace(kind=part.KEYWORD_ONLY) for part in flat])
    vars(spread).update(__signature__=signature)
    spread.__annotations__ = {part.name: part.annotation for part in flat}
    return spread
