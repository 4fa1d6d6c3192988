"""`gesl app`."""

from dataclasses import asdict
from typing import Annotated

import typer

from gesl.cli.console import tell
from gesl.cli.options import Limits, ReadOptions
from gesl.cli.wildcards import expand_wildcards
from gesl.config import current_budget
from gesl.errors import InputError, check_number
from gesl.ui.launch import LOOPBACK, Start, serve, server_arguments


def app(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Data to open, or demo:NAME.", callback=expand_wildcards)
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65_535, help="By default, the first free from 8501.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 serves your network.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, typer.Option(help="A name by which visitors reach the server.")] = None,
    public_host: Annotated[str | None, typer.Option(help="The name of the reverse proxy in front of it.")] = None,
    save: Annotated[bool, typer.Option(help="Keep projects and results on disk.")] = True,
    disk_cap: Annotated[float, typer.Option(metavar="GB", help="For all projects, when serving others.")] = 2.0,
    *,
    limits: Limits,
) -> None:
    """Open the explorer."""
    if files:  # a mistake is better told here than in the browser
        from gesl.model_selection.splits import Parts

        Parts.of(ReadOptions().read(files), 0)
    arguments = server_arguments(host, port, browser, allow_host or (), public_host)
    check_number("--disk-cap", disk_cap)
    if allow_host or public_host or host not in LOOPBACK:
        tell(["The explorer has no log-in: anyone who can reach this address can use it."])
    if limits.n_jobs is not None:
        raise InputError("--jobs cannot be used with app, whose visitors share the cores. Leave it out.")
    with limits.applied():
        serve(Start(files or Start.files, asdict(current_budget()), save, disk_cap), arguments)
