"""The promises about the code's shape, and about what earlier releases offered."""

import ast
import doctest
import inspect
import os
import re
import subprocess
import sys
from collections import Counter
from functools import reduce
from pathlib import Path

import pytest
import typer.main

import gesl
from gesl.cli import commands

ROOT = Path(__file__).parents[1]
# A layer may import only those after it.
LAYERS = [
    *("__main__", "cli", "ui", "session", "reports", "plot", "triaging", "lessons", "papers", "inspection", "tuning"),
    *("model_file", "methods", "method", "settings", "models", "model_selection", "theory", "learn", "data", "kinds"),
    *("edit", "jit", "parallel", "cache", "countdown", "work", "config", "paths", "limits", "colours", "choices"),
    "errors",
]
SOURCES = {path: ast.parse(path.read_text()) for path in (ROOT / "gesl").rglob("*.py")}
RELEASED = [line.split() for line in (ROOT / "tests/samples/released-0dc19f6.txt").read_text().splitlines()]


def imports_of(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{one.name}" for one in node.names)
        elif isinstance(node, ast.Import):
            yield from (one.name for one in node.names)


def test_imports_run_one_way_and_only_the_interface_knows_streamlit():
    faults = []
    for path, tree in SOURCES.items():
        if (own := path.relative_to(ROOT / "gesl").with_suffix("").parts[0]) != "__init__":
            for package, *rest in (name.split(".") for name in imports_of(tree)):
                is_upward = package == "gesl" and rest and LAYERS.index(rest[0]) < LAYERS.index(own)
                if is_upward or package == "tests" or (package == "streamlit" and own != "ui"):
                    faults.append((path.name, package, rest))
    assert faults == []


def test_no_class_or_function_shares_its_name_with_another():
    definitions = (
        node for tree in SOURCES.values() for node in tree.body if isinstance(node, ast.ClassDef | ast.FunctionDef)
    )
    assert [
        name for name, count in Counter(one.name for one in definitions).items() if count > 1 and name[0] != "_"
    ] == []


@pytest.mark.parametrize("name", gesl.__all__)
def test_a_public_name_has_an_example_and_a_place_in_the_manual(name):
    text = getattr(gesl, name).__doc__
    assert re.search(r"Examples\n *-{8}", text) and doctest.DocTestParser().get_examples(text)
    assert f"`{name}`" in (ROOT / "docs/library.md").read_text()


def test_help_loads_no_solver():
    code = (
        "import sys, gesl.cli; gesl.cli.run(['fit', '--help']); sys.exit(bool({'numba', 'sklearn'} & {*sys.modules}))"
    )
    assert "--refit-share" in subprocess.check_output(
        [sys.executable, "-c", code], text=True, env=os.environ | {"COLUMNS": "200"}
    )


def test_every_released_name_and_parameter_is_still_offered():
    marks = {"POSITIONAL_OR_KEYWORD": "", "KEYWORD_ONLY": "*", "VAR_KEYWORD": "**"}
    for name, *released in (line for line in RELEASED if line[0] != "gesl"):
        offered = reduce(getattr, name.split("."), gesl)
        if released:
            now = [
                marks[one.kind.name] + one.name
                for one in inspect.signature(offered).parameters.values()
                if one.name != "self"
            ]
            positional = [one for one in released if one[0] != "*"]
            assert now[: len(positional)] == positional and [one for one in now if one in released] == released, name


def test_every_released_flag_is_still_offered():
    offered = typer.main.get_command(commands()).commands
    for _, command, *flags in (line for line in RELEASED if line[0] == "gesl"):
        assert {*flags} <= {flag for one in offered[command].params for flag in (*one.opts, *one.secondary_opts)}
