"""Options that several commands share, each declared once."""

import functools
import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gesl.cli.console import tell
from gesl.cli.wildcards import expand_wildcards
from gesl.config import budget
from gesl.errors import InputError, listed, quoted
from gesl.method import Method, Settings
from gesl.methods import METHODS, all_settings
from gesl.settings import AIMS, AUTO, MEASURE, Setting
from gesl.work import limit_threads

if TYPE_CHECKING:
    from gesl.data.dataset import Dataset
    from gesl.data.pairs import Pairs


def _reading(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Reading files", show_default=False)


Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE", help="Files, a folder, or demo:NAME.", show_default=False, callback=expand_wildcards
    ),
]
GROUP_HELP = "Keep each value of this column on one side of every split; similar or similar:EDITS groups near-copies."
Cutoff = Annotated[
    str | None, typer.Option(metavar="CLASS=P", help="Predict this class from that probability on.", show_default=False)
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TableOutput = Annotated[Path | None, typer.Option("--output", "-o", help="Write a table: .csv, .tsv, .xlsx or .jsonl.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="One seed gives one result.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Send independent fits to this Dask scheduler.", show_default=False),
]
TestFiles = Annotated[
    list[str] | None,
    typer.Option(
        "--test", metavar="FILE", help="Score on this file, not on a held-out fifth.", callback=expand_wildcards
    ),
]


@dataclass
class LayoutOptions:
    encoding: Annotated[str | None, _reading("Such as utf-8 or cp1250.")] = None
    separator: Annotated[str | None, _reading("A character, or tab, space or none.")] = None
    quotes: Annotated[bool | None, _reading("Whether quotation marks enclose cells.", "--quotes/--no-quotes")] = None
    header: Annotated[bool | None, _reading("Whether a row names the columns.", "--header/--no-header")] = None
    sheet: Annotated[str | None, _reading("The workbook's sheet.")] = None
    item_column: Annotated[
        list[str] | None, _reading("A name, or a number from 1. Repeat it to make one item of several columns.")
    ] = None
    label_column: Annotated[
        str | None, _reading("A name, a number, one-hot columns as 5-9, or none. For sequences: title or file.")
    ] = None
    tree_format: Annotated[str | None, _reading("braces, newick, parentheses, json, dot-bracket, xml or html.")] = None
    decimal: Annotated[str | None, _reading("The decimal mark of vectors: . or ,")] = None

    def read(self, files: list[str], **more: Any) -> "Dataset":
        from gesl.data.read import read

        data = read(files, **self.arguments() | more)
        tell(data.notices)
        return data

    def arguments(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class ReadOptions(LayoutOptions):
    kind: Annotated[str | None, _reading("strings, trees, bitmaps or vectors.")] = None
    tokens: Annotated[bool, _reading("Symbols are words, not characters.", "--tokens")] = False
    fold_case: Annotated[bool, _reading("Treat capitals as small letters.", "--fold-case")] = False
    root_label: Annotated[
        bool | None, _reading("A tree's root names its class, and is made blank.", "--root-label")
    ] = None
    newick_rules: Annotated[
        bool | None, _reading("Read _ as a space, and leave out support values.", "--newick-rules/--no-newick-rules")
    ] = None
    merge_labels: Annotated[bool, _reading("Merge labels that differ in case.", "--merge-labels/--keep-labels")] = True
    group: Annotated[
        list[str] | None,
        _reading(f"{GROUP_HELP} Or join classes, as in even=0,2,4, as often as needed.", metavar="COLUMN"),
    ] = None
    drop: Annotated[list[str] | None, _reading("Leave a class out. May be repeated.", metavar="CLASS")] = None
    threshold: Annotated[float | None, _reading("The shade, 0 to 255, that parts ink from paper.")] = None
    polarity: Annotated[str | None, _reading("Whether the ink is dark or light.")] = None
    size: Annotated[int | None, _reading("Shrink pictures with a side over this many pixels (32).")] = None
    features: Annotated[
        list[str] | None,
        _reading("A column of the item, or several as 2-9. May be repeated.", "--feature", metavar="COLUMN"),
    ] = None
    missing: Annotated[str | None, _reading("drop rows with a missing number, or fill it with the median.")] = None

    def arguments(self) -> dict[str, Any]:
        arguments = asdict(self)
        groups: dict[str, str | None] = dict.fromkeys(arguments.pop("drop") or ())
        given = arguments.pop("group") or ()
        if len(columns := {one for one in given if "=" not in one}) > 1:
            raise InputError(f"--group names {listed(map(quoted, sorted(columns)))}. Group by one column.")
        for group in (one for one in given if "=" in one):
            name, _, members = group.partition("=")
            if not name.strip() or not members.strip():
                raise InputError(f"--group is {quoted(group)}. Write NAME=CLASS,CLASS, as in even=0,2,4.")
            groups |= dict.fromkeys(map(str.strip, members.split(",")), name.strip())
        return arguments | {"groups": groups or None, "group_by": next(iter(columns), None)}

    def read_test(self, files: list[str], training: "Dataset") -> "Dataset":
        """A test file, read by the same rules, with its labels spelled as in training."""
        from gesl.data.labels import spelled_like

        test = self.read(
            files, reading=training.reading, groups=None, tokens=None, sheet=None, features=None, group_by=None
        )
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


def aim_option(setting: Setting) -> Any:
    return typer.Option(flag_of(setting.name), help=setting.help, metavar="|".join(setting.choices), show_default=False)


def _limit(text: str, name: str, metavar: str) -> Any:
    return typer.Option(name, help=text, metavar=metavar, rich_help_panel="Time and memory", show_default=False)


@dataclass
class Limits:
    n_jobs: Annotated[int | None, _limit("Threads; every core if left out.", "--jobs", "N")] = None
    seconds: Annotated[
        float | None,
        _limit("What a default may spend on a stage; 30. Samples grow with it.", "--time-budget", "SECONDS"),
    ] = None
    gigabytes: Annotated[float | None, _limit("Work that needs more is refused; 4.", "--memory-budget", "GB")] = None

    @contextmanager
    def applied(self) -> Iterator[None]:
        with budget(self.seconds, self.gigabytes), limit_threads(self.n_jobs):
            yield


class SettingOptions(dict[str, Any]):
    """An option for each setting of any method. It holds what the user gave, as text."""

    @staticmethod
    def parameters() -> Iterator[inspect.Parameter]:
        for name, setting in all_settings().items():
            takers = dict.fromkeys(method.name for method in METHODS if name in method.defaults and method.is_offered)
            flag, choices = flag_of(name), "|".join(map(setting.format, setting.choices))
            if setting.is_flag and setting.default == AUTO:
                flag += f"/--no-{flag[2:]}"
            is_usual = (setting is MEASURE or not setting.rare) and next(iter(takers)) in (METHODS[0].name, "profiles")
            option = typer.Option(
                flag, help=setting.help + ("" if setting in AIMS else f" For {listed(takers, 4)}."),
                show_default=setting.default is not None and setting.name_of(setting.default),
                metavar=None if setting.is_flag else "NUMBER" if setting.steps else choices or "JSON",
                rich_help_panel="Learning" if is_usual else "Rarer settings",
            )  # fmt: skip
            annotation = Annotated[(bool if setting.is_flag else str) | None, option]  # type: ignore[valid-type]
            yield inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)

    def parsed(self, method: Method, where: str) -> Settings:
        """Only what the user set, so that the rest can be chosen. What does not apply is refused."""
        given = {name: value for name, value in self.items() if value not in (None, AUTO)}
        own = {setting.name: setting for setting in method.settings}
        # Strings have no trees, so for them either distance is the same.
        refuse(given.keys() - own.keys() - ({"tree_distance"} & method.parameters), where)
        known = all_settings() | own
        return {n: replace(known[n], name=flag_of(n)).parse(v) if isinstance(v, str) else v for n, v in given.items()}


def _changed(options: Any) -> dict[str, Any]:
    return {one.name: value for one in fields(options) if (value := getattr(options, one.name)) != one.default}


def flag_of(name: str) -> str:
    return "--" + {"features": "feature", "merge_labels": "keep-labels"}.get(name, name.replace("_", "-"))


def refuse(names: Collection[str], where: str) -> None:
    """An option that would have no effect is a mistake, not something to pass over."""
    if names:
        raise InputError(f"{listed(map(flag_of, sorted(names)))} cannot be used {where}. Leave it out.")


def spread_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a command's dataclass parameters as an option of its own."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        one.name: one.annotation for one in own if is_dataclass(one.annotation) or one.annotation is SettingOptions
    }
    members = {
        name: list(group.parameters() if group is SettingOptions else inspect.signature(group).parameters.values())
        for name, group in groups.items()
    }

    @functools.wraps(command)
    def spread(**values: Any) -> None:
        built = {name: groups[name](**{part.name: values.pop(part.name) for part in members[name]}) for name in groups}
        command(**values, **built)

    flat = [part for one in own for part in members.get(one.name, [one])]
    signature = inspect.Signature([part.replace(kind=part.KEYWORD_ONLY) for part in flat])
    vars(spread).update(__signature__=signature)
    spread.__annotations__ = {part.name: part.annotation for part in flat}
    return spread
