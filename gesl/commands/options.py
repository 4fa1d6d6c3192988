"""Options that several commands share, each declared once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gesl.commands.console import tell
from gesl.errors import InputError, quoted

if TYPE_CHECKING:
    from gesl.data.dataset import Dataset


def _reading(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Reading files", show_default=False)


def _learning(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Learning")


Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Files, a folder, or demo:NAME.", show_default=False)
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Table = Annotated[Path | None, typer.Option("--output", "-o", help="Write a table: .csv, .tsv, .xlsx or .jsonl.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="One seed gives one result.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Send independent fits to this Dask scheduler.", show_default=False),
]
TestFiles = Annotated[list[str] | None, typer.Option("--test", help="Score on this file, not on a held-out fifth.")]


@dataclass
class LayoutOptions:
    encoding: Annotated[str | None, _reading("Such as utf-8 or cp1250.")] = None
    separator: Annotated[str | None, _reading("A character, or tab, space or none.")] = None
    header: Annotated[bool | None, _reading("Whether a row names the columns.", "--header/--no-header")] = None
    sheet: Annotated[str | None, _reading("The workbook's sheet.")] = None
    item_column: Annotated[str | None, _reading("A name, or a number from 1.")] = None
    label_column: Annotated[str | None, _reading("A name, or a number from 1.")] = None
    tree_format: Annotated[str | None, _reading("braces, newick, parentheses, json, dot-bracket, xml or html.")] = None

    def read(self, files: list[str], **more: Any) -> "Dataset":
        from gesl.data.read import read

        data = read(files, **self._arguments() | more)
        tell(data.notices)
        return data

    def _arguments(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class ReadOptions(LayoutOptions):
    kind: Annotated[str | None, _reading("strings, trees or bitmaps.")] = None
    tokens: Annotated[bool, _reading("Symbols are words, not characters.", "--tokens")] = False
    fold_case: Annotated[bool, _reading("Treat capitals as small letters.", "--fold-case")] = False
    merge_labels: Annotated[bool, _reading("Merge labels that differ in case.", "--merge-labels/--keep-labels")] = True
    group: Annotated[list[str] | None, _reading("Join classes, as in even=0,2,4. May be repeated.")] = None
    drop: Annotated[list[str] | None, _reading("Leave a class out. May be repeated.")] = None
    threshold: Annotated[float | None, _reading("The shade, 0 to 255, that parts ink from paper.")] = None
    polarity: Annotated[str | None, _reading("Whether the ink is dark or light.")] = None
    size: Annotated[int | None, _reading("Shrink pictures with a side over this many pixels (32).")] = None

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

        test = self.read(files, reading=training.reading, groups=None, tokens=None, sheet=None)
        labels, classes = test.required_labels(), set(training.required_labels())
        labels = spelled_like(labels, sorted(classes)) if training.reading.merge_labels else labels
        if strangers := sum(label not in classes for label in labels):
            tell([f"{strangers:,} of the {len(labels):,} test items have a class that no training item has."])
        return replace(test, labels=labels)


@dataclass
class LearnOptions:
    beta: Annotated[str, _learning("The penalty on the costs.")] = "auto"
    eta_gamma: Annotated[str, _learning("The margin between alike and unlike pairs.")] = "auto"
    alpha: Annotated[str, _learning("The share of items that each is paired with.")] = "auto"
    pairing: Annotated[str, _learning("random or levenshtein.")] = "auto"
    lam: Annotated[str, _learning("Larger gives fewer reasonable points.")] = "auto"
    loss: Annotated[str, _learning("hinge, logistic or squared_hinge.")] = "hinge"
    symmetric: Annotated[bool, _learning("An edit costs as much as its reverse.", "--symmetric")] = False
    blend: Annotated[float, _learning("From 0, the learned costs, to 1, equal costs.")] = 0.0
    solver: Annotated[str, _learning("dual, or cvxpy for the slow reference.")] = "dual"
    tree_distance: Annotated[str, _learning("zhang-shasha or selkow.")] = "zhang-shasha"
    max_landmarks: Annotated[int | None, _learning("How many items may become reasonable points.")] = None
    jobs: Annotated[int | None, _learning("Threads; every core if left out.")] = None

    def parameters(self) -> dict[str, Any]:
        parameters = asdict(self)
        for name in ("beta", "eta_gamma", "alpha", "lam"):
            try:
                parameters[name] = "auto" if parameters[name] == "auto" else float(parameters[name])
            except ValueError:
                flag = name.replace("_", "-")
                raise InputError(
                    f"--{flag} is {quoted(parameters[name])}. Give a number such as 0.1, or auto."
                ) from None
        parameters["n_jobs"] = parameters.pop("jobs")
        return parameters | {"max_landmarks": "auto" if self.max_landmarks is None else self.max_landmarks}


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
