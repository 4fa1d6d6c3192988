"""`gesl app`."""

import json
import os
import sys
from typing import Annotated

import typer

from gesl.commands.console import tell
from gesl.commands.options import ReadOptions
from gesl.paths import APP_FOLDER

# Only whoever starts the server can name a file on it, and does so through this variable.
START_DATA = "GESL_START_DATA"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def app(
    files: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Data to open, or demo:NAME.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65_535, help="By default, the first free from 8501.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 serves your network.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, typer.Option(help="A name by which visitors reach the server.")] = None,
) -> None:
    """Open the explorer."""
    if files:
        ReadOptions().read(files).required_labels()  # a mistake is better told here than in the browser
        os.environ[START_DATA] = json.dumps(files)
    arguments = ["run", str(APP_FOLDER / "app.py"), "--server.address", host]
    arguments += ["--server.port", str(port)] * (port is not None) + ["--server.headless", str(not browser)]
    if allow_host or host not in _LOOPBACK:
        for name in [*allow_host, *_LOOPBACK] if allow_host else ["*"]:
            arguments += ["--server.allowedHosts", name]
        tell(["The explorer has no log-in: anyone who can reach this address can use it."])
    if host in ("0.0.0.0", "::"):
        # Without a name to show, Streamlit would ask an outside service for this machine's public address.
        arguments += ["--browser.serverAddress", (allow_host or ["localhost"])[0]]
    from streamlit.web.cli import main

    sys.exit(main(arguments, prog_name="streamlit"))
