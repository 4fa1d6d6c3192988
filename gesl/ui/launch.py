"""Starting the explorer's server."""

import json
import os
from collections.abc import Sequence

from gesl.paths import APP_FOLDER

# Only whoever starts the server can name a file on it, and does so through this variable.
START_DATA = "GESL_START_DATA"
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


def serve(files: Sequence[str], arguments: list[str]) -> None:
    from streamlit.web.cli import main

    if files:
        os.environ[START_DATA] = json.dumps(list(files))
    main(arguments, prog_name="streamlit")
