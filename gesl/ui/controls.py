"""The sidebar: the data, the method and its settings. The session holds the values, and the widgets mirror them."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from gesl.data.demos import DEMOS
from gesl.errors import is_auto
from gesl.inspection.runs import Request, Result
from gesl.methods import methods_for
from gesl.models.estimator import settings_of
from gesl.session.session import Session
from gesl.session.versions import Origin, Version
from gesl.settings import AIMS, AUTO, Setting, capitalised
from gesl.ui.blocks import Palette, in_address, this_session
from gesl.ui.widgets import mirrored

_MOST_SEGMENTS = 3
_IGNORED = "ignored settings"


def data_choice(session: Session) -> None:
    shelf, current = session.shelf, session.version
    own = {
        f"own {at}": one
        for at, one in enumerate(shelf if current in shelf or not current.is_own else [current, *shelf])
    }
    titles = {name: f"Yours: {one.title}" for name, one in own.items()} | {n: demo.title for n, demo in DEMOS.items()}
    chosen = next((name for name, one in own.items() if one is current), current.origin.demo)

    def choose(name: str) -> None:
        session.use(own.get(name) or Version.of(Origin((f"demo:{name}",))))

    with st.sidebar:
        # A new key for new titles, or the browser would go on showing the old name.
        key = f"data-choice {hash(tuple(titles.values()))}"
        mirrored(st.selectbox, key, chosen, choose, label="Data", options=list(titles), format_func=titles.get)


def _label(setting: Setting) -> str:
    symbol = setting.symbol.replace("η_γ", r"$\eta_\gamma$")
    return f"{symbol} · {setting.label}" if symbol else capitalised(setting.label)


def _automatic_value(session: Session, request: Request, setting: Setting) -> Any:
    """What auto chose in the result that was last shown, if it was on auto there."""
    result, field = session.result or session.earlier_result, session.jobs.get("field")
    curves = [*([result.run.curve] if result else []), *((field and field.result) or ())]
    model = next((curve.models[curve.best] for curve in curves if curve.name == request.method.title), None)
    if model is None or (setting.name != request.method.along and model.get_params().get(setting.name, AUTO) != AUTO):
        return None
    value = settings_of(model)[setting.name]
    return None if is_auto(value) else value if setting.is_whole else float(f"{value:.3g}")


def _control(session: Session, request: Request, setting: Setting, disabled: bool = False) -> None:
    value, key = request.settings[setting.name], f"setting-{setting.name}"
    widget: Callable[..., Any] = st.selectbox
    options: dict[str, Any] = {"label": _label(setting), "help": setting.help, "disabled": disabled}
    options |= {"options": setting.options, "format_func": lambda one: capitalised(setting.name_of(one))}
    if setting.steps:
        # On auto, the knob rests at the value that auto chose, so that it moves on from there.
        if value == AUTO:
            st.session_state[f"rest of {key}"] = chosen = _automatic_value(session, request, setting)
            value, options["label"] = AUTO if chosen is None else chosen, f"{options['label']} *(auto)*"
        rest = st.session_state.get(f"rest of {key}")
        numbers = sorted({*setting.steps, *(one for one in (value, rest) if isinstance(one, int | float))})
        widget = st.select_slider
        options["options"] = [*([AUTO] if setting.default == AUTO else []), *numbers, *setting.choices]
        options["format_func"] = setting.name_of
        if setting.default == AUTO:
            options["help"] += " The far left is auto."
    elif len(setting.options) <= _MOST_SEGMENTS and sum(len(str(one)) for one in setting.options) < 24:
        widget, options = st.segmented_control, options | {"required": True, "width": "stretch"}
    mirrored(
        widget,
        f"{key}-{request.method.name}",
        value,
        lambda new: session.change(**{setting.name: new}),
        **options,
    )


def seed_control(session: Session) -> None:
    mirrored(
        st.number_input, "setting-seed", session.request.seed, session.set_seed, label="Seed", min_value=0,
        max_value=2**32 - 1, step=1, help="Decides the split and the pairs. One seed gives one result.",
    )  # fmt: skip


def aim_controls(session: Session) -> None:
    for setting in AIMS:
        _control(session, session.request, setting)


def ignore_settings(names: Collection[str | None]) -> None:
    """A page names the settings that change nothing on it, and their controls are disabled."""
    st.session_state[_IGNORED] = names


def settings_controls(session: Session, *, with_field: bool = False, with_dials: bool = True) -> None:
    method, titles = session.request.method, {one.name: one.title for one in methods_for(session.data.kind)}

    def controls(rare: bool) -> None:
        for setting in method.settings:
            if setting.options and setting.rare == rare:
                _control(session, session.request, setting, disabled=setting.name in st.session_state[_IGNORED])

    with st.sidebar:
        options = {"label": "Method", "options": list(titles), "format_func": titles.get, "help": method.about}
        mirrored(st.selectbox, f"method {session.data.kind}", method.name, session.choose_method, **options)
        if not with_dials:
            return
        controls(rare=False)
        for other in (one for one in session.companions if with_field and one.method.role == "learned"):
            st.markdown(f"**{other.method.title}**, shown beside it")
            for setting in (one for one in other.method.settings if not one.rare and one.name != other.method.along):
                _control(session, other, setting)
        with st.expander("More settings"):
            controls(rare=True)
            seed_control(session)
            st.button("Reset the settings", on_click=session.reset, width="stretch")


def pick_model(result: Result, step: int, name: str) -> None:
    """A click on a marker of the result's own curve chooses that model."""
    request, curve = result.run.request, result.run.curve
    if name == curve.name and request and request.method.along:
        this_session().change(**{request.method.along: curve.values[step]})


def class_choice(palette: Palette, key: str) -> int:
    """The place of the class that is set against the rest. Two classes leave nothing to choose."""
    if len(palette.classes) == 2:
        return 1
    options = range(len(palette.classes))
    return int(
        st.selectbox(
            "Class against the rest",
            options,
            width=220,
            key=key,
            format_func=palette.classes.__getitem__,
            **in_address(),
        )
    )
