"""This server's projects and tabs, and what an address may say of them."""

import os
import threading
from functools import cache

from gesl.session.keeper import Keeper
from gesl.session.session import Session
from gesl.session.shared import SHARED, ResultFolder
from gesl.session.store import Cap, Store, bytes_text, data_folder
from gesl.session.tabs import GRACE_SECONDS, Tabs
from gesl.session.versions import Origin
from gesl.ui.hosting import serves_others
from gesl.ui.launch import started_with

TABS = Tabs(float(os.environ.get("GESL_GRACE_SECONDS", GRACE_SECONDS)))
_starting = threading.Lock()


@cache
def _keeper() -> Keeper:
    start, shared, home = started_with(), serves_others(), data_folder()
    if not start.save:
        return Keeper(None, shared=shared)
    SHARED.folder = ResultFolder(home / "results")
    # Two files, so that visitors never reach the owner's projects, and the owner's list never shows theirs.
    store = Store(home / "visitors.sqlite", Cap(start.gigabytes * 1e9)) if shared else Store(home / "projects.sqlite")
    return Keeper(store, shared=shared)


def the_keeper() -> Keeper:
    with _starting:
        return _keeper()


def file_mark(origin: Origin) -> str:
    return origin.key[:10]


def data_address(session: Session) -> dict[str, str]:
    """The project is named only while it shows private data, so a link to a demo gives nothing away."""
    origin = session.version.origin
    if origin.demo:
        return {"demo": origin.demo}
    return ({} if the_keeper().is_public(origin) else {"project": session.project.token}) | {"file": file_mark(origin)}


def where_kept() -> str:
    store = the_keeper().store
    if store is None:
        return "Files stay in this server's memory, and nothing is written to its disk."
    if store.cap is None:
        return "Files are kept on this computer until you delete their project."
    return (
        f"Files stay on this server's disk, in your project of up to {bytes_text(store.cap.each)}, until you delete "
        f"it or leave it unused for {store.cap.days} days. Only someone with the project's address can open it."
    )
