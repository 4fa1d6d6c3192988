"""How triage's results show themselves in a notebook."""

from gesl.kinds.cards import Card
from gesl.triaging.results import QUESTIONS, Evidence, Ref, Triage

_SUSPECTS = 5


def triage_html(result: Triage) -> str:
    faults = tuple((one.level, one.check, one.answer) for one in result.soundness.findings if one.level != "fine")
    tables = {"soundness": Evidence((), faults), "suspects": result.suspects_table(_SUSPECTS, neighbours=1)}
    card = Card(f"Triage of {result.data.name}").notes([*result.data.notices, *result.notices])
    for name in QUESTIONS:
        if (section := getattr(result, name)) is not None:
            table = tables.get(name) or section.table
            rows = (
                [result.data.item_kind.draw(result.item(cell)) if isinstance(cell, Ref) else cell for cell in row]
                for row in table.rows
            )
            card.heading(result.question(name)).text(section.answer).table(table.columns, rows)
    return card.html()
