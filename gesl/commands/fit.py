"""`gesl fit`."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from gesl.commands.console import print_json, progress, tell
from gesl.commands.options import Files, Json, LearnOptions, ReadOptions, Seed, TestFiles
from gesl.errors import counted, located
from gesl.paths import check_writable


def fit(
    files: Files,
    *,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the model as JSON.")] = None,
    test: TestFiles = None,
    seed: Seed = 0,
    as_json: Json = False,
    learning: LearnOptions,
    reading: ReadOptions,
) -> None:
    """Train a classifier, score it on items that it has not seen, and save that very model."""
    from gesl.data.split import split
    from gesl.models.classifier import GESLClassifier
    from gesl.models.file import save
    from gesl.studies.runs import right_answers
    from gesl.theory.certificate import accuracy_interval

    parameters = learning.parameters()
    if output is not None:
        check_writable(output, sources=[*files, *(test or ())])
    with progress():
        train = reading.read(files)
        labels = train.required_labels()
        held_out = reading.read_test(test, train) if test else None
        started = time.perf_counter()
        with located(train.name):
            if held_out is None:
                parts = split(train.items, labels, seed, (0.8, 0.2))
                train, held_out = train.take(parts.train), train.take(parts.test)
            model = GESLClassifier(random_state=seed, **parameters).fit(train.items, train.labels)
        right = right_answers(model, held_out)
    tell(model.notices_)
    if output is not None:
        save(model, output, train.reading)
    summary = {
        "test_accuracy": right.mean(),
        "test_interval": accuracy_interval(right),
        "model_size": len(model.reasonable_points_),
        "kind": train.kind,
        "classes": model.classes_.tolist(),
        "train_items": len(train),
        "test_items": len(held_out),
        "settings": model.settings_used(),
        "seed": seed,
        "seconds": round(time.perf_counter() - started, 2),
        "notices": [*train.notices, *model.notices_],
    }
    print_json(summary) if as_json else _print_summary(summary, output)


def _print_summary(summary: dict[str, Any], output: Path | None) -> None:
    low, high = summary["test_interval"]
    settings = (f"{name} {f'{v:.3g}' if isinstance(v, float) else v}" for name, v in summary["settings"].items())
    print(
        f"Test accuracy  {summary['test_accuracy']:.1%} on {counted(summary['test_items'], 'item')} (95% interval: {low:.1%} to {high:.1%})"
    )
    print(
        f"Model size     {counted(summary['model_size'], 'reasonable point')}, from {summary['train_items']:,} training items"
    )
    print(f"Settings       {', '.join(settings)}")
    if output is not None:
        print(f"Saved as       {output}")
