"""Starting the explorer's server."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from urllib.parse import urlsplit

from gesl.errors import InputError, quoted
from gesl.paths import APP_FOLDER

# Only whoever starts the server can name a file on it or set its limits, and does so through this variable.
_START = "GESL_START"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Start:
    """The `files` to open, the `budget`, whether to `save` projects, and the `gigabytes` of disk for visitors' ones."""

    files: Sequence[str] = ("demo:words",)
    budget: dict[str, float] = field(default_factory=dict)
    save: bool = True
    gigabytes: float = 2.0


def _host_name(public_host: str) -> str:
    """People will give a port, or paste a whole address."""
    try:
        name = urlsplit(public_host if "//" in public_host else f"//{public_host}").hostname
    except ValueError:
        name = None
    if not name or {*name} & {*" *"}:
        raise InputError(f"--public-host is {quoted(public_host)}. Give a name such as gesl.example.org.")
    return name


def server_arguments(
    host: str, port: int | None, browser: bool, allowed_hosts: Sequence[str], public_host: str | None = None
) -> list[str]:
    arguments = ["run", str(APP_FOLDER / "app.py"), "--server.address", host, "--server.headless", str(not browser)]
    if port is not None:
        arguments += ["--server.port", str(port)]
    if public_host is not None:
        allowed_hosts = [name := _host_name(public_host), *allowed_hosts]
        # A proxy may pass on its own idea of the host, and then only the page's origin tells the public one.
        arguments += ["--server.corsAllowedOrigins", f"https://{name}"]
    if allowed_hosts or host not in LOOPBACK:
        for name in [*allowed_hosts, *LOOPBACK] if allowed_hosts else ["*"]:
            arguments += ["--server.allowedHosts", name]
    if host in ("0.0.0.0", "::"):
        arguments += ["--browser.serverAddress", next(iter(allowed_hosts), "localhost")]
    return arguments


def started_with() -> Start:
    start = Start(**json.loads(os.environ.get(_START, "{}")))
    return replace(start, files=tuple(start.files))


def serve(start: Start, arguments: list[str]) -> None:
    from streamlit.web.cli import main

    os.environ[_START] = json.dumps(asdict(start))
    # Fits bring threads of their own. BLAS's would spin after each small product, on the core that the browser needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    main(arguments, prog_name="streamlit")
