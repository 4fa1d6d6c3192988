"""A DataFrame or a Series, as a table."""

from gesl.data.formats.base import File
from gesl.data.formats.parquet import typed_cell
from gesl.data.grids import Grid


def read_frame(file: File) -> Grid:
    import pandas as pd

    frame = pd.DataFrame(file.source.frame)
    frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
    grid = Grid(unit="row", named=True)
    grid.add(0, [name if isinstance(name, str) else "" for name in frame.columns])
    for row in frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None):
        grid.add(len(grid.rows), [typed_cell(cell.tolist() if hasattr(cell, "tolist") else cell) for cell in row])
    return grid
