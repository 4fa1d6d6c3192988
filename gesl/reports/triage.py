"""Triage as one HTML file that opens offline."""

from gesl.errors import counted
from gesl.kinds.drawings import Drawing, bitmap
from gesl.plot.triage import curve_figure, methods_figure, suspects_figure
from gesl.reports.document import Document
from gesl.triaging.results import QUESTIONS, Evidence, Ref, Triage

_EVIDENCE_ROWS, _NOTE_ROWS = 10, 5
_SUSPECTS = 20
_NEIGHBOURS = {"strings": 2, "bitmaps": 3}  # as many as fit the page
_LONGEST_TEXT = 60


def _shown(result: Triage, cell: object) -> Drawing | str:
    """A label is judged by the picture itself, where there is one: its outline may have lost what tells it apart."""
    if isinstance(cell, Ref) and (images := result.source(cell).images):
        return bitmap(images[cell.index], 56)
    shown = result.data.item_kind.draw(result.item(cell)) if isinstance(cell, Ref) else str(cell)
    return shown[: _LONGEST_TEXT - 1] + "…" if isinstance(shown, str) and len(shown) > _LONGEST_TEXT else shown


def triage_report(result: Triage, script: str = "") -> str:
    """The sections that `result` has reached, and then the `script` that rebuilds its recommended model."""
    data = result.data
    page = Document(f"Triage of {data.name}")

    def table(evidence: Evidence, limit: int = _SUSPECTS) -> None:
        if evidence.rows:
            page.table(evidence.columns, ([_shown(result, cell) for cell in row] for row in evidence.rows[:limit]))
        if len(evidence.rows) > limit:
            page.paragraph(f"Only the first {limit} are shown.", "small")

    def section(name: str, answer: str) -> None:
        page.heading(result.question(name))
        page.paragraph(answer, "lead")

    tested = f", tested on {result.test.name}" if result.test else ""
    classes = counted(len(set(data.required_labels())), "class", "classes")
    page.paragraph(f"{len(data):,} {data.kind} in {classes}{tested}. Seed {result.seed}.")
    answers = ((result.question(name), part.answer) for name in QUESTIONS if (part := getattr(result, name)))
    page.table(("In short", ""), answers)
    for notice in (*data.notices, *(result.test.notices if result.test else ()), *result.notices):
        page.paragraph(f"Note: {notice}", "small")

    section("soundness", result.soundness.answer)
    for finding in result.soundness.findings:
        if finding.level != "fine" or finding.table.rows:
            page.heading(f"{finding.check}: {finding.level}", 3)
            page.paragraph(finding.answer)
            table(finding.table, _NOTE_ROWS if finding.level == "note" else _EVIDENCE_ROWS)
    page.heading("Also checked", 3)
    page.bullets(one.answer for one in result.soundness.findings if one.level == "fine" and not one.table.rows)

    if suspects := result.suspects:
        section("suspects", suspects.answer)
        if suspects.ranked:
            page.figure(suspects_figure(result))
            table(result.suspects_table(_SUSPECTS + 1, _NEIGHBOURS.get(data.kind, 1)))
            page.paragraph(suspects.how, "small")
    if comparison := result.comparison:
        section("comparison", comparison.answer)
        if comparison.scores:
            page.figure(methods_figure(comparison))
            table(comparison.table)
            page.paragraph(comparison.how, "small")
            if comparison.evaluation:
                page.heading("The recommended model on the test items", 3)
                page.paragraph(comparison.evaluation.summary)
                page.table(*comparison.evaluation.table())
            chosen = (f"{score.name}: {score.settings}" for score in comparison.scores if score.settings)
            page.paragraph(f"Settings chosen. {'. '.join(chosen)}.", "small")
    if curve := result.curve:
        section("curve", curve.answer)
        if curve.sizes:
            page.figure(curve_figure(curve))
            page.paragraph(curve.how, "small")
    if script:
        page.heading("Rebuild the recommended model")
        page.code(script)
    return page.html()
