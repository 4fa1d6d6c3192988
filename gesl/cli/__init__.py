"""The `gesl` command. Each subcommand imports what it needs when it runs, so that help is instant."""

import io
import signal
import sys
import warnings
from typing import Annotated

import typer

import gesl
from gesl.cli.fit import fit
from gesl.cli.imports import defer, import_sparingly
from gesl.cli.items import convert
from gesl.cli.options import spread_options
from gesl.cli.reproduce import reproduce
from gesl.cli.serve import app
from gesl.cli.triage import audit
from gesl.cli.using import assess, predict
from gesl.errors import InputError, NoticeWarning
from gesl.methods import METHODS


def _print_version(wanted: bool) -> None:
    if wanted:
        print(gesl.__version__)
        raise typer.Exit


def _overview(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Learn what edits should cost for your data, and classify by a few telling examples."""


def commands() -> typer.Typer:
    """Made on each call, since the options come from the registry of methods."""
    made = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, callback=_overview)
    names = ", ".join(dict.fromkeys(method.name for method in METHODS if method.is_offered))
    for command in (app, convert, fit, predict, assess, audit, reproduce):
        name = {audit: "triage", assess: "evaluate"}.get(command)
        made.command(name, epilog=f"Methods: {names}." if command is fit else None)(spread_options(command))
    return made


def run(arguments: list[str]) -> int:
    """Run one command, and give its exit status: 2 for a user's mistake, which gets one line."""
    try:
        return commands()(arguments or ["--help"], prog_name="gesl", standalone_mode=False) or 0
    except InputError as error:
        message = str(error)
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')}. See gesl --help."
    print("Error:", " ".join(message.splitlines()), file=sys.stderr)
    return 2


def main() -> None:
    # Files are replaced atomically, so Ctrl-C may end the process at once, even inside a solver.
    if sys.argv[1:2] != ["app"]:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["predict"]:
        import_sparingly()
    elif sys.argv[1:2] == ["app"]:
        defer("scipy.stats")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    warnings.simplefilter("ignore", NoticeWarning)  # the commands and the pages give the notice itself
    sys.exit(run(sys.argv[1:]))
