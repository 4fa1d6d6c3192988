"""`gesl reproduce`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from gesl.cli.console import print_json, progress, tell
from gesl.cli.options import Json, Limits, Scheduler, Seed
from gesl.errors import InputError, check_choice, counted
from gesl.paths import check_writable, write_atomically

if TYPE_CHECKING:
    from gesl.papers.checkpoint import Checkpoint
    from gesl.reports.document import Table

EXPERIMENTS = ("words", "digits", "sllc")


class _Outcome(NamedTuple):
    html: str
    summary: Mapping[str, object]
    tables: list["Table"]


def reproduce(
    name: Annotated[str, typer.Argument(help="words, digits or sllc.", show_default=False)],
    *,
    data: Annotated[Path | None, typer.Option(help="A file or a folder, in place of the demos.")] = None,
    report: Annotated[
        Path | None, typer.Option("--report", "-o", help="The HTML report; gesl-NAME.html if left out.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Fewer items, settings and repeats.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
    scheduler: Scheduler = None,
    limits: Limits,
) -> None:
    """Rerun a paper's experiment into a report. Finished fits are kept beside it, so that a stopped run resumes."""
    from gesl.papers.checkpoint import Checkpoint
    from gesl.parallel import cluster

    check_choice("The experiment", name, EXPERIMENTS)
    if data is not None and not data.exists():
        raise InputError(f"--data names {data}, which does not exist. Check the path.")
    report = report or Path(f"gesl-{name}.html")
    check_writable(report, sources=[data] if data else [])
    checkpoint = Checkpoint(report.with_name(f"{report.stem}.fits.json"))
    with cluster(scheduler), limits.applied(), progress():
        experiment = _sllc if name == "sllc" else partial(_paper, name)
        outcome = experiment(data, quick, seed, checkpoint)
    write_atomically(report, outcome.html.encode())
    if checkpoint.resumed:
        resumed = counted(len(checkpoint.resumed), "finished fit")
        tell([f"{resumed} came from {checkpoint.path}. Delete it to start afresh."])
    if as_json:
        print_json({"name": name, "quick": quick, "seed": seed, "report": str(report), **outcome.summary})
    else:
        _print_tables(outcome.tables)
    tell([f"Wrote {report}."], "")


def _paper(name: str, place: Path | None, quick: bool, seed: int, checkpoint: "Checkpoint") -> _Outcome:
    from gesl.papers.claims import claims_of
    from gesl.papers.protocols import PROTOCOLS, data_for
    from gesl.papers.rerun import rerun
    from gesl.reports.paper import claims_table, paper_report, summary_table

    data = data_for(PROTOCOLS[name], place)
    tell(data.notices)
    result = rerun(PROTOCOLS[name], data, quick, checkpoint, seed)
    claims = [claim._asdict() for claim in claims_of(result)]
    summary = {"data": data.name, "items": len(data), "settings": result.settings, "table": result.table()}
    tables = [summary_table(result), claims_table(result)]
    return _Outcome(paper_report(result, quick), summary | {"claims": claims}, tables)


def _sllc(place: Path | None, quick: bool, seed: int, checkpoint: "Checkpoint") -> _Outcome:
    from gesl.papers.sllc_table import sllc_table
    from gesl.reports.sllc import results_table, sets_table, sllc_report

    result = sllc_table(place, quick, checkpoint, seed)
    tell(result["notices"])
    return _Outcome(sllc_report(result), result, [results_table(result), sets_table(result)])


def _print_tables(tables: list["Table"]) -> None:
    """As Markdown, with the columns lined up."""
    for index, (columns, rows) in enumerate(tables):
        widths = [max(map(len, column)) for column in zip(columns, *rows, strict=True)]
        print(end="\n" if index else "")
        for row in (columns, ["-" * width for width in widths], *rows):
            print("|", " | ".join(map(str.ljust, row, widths)), "|")
