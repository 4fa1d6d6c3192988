"""The example notebook, in a real Jupyter kernel."""

import os

import nbformat
import pytest
from nbclient import NotebookClient


@pytest.mark.slow
def test_every_cell_runs_and_shows_its_result(request, tmp_path, monkeypatch):
    root = request.config.rootpath
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")])))
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # so that the kernel is this Python, and not the user's own
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(root / "examples/tour.ipynb", 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    NotebookClient(notebook, timeout=None, startup_timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    for cell in cells:
        shown = cell.outputs[-1].data
        if "gesl.plot." in cell.source:
            assert shown["application/vnd.plotly.v1+json"]["data"]
        else:
            assert "<table" in shown["text/html"] or "gesl-card" in shown["text/html"]
        assert all(output.get("name") != "stderr" for output in cell.outputs)
