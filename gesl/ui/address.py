"""The page's address carries the demo, the method, its settings and the seed, so that a link opens the same picture."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from gesl.data.demos import DEMOS
from gesl.errors import InputError, check_choice, check_count, quoted
from gesl.methods import all_settings, method_named, methods_for
from gesl.session.session import Session
from gesl.session.versions import Origin, Version
from gesl.settings import Setting
from gesl.ui.visits import data_address

_READING = {
    "groups": dict,
    "fold_case": bool,
    "tokens": bool,
    "threshold": int,
    "polarity": str,
    "size": int,
    "group_by": str,
}


def _reading_options(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError, AttributeError):
        options = json.loads(text)
        typed = all(isinstance(value, _READING.get(name, ())) for name, value in options.items())
        if typed and all(isinstance(group, str | None) for group in options.get("groups", {}).values()):
            return dict(options)
    raise InputError(f"reading is {quoted(text)}, which it cannot be.")


def follow_address(session: Session, address: Mapping[str, str], version: Version) -> None:
    """`version` is the data that it names. Whatever else it gets wrong keeps its default, and the visitor is told."""
    faults = {}

    def follow(name: str, step: Callable[[str], object]) -> None:
        try:
            if name in address:
                step(address[name])
        except InputError as error:
            faults[name] = f"Part of this link was ignored: {error}"

    def reread(text: str) -> None:
        if (options := _reading_options(text)) != version.origin.options:
            session.use(Version.of(Origin(version.origin.files, options)))

    def reseed(text: str) -> None:
        session.set_seed(check_count("seed", int(text) if re.fullmatch("[0-9]{1,10}", text) else text, 0, 2**32 - 1))

    # Rules on one's own data quote its symbols, so the address lacks them.
    rules = (
        None if version.origin.demo or version is not session.version else session.request.settings.get("constraints")
    )
    if version is not session.version:
        session.use(version)
    follow("demo", lambda name: check_choice("demo", name, DEMOS))
    follow("seed", reseed)
    follow("reading", reread)
    names = [method.name for method in methods_for(session.data.kind)]
    session.choose_method(names[0])
    follow("method", lambda name: session.choose_method(check_choice("method", name, names)))
    session.reset()
    if rules:
        session.change(constraints=rules)
    for setting in {
        one.name: one for own in (*session.companions, session.request) for one in own.method.settings
    }.values():
        follow(setting.name, partial(_set, session, setting))
    session.refused |= faults


def _set(session: Session, setting: Setting, text: str) -> None:
    session.change(**{setting.name: setting.check(setting.parse(text))})


def own_part(address: Mapping[str, str]) -> dict[str, str]:
    """Without the controls of single pages."""
    names = {"demo", "file", "project", "seed", "method", "reading", *all_settings()}
    return {name: address[name] for name in address if name in names}


def address_of(session: Session) -> dict[str, str]:
    """Only what differs from the defaults, and nothing from within a visitor's own data."""
    request, origin, settings = session.request, session.version.origin, all_settings()
    address = data_address(session)
    if request.method is not method_named(None, session.data.kind):
        address["method"] = request.method.name
    address |= {
        name: settings[name].format(value) for one in (*session.companions, request) for name, value in one.changed
    } | {"seed": str(request.seed)}
    if not origin.demo:
        address.pop("constraints", None)
    elif options := {name: value for name, value in origin.options.items() if name in _READING}:
        address["reading"] = json.dumps(options, separators=(",", ":"))
    return address


def write_address(session: Session) -> None:
    wanted = address_of(session)
    for name in own_part(st.query_params).keys() - wanted.keys():
        del st.query_params[name]
    if changed := {name: text for name, text in wanted.items() if st.query_params.get(name) != text}:
        st.query_params.update(changed)
