"""A short Python script that rebuilds a model and prints the accuracy that was reported.

It is written from the estimator itself, so the two cannot drift apart. Users' text enters through `repr` alone.
"""

import inspect
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from gesl.data.dataset import Dataset, Reading
from gesl.data.write import table_bytes
from gesl.errors import InputError
from gesl.inspection.runs import MAX_VALIDATION, Result
from gesl.triaging.pool import SHARES, split
from gesl.triaging.results import Score, Triage

Paths = str | Sequence[str] | None

_WIDTH = 100
_RUN_SHARES = (0.6, 0.2, 0.2)


def data_table(data: Dataset) -> bytes:
    """The .jsonl table to save beside a script that was written with `as_table`."""
    rows = ((label, data.kind, item) for label, item in zip(data.required_labels(), data.items, strict=True))
    return table_bytes(("label", "kind", "item"), rows, ".jsonl")


def _call(name: str, arguments: Sequence[str], room: int = _WIDTH - 12) -> str:
    if len(line := f"{name}({', '.join(arguments)})") <= room and "\n" not in line:
        return line
    return (
        f"{name}(\n" + "".join(f"    {argument.replace(chr(10), chr(10) + '    ')},\n" for argument in arguments) + ")"
    )


class _Script:
    def __init__(self, title: str, usage: str, as_table: bool) -> None:
        self.head = f'"""{title}\n\nRun it as: python THIS_FILE {usage}\n"""'
        self.as_table = as_table
        self.imports = {"import sys"}
        self.functions: list[str] = []
        self.lines: list[str] = []

    def source(self, value: Any) -> str:
        """An expression for an estimator or one of its settings, with whatever it needs imported or defined."""
        if isinstance(value, Pipeline):
            self.imports.add("from sklearn.pipeline import make_pipeline")
            return _call("make_pipeline", [self.source(step) for _, step in value.steps], room=0)
        if isinstance(value, partial):
            self.imports.add("from functools import partial")
            return _call("partial", [self.source(value.func), *self.keywords(value.keywords)])
        if inspect.isfunction(value):
            self.functions.append(text := inspect.getsource(value))
            self.imports |= {"from typing import Any", *["import numpy as np"] * ("np." in text)}
            return value.__name__
        if isinstance(value, BaseEstimator):
            name, module, defaults = (
                type(value).__name__,
                type(value).__module__,
                inspect.signature(type(value)).parameters,
            )
            if module.startswith("sklearn"):
                self.imports.add(f"from {module.partition('._')[0]} import {name}")
            changed = {
                key: one
                for key, one in value.get_params(deep=False).items()
                if repr(one) != repr(defaults[key].default)
            }
            return _call(name if module.startswith("sklearn") else f"gesl.{name}", self.keywords(changed))
        return repr(value.item() if isinstance(value, np.generic) else value)

    def keywords(self, values: dict[str, Any]) -> list[str]:
        return [f"{name}={self.source(value)}" for name, value in values.items()]

    def path(self, name: str, place: int, data: Dataset, paths: Paths) -> None:
        default = paths or data.name
        default = default if isinstance(default, str) else default[0] if len(default) == 1 else list(default)
        self.lines.append(f"{name} = sys.argv[{place}] if len(sys.argv) > {place} else {default!r}")

    def read(self, name: str, path: str, data: Dataset, *, spelled_like: str = "") -> None:
        # A saved table holds the items and labels as they ended up, so nothing more may be done to them.
        rules = _plain_reading(data) if self.as_table else data.reading
        changed = {key: self.source(value) for key, value in asdict(rules).items() if value != getattr(Reading(), key)}
        if spelled_like and rules.merge_labels:
            self.lines.append(f"spellings = {{label: label for label in sorted(set({spelled_like}.labels))}}")
            changed["groups"] = "spellings" + (f" | {changed['groups']}" if rules.groups else "")
        reading = _call("gesl.Reading", [f"{key}={value}" for key, value in changed.items()])
        options = self.keywords({} if self.as_table else data.options)
        self.lines.append(f"{name} = " + _call("gesl.read", [path, f"reading={reading}", *options]))

    def sample(self, name: str, size: int, total: int, seed: int) -> None:
        if size < total:
            self.lines.append(f"{name} = gesl.sample({name}, {size}, seed={seed})")

    def finish(self, estimator: Any, part: str) -> str:
        self.lines += [
            f"\nmodel = {self.source(estimator)}",
            "model.fit(train.items, train.labels)",
            f"accuracy = model.score({part}.items, {part}.labels)",
            f'print(f"{part.capitalize()} accuracy: {{accuracy:.4f}} ({{accuracy:.1%}})")',
        ]
        ordered = sorted(self.imports, key=lambda line: (line.startswith("from"), line))
        outside = [line for line in ordered if "sklearn" in line or "numpy" in line]
        groups = ([line for line in ordered if line not in outside], outside, ["import gesl"])
        top = "\n\n".join([self.head, *("\n".join(group) for group in groups if group)]) + "\n"
        return ("\n\n" if self.functions else "\n").join([top, *self.functions, "\n".join(self.lines)]) + "\n"


def _plain_reading(data: Dataset) -> Reading:
    missing = "fill" if data.kind == "vectors" else Reading().missing
    return Reading(kind=data.kind, tokens=data.reading.tokens, merge_labels=False, missing=missing)


def triage_script(
    result: Triage, path: Paths = None, test_path: Paths = None, *, as_table: bool = False, method: Score | None = None
) -> str:
    """For the recommended method, or another of the result's. A path defaults to the name that its data was read under.

    With `as_table` the paths name tables from `data_table`: for data that was pasted or cleaned.
    """
    data, test, seed, method = result.data, result.test, result.seed, method or result.recommended
    if method is None:
        raise InputError(
            f"No model was trained, so there is no script. {result.comparison.answer if result.comparison else ''}"
        )
    script = _Script(
        f"Rebuild and test the model from triage: {method.name}.", "[DATA [TEST]]" if test else "[DATA]", as_table
    )
    script.path("path", 1, data, path)
    if test is None:
        script.read("data", "path", data)
        script.lines.append(f"train, test = gesl.split(data, {SHARES}, seed={seed})")
        totals = [len(part) for part in split(data, SHARES, seed)]
    else:
        script.path("test_path", 2, test, test_path)
        script.read("train", "path", data)
        script.read("test", "test_path", test, spelled_like="train")
        totals = [len(data), len(test)]
    script.sample("train", result.train_items, totals[0], seed)
    script.sample("test", result.test_items, totals[1], seed)
    return script.finish(method.estimator, "test")


def run_script(result: Result, path: Paths = None, *, as_table: bool = False) -> str:
    """For a run of the explorer, at the λ shown. `path` and `as_table` are as in `triage_script`."""
    parts, settings = result.run.parts, result.run.settings
    if settings is None:
        raise InputError("This model was not trained here, so no script can rebuild it. Train one first.")
    script = _Script("Rebuild a model from the explorer, and score it on the validation items.", "[DATA]", as_table)
    script.path("path", 1, parts.data, path)
    script.read("data", "path", parts.data)
    script.lines.append(f"train, validation, test = gesl.split(data, {_RUN_SHARES}, seed={parts.seed})")
    script.sample("validation", MAX_VALIDATION, len(parts.split.validation), 0)
    return script.finish(settings.classifier().set_params(lam=result.model.lam_), "validation")
