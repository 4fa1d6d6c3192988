"""Starting the explorer's server."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict

from gesl.config import current_budget
from gesl.paths import APP_FOLDER

# Only whoever starts the server can name a file on it or set its budget, and does so through this variable.
_START = "GESL_START"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def server_arguments(host: str, port: int | None, browser: bool, allowed_hosts: Sequence[str]) -> list[str]:
    arguments = ["run", str(APP_FOLDER / "app.py"), "--server.address", host, "--server.headless", str(not browser)]
    if port is not None:
        arguments += ["--server.port", str(port)]
    if allowed_hosts or host not in LOOPBACK:
        for name in [*allowed_hosts, *LOOPBACK] if allowed_hosts else ["*"]:
            arguments += ["--server.allowedHosts", name]
    if host in ("0.0.0.0", "::"):
        # Without a name to show, Streamlit would ask an outside service for this machine's public address.
        arguments += ["--browser.serverAddress", next(iter(allowed_hosts), "localhost")]
    return arguments


def started_with() -> tuple[list[str], dict[str, float]]:
    """The files to open, and the budget."""
    start = json.loads(os.environ.get(_START, "{}"))
    return start.get("files") or ["demo:words"], start.get("budget", {})


def serve(files: Sequence[str], arguments: list[str]) -> None:
    from streamlit.web.cli import main

    os.environ[_START] = json.dumps({"files": list(files), "budget": asdict(current_budget())})
    main(arguments, prog_name="streamlit")
