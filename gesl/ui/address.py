"""The page's address carries the demo, the settings and the seed, so that a link opens the same picture."""

import json
import os
from dataclasses import asdict, fields
from typing import Any

import streamlit as st

from gesl.data.demos import DEMOS
from gesl.errors import InputError, check_choice, check_count, check_number, quoted
from gesl.learn.pairs import PAIRINGS
from gesl.learn.programme import LOSSES
from gesl.inspection.runs import Settings, VectorSettings, default_settings
from gesl.ui.launch import START_DATA
from gesl.ui.visit import Origin, Visit

# The lowest and the highest that a link may ask for.
_RANGES = {
    "beta": (1e-12, 1e6),
    "eta_gamma": (0, 100),
    "gamma": (1e-9, 1),
    "alpha": (1e-6, 1),
    "blend": (0, 1),
    "refit_share": (1e-3, 1),
    "lam": (1e-3, 1e6),
}
_CHOICES = {
    "pairing": ("auto", *PAIRINGS),
    "loss": tuple(LOSSES),
    "solver": ("dual", "cvxpy"),
    "tree_distance": ("zhang-shasha", "selkow"),
}
_READING = {"groups": dict, "fold_case": bool, "tokens": bool, "threshold": int, "polarity": str, "size": int}
_NAMES = {"demo", "reading", "lam", *(one.name for kind in (Settings, VectorSettings) for one in fields(kind))}


def _decoded(name: str, text: str) -> Any:
    if name in _CHOICES:
        return check_choice(name, text, _CHOICES[name])
    if text == "auto" and name in ("beta", "eta_gamma", "gamma", "alpha", "lam", "kernel_pca"):
        return text
    try:
        value = float(text) if name in _RANGES else json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{name} is {quoted(text)}, which cannot be read.") from None
    if name in _RANGES:
        return check_number(name, value, *_RANGES[name], closed=True)
    if name == "seed":
        return check_count(name, value, 0, 2**32 - 1)
    if name == "constraints" and isinstance(value, list) and all(map(_is_rule, value)):
        return tuple(map(tuple, value))
    if name == "reading" and isinstance(value, dict) and all(_is_option(*option) for option in value.items()):
        return value
    if name in ("symmetric", "kernel_pca") and isinstance(value, bool):
        return value
    raise InputError(f"{name} is {quoted(text)}, which it cannot be.")


def _is_rule(rule: Any) -> bool:
    kinds = (str | None, str | None, str, int | float)
    return isinstance(rule, list) and len(rule) == len(kinds) and all(map(isinstance, rule, kinds))


def _is_option(name: str, value: Any) -> bool:
    groups = value.values() if isinstance(value, dict) else ()
    return isinstance(value, _READING.get(name, ())) and all(isinstance(group, str | None) for group in groups)


def visit_from_address() -> Visit:
    """Whatever the address gets wrong keeps its default, and the visitor is told."""
    asked: dict[str, Any] = {}
    faults = []
    for name in sorted(_NAMES & set(st.query_params)):
        try:
            text = st.query_params[name]
            asked[name] = check_choice(name, text, DEMOS) if name == "demo" else _decoded(name, text)
        except InputError as error:
            faults.append(f"Part of this link was ignored: {error}")
    started_with = json.loads(os.environ.get(START_DATA, '["demo:words"]'))
    origin = Origin((f"demo:{asked['demo']}",) if "demo" in asked else tuple(started_with))
    try:
        data = origin.read()
    except InputError as error:  # the file was moved or changed after the server started
        faults.append(str(error))
        data = (origin := Origin(("demo:words",))).read()
    visit = Visit(origin, [data], default_settings(data.kind, asked.get("seed", 0)), messages=faults)
    try:
        origin = Origin(origin.files, asked.get("reading", {}))
        visit.use(origin, [origin.read() if origin.options else data])
    except InputError as error:
        faults.append(f"Part of this link was ignored: {error}")
    visit.change(**{name: value for name, value in asked.items() if name == "lam" or hasattr(visit.settings, name)})
    return visit


def write_address(visit: Visit) -> None:
    """Only what differs from the defaults, and nothing of a visitor's own data."""
    defaults = asdict(default_settings(visit.data.kind, 0)) | {"lam": "auto", "seed": None}
    values = {name: v for name, v in (asdict(visit.settings) | {"lam": visit.lam}).items() if v != defaults[name]}
    if visit.origin.demo:
        options = {name: value for name, value in visit.origin.options.items() if name in _READING}
        values = {"demo": visit.origin.demo} | values | ({"reading": options} if options else {})
    else:
        values.pop("constraints", None)
    wanted = {name: v if isinstance(v, str) else json.dumps(v, separators=(",", ":")) for name, v in values.items()}
    for name in _NAMES & set(st.query_params) - set(wanted):
        del st.query_params[name]
    if changed := {name: text for name, text in wanted.items() if st.query_params.get(name) != text}:
        st.query_params.update(changed)
