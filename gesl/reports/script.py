"""A short Python script that rebuilds a model and prints the accuracy that was reported.

Users' text enters through `repr` alone.
"""

from collections.abc import Sequence
from dataclasses import asdict
from textwrap import indent

import numpy as np

from gesl.config import Budget, current_budget
from gesl.data.dataset import Dataset
from gesl.data.write import table_bytes
from gesl.errors import InputError
from gesl.inspection.runs import Result
from gesl.kinds.reading import Reading
from gesl.method import Method, Settings
from gesl.model_selection.splits import VALIDATION_SHARES, split
from gesl.triaging.results import Score, Triage

Paths = str | Sequence[str] | None

_WIDTH = 88


def data_table(data: Dataset) -> bytes:
    """The .jsonl table to save beside a script that was written with `as_table`."""
    columns = {"label": data.required_labels(), "kind": [data.kind] * len(data), "item": data.items}
    columns |= {"group": data.groups} if data.groups else {}
    return table_bytes([*columns], zip(*columns.values(), strict=True), ".jsonl")


def _call(name: str, *arguments: str, **keywords: object) -> str:
    plain = {key: value.item() if isinstance(value, np.generic) else value for key, value in keywords.items()}
    parts = [*arguments, *(f"{key}={value!r}" for key, value in plain.items())]
    if len(line := f"{name}({', '.join(parts)})") <= _WIDTH and "\n" not in line:
        return line
    return f"{name}(\n" + "".join(indent(f"{part},\n", "    ") for part in parts) + ")"


class _Script:
    def __init__(self, title: str, usage: str, as_table: bool) -> None:
        self.lines = [f'"""{title}\n\nRun it as: python THIS_FILE {usage}\n"""\n\nimport sys\n\nimport gesl\n']
        self.as_table = as_table

    def read(self, name: str, place: int, data: Dataset, paths: Paths, *, spelled_like: str = "") -> None:
        default = paths or data.name
        default = default if isinstance(default, str) else default[0] if len(default) == 1 else list(default)
        self.lines.append(f"path = sys.argv[{place}] if len(sys.argv) > {place} else {default!r}")
        rules = data.reading
        if self.as_table:  # it holds the items and labels as they ended up, so nothing more may be done to them
            rules = Reading(
                kind=data.kind,
                tokens=rules.tokens,
                merge_labels=False,
                missing="fill",
                group_by="group" if data.groups else None,
            )
        changed = {key: value for key, value in asdict(rules).items() if value != getattr(Reading(), key)}
        groups = []
        if spelled_like and rules.merge_labels:
            self.lines.append(f"spellings = {{label: label for label in sorted(set({spelled_like}.labels))}}")
            groups = [f"groups=spellings | {changed.pop('groups', {})!r}"]
        reading, options = _call("gesl.Reading", *groups, **changed), {} if self.as_table else data.options
        self.lines.append(f"{name} = " + _call("gesl.read", "path", f"reading={reading}", **options))

    def sample(self, name: str, size: int, total: int, seed: int) -> None:
        if size < total:
            self.lines.append(f"{name} = gesl.sample({name}, {size}, seed={seed})")

    def finish(self, method: Method, kind: str, settings: Settings, part: str) -> str:
        limits, fit = current_budget(), "model.fit(train)"
        if limits != Budget():
            fit = f"with {_call('gesl.budget', **asdict(limits))}:\n    {fit}"
        self.lines += [
            "\nmodel = " + _call("gesl.make_classifier", repr(method.name), repr(kind), **settings),
            fit,
            f"accuracy = model.score({part}.items, {part}.labels)",
            f'print(f"{part.capitalize()} accuracy: {{accuracy:.4f}} ({{accuracy:.1%}})")',
        ]
        return "\n".join(self.lines) + "\n"


def triage_script(
    result: Triage, path: Paths = None, test_path: Paths = None, *, as_table: bool = False, score: Score | None = None
) -> str:
    """For the recommended method, or another of the result's. A path defaults to the name that its data was read under.

    With `as_table` the paths name tables from `data_table`: for data that was pasted or cleaned.
    """
    data, test, seed, score = result.data, result.test, result.seed, score or result.recommended
    if score is None:
        why = result.comparison.answer if result.comparison else ""
        raise InputError(f"No model was trained, so there is no script. {why}")
    title = f"Rebuild and test the model from triage: {score.name}."
    script = _Script(title, "[DATA [TEST]]" if test else "[DATA]", as_table)
    if test is None:
        script.read("data", 1, data, path)
        script.lines.append(f"train, test = gesl.split(data, seed={seed})")
        totals = [len(part) for part in split(data, seed=seed)]
    else:
        script.read("train", 1, data, path)
        script.read("test", 2, test, test_path, spelled_like="train")
        totals = [len(data), len(test)]
    script.sample("train", result.train_items, totals[0], seed)
    script.sample("test", result.test_items, totals[1], seed)
    return script.finish(score.method, data.kind, score.chosen | {"random_state": seed}, "test")


def run_script(result: Result, path: Paths = None, *, as_table: bool = False) -> str:
    """For the model of a run that is shown. `path` and `as_table` are as in `triage_script`."""
    parts, request = result.run.parts, result.run.request
    if request is None:
        raise InputError("This model was not trained here, so no script can rebuild it. Train one first.")
    script = _Script("Rebuild a model from the explorer, and score it on the validation items.", "[DATA]", as_table)
    script.read("data", 1, parts.data, path)
    script.lines.append(f"rest, test = gesl.split(data, seed={parts.seed})")
    script.lines.append(f"train, validation = gesl.split(rest, {VALIDATION_SHARES}, seed={parts.seed})")
    script.sample("validation", len(parts.validation), len(parts.without_test) - len(parts.train), 0)
    settings = dict(result.request.changed) | {"random_state": parts.seed}
    return script.finish(request.method, parts.data.kind, settings, "validation")
