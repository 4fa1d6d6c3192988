"""`gesl triage`."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesl.cli.console import plain_console, print_grid, print_json, progress, tell
from gesl.cli.options import Files, Json, Limits, ReadOptions, Scheduler, Seed, TestFiles, aim_option
from gesl.cli.pairs import print_pairs, triage_pairs
from gesl.cli.using import breakdown_summary
from gesl.errors import InputError, quoted
from gesl.paths import check_writable, write_atomically
from gesl.settings import AUTO, CLASS_WEIGHT, MEASURE

if TYPE_CHECKING:
    from gesl.triaging.results import Score, Triage

_SHOWN_SUSPECTS = 8


def audit(
    files: Files,
    *,
    test: TestFiles = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the recommended model.")] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML report that opens offline.")] = None,
    script: Annotated[Path | None, typer.Option(help="Write Python that rebuilds the recommended model.")] = None,
    seed: Seed = 0,
    measure: Annotated[str, aim_option(MEASURE)] = AUTO,
    class_weight: Annotated[str, aim_option(CLASS_WEIGHT)] = AUTO,
    as_json: Json = False,
    scheduler: Scheduler = None,
    limits: Limits,
    reading: ReadOptions,
) -> None:
    """Check a data set, rank its doubtful labels, compare the methods, and say whether more data would help."""
    from gesl.model_file import save
    from gesl.parallel import cluster
    from gesl.reports.script import triage_script
    from gesl.reports.triage import triage_report
    from gesl.triaging.steps import triage

    for path in (outputs := [*filter(None, (report, script, output))]):
        check_writable(path, sources=[*files, *(test or ())])
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("One file is named for two outputs. Give each its own name.")
    with cluster(scheduler), limits.applied(), progress():
        if pairs := triage_pairs(files, test, seed, reading, outputs, measure=measure, class_weight=class_weight):
            return print_pairs(pairs, as_json)
        data = reading.read(files)
        held_out = reading.read_test(test, data) if test else None
        started = time.perf_counter()
        result = triage(
            data, held_out, seed, measure=MEASURE.parse(measure), class_weight=CLASS_WEIGHT.parse(class_weight)
        )
    tell(result.notices)
    print_json(_summary(result, time.perf_counter() - started)) if as_json else _print_answers(result)
    if report:
        code = triage_script(result, files, test) if result.recommended else ""
        write_atomically(report, triage_report(result, code).encode(errors="replace"))
        tell([f"Wrote {report}."], "")
    if output:
        if result.recommended is None:
            why = result.comparison and result.comparison.answer
            raise InputError(f"No model was trained, so none was saved. {why}")
        save(result.recommended.model, output)
        tell([f"Wrote {output}."], "")
    if script:
        write_atomically(script, triage_script(result, files, test).encode())
        tell([f"Wrote {script}."], "")


def _method(score: "Score") -> dict[str, object]:
    return {
        "name": score.name,
        "method": score.method.name,
        "role": score.role,
        "standing": score.standing,
        "settings": score.settings,
        "cv_accuracy": score.cv.value,
        "cv_interval": score.cv[1:],
        "test_accuracy": score.test and score.test.value,
        "test_interval": score.test and score.test[1:],
        "cv_score": score.cv_score.value,
        "test_score": score.test_score and score.test_score.value,
        "model_size": score.size,
        "size_unit": score.unit,
        "seconds": round(score.seconds or 0, 3),
    }


def _summary(result: "Triage", seconds: float) -> dict[str, object]:
    from gesl.data.write import plain_value
    from gesl.triaging.results import QUESTIONS

    suspects, comparison, curve, items = result.suspects, result.comparison, result.curve, result.data.items
    assert suspects and comparison and curve
    return {
        "recommended": result.recommended and result.recommended.name,
        "learned": comparison.learned,
        "answers": {name: getattr(result, name).answer for name in QUESTIONS},
        "findings": [
            {"check": one.check, "level": one.level, "answer": one.answer, "indices": one.indices}
            for one in result.soundness.findings
        ],
        "methods": [_method(score) for score in comparison.scores],
        **(breakdown_summary(comparison.evaluation) if comparison.evaluation else {}),
        "suspects": [
            asdict(one)
            | {
                "item": plain_value(items[one.index]),
                "columns": {name: cells[one.index] for name, cells in result.data.columns.items()},
            }
            for one in suspects.ranked
        ],
        "learning_curve": [
            {"train_items": size, "cv_accuracy": one.value, "cv_interval": one[1:]}
            for size, one in zip(curve.sizes, curve.accuracies, strict=True)
        ],
        "kind": result.data.kind,
        "items": len(items),
        "train_items": result.train_items,
        "test_items": result.test_items,
        "seed": result.seed,
        "seconds": round(seconds, 2),
        "notices": [*result.data.notices, *result.notices],
    }


def _print_answers(result: "Triage") -> None:
    from gesl.triaging.results import QUESTIONS, Evidence, Ref

    def shown(cell: object) -> object:
        return quoted(result.data.item_kind.text(result.item(cell)), 24) if isinstance(cell, Ref) else cell

    findings = Evidence(("", "", ""), tuple((one.level, one.check, one.answer) for one in result.soundness.findings))
    console, suspects = plain_console(), result.suspects_table(_SHOWN_SUSPECTS, neighbours=1)
    assert result.comparison and result.curve
    for name, table in zip(QUESTIONS, (findings, suspects, result.comparison.table, result.curve.table), strict=True):
        console.print(("" if name == "soundness" else "\n") + result.question(name), style="bold")
        console.print(getattr(result, name).answer)
        if table.rows:
            print_grid(table.columns, (map(shown, row) for row in table.rows))
        if name == "comparison" and (found := result.comparison.evaluation):
            console.print(f"\nThe recommended method's test. {found.summary}")
            print_grid(*found.table())
