"""The page's address carries the demo, the method, its settings and the seed, so that a link opens the same picture."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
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

_READING = {"groups": dict, "fold_case": bool, "tokens": bool, "threshold": int, "polarity": str, "size": int}


def _reading_options(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError, AttributeError):
        options = json.loads(text)
        typed = all(isinstance(value, _READING.get(name, ())) for name, value in options.items())
        if typed and all(isinstance(group, str | None) for group in options.get("groups", {}).values()):
            return dict(options)
    raise InputError(f"reading is {quoted(text)}, which it cannot be.")


def session_from(address: Mapping[str, str], files: Sequence[str], is_awaited: Callable[[], bool]) -> Session:
    """Whatever the address gets wrong keeps its default, and the visitor is told."""
    faults = []

    def follow(name: str, step: Callable[[str], Any]) -> Any:
        try:
            return step(address[name]) if name in address else None
        except InputError as error:
            faults.append(f"Part of this link was ignored: {error}")

    demo = follow("demo", lambda name: check_choice("demo", name, DEMOS))
    seed = follow(
        "seed", lambda text: check_count("seed", int(text) if re.fullmatch("[0-9]{1,10}", text) else text, 0, 2**32 - 1)
    )
    try:
        session = Session(Version.of(Origin((f"demo:{demo}",) if demo else tuple(files))), seed or 0, is_awaited)
    except InputError as error:  # the file was moved or changed after the server started
        faults.append(str(error))
        session = Session(Version.of(Origin(("demo:words",))), seed or 0, is_awaited)
    first = session.version
    follow(
        "reading",
        lambda text: session.use(Version.of(Origin(first.origin.files, _reading_options(text))), replacing=first),
    )
    follow(
        "method",
        lambda name: session.choose_method(
            check_choice("method", name, [m.name for m in methods_for(session.data.kind)])
        ),
    )
    for setting in {
        one.name: one for own in (*session.companions, session.request) for one in own.method.settings
    }.values():
        follow(setting.name, partial(_set, session, setting))
    session.messages += faults
    return session


def _set(session: Session, setting: Setting, text: str) -> None:
    session.change(**{setting.name: setting.check(setting.parse(text))})


def address_of(session: Session) -> dict[str, str]:
    """Only what differs from the defaults, and nothing of a visitor's own data."""
    request, origin, settings = session.request, session.version.origin, all_settings()
    address = {"demo": origin.demo} if origin.demo else {}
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
    for name in {"demo", "method", "reading", *all_settings()} & set(st.query_params) - set(wanted):
        del st.query_params[name]
    if changed := {name: text for name, text in wanted.items() if st.query_params.get(name) != text}:
        st.query_params.update(changed)
