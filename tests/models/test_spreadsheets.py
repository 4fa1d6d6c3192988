"""Cost matrices that LibreOffice Calc 7.4 has opened and saved. `written` gave the files that it opened.

soffice --headless --infilter=CSV:44,34,76 --convert-to csv costs.csv       # and to xlsx
LC_ALL=de_DE.UTF-8 soffice --headless --convert-to "csv:Text - txt - csv (StarCalc):59,34,1" costs.xlsx
"""

from pathlib import Path

import numpy as np
import pytest

from gesl.models.cost_table import read_costs
from gesl.models.fixed import FixedCosts

SAMPLES = Path(__file__).parents[1] / "samples"
# A spreadsheet would take most of these for a formula, a number, a date or a truth value.
SYMBOLS = sorted([*"aAé07 =+-'\",;%", "007", "1e5", "3/4", "1.5", "=1+1", "TRUE", "Mar", "nan", "(gap)"])


def written():
    side = len(SYMBOLS) + 1
    costs = np.arange(side**2).reshape(side, side) ** 3 / 7e7 * (1 - np.eye(side))  # from 1e-8 up, and none alike
    return FixedCosts(costs, SYMBOLS, unseen_cost=1 / 3, scale=1).fit([SYMBOLS])


@pytest.mark.parametrize("name", ["libreoffice-costs.csv", "libreoffice-costs.xlsx", "libreoffice-costs-german.csv"])
def test_a_matrix_that_libreoffice_has_saved_comes_back_the_same(name):
    read = read_costs(SAMPLES / name)
    assert read.alphabet == SYMBOLS and read.unseen_cost == pytest.approx(1 / 3, rel=1e-12)
    # From a CSV, it keeps three digits of a number with an exponent, and so of a cost under 1e-4.
    assert read.costs == pytest.approx(written().costs_, rel=1e-12, abs=5e-8)
