"""The command line. Commands import what they need when they run, so `--help` stays quick."""

import errno
import gc
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

import click

from lcp_core.errors import LcpError, LcpWarning

_COMMANDS = (
    "build extract train predict evaluate mark reproduce ablate compare serve "
    "features lexicons datasets plugins cache"
)
_PLUGIN_COMMANDS = "lcp_features.commands"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS.split(), *sorted(metadata.entry_points(group=_PLUGIN_COMMANDS).names)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name in _COMMANDS.split():
            return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        found = metadata.entry_points(group=_PLUGIN_COMMANDS, name=cmd_name)
        return next((entry.load() for entry in found), None)

    def invoke(self, ctx: click.Context) -> Any:
        with _messages(), _plain_errors():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lcp-features")
@click.option("--home", type=click.Path(path_type=Path), help="Where lexicons and the cache live.")
def main(home: Path | None) -> None:
    """How hard is this word, in this sentence?

    DATA is a file, - for standard input, or a name that `lcp-features datasets` lists.
    """
    # A chunk is many small lists with no cycles. Scanning them took a sixth of a large run.
    gc.set_threshold(100_000)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (LcpError, OSError) as error:
        if os.environ.get("LCP_DEBUG") or isinstance(error, BrokenPipeError):
            raise
        raise click.ClickException(_explain(error)) from error
    except KeyboardInterrupt:
        click.echo("\nInterrupted. Finished batches are kept; run again to resume.", err=True)
        raise click.exceptions.Exit(130) from None


def _explain(error: LcpError | OSError) -> str:
    if isinstance(error, LcpError):
        return str(error)
    cause = (
        f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    )
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{cause}. Free some disk space and run again: finished batches are kept."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return f"{cause}. Check its permissions; if it is in the home, use another --home."
    return f"{cause}."


@contextmanager
def _messages() -> Iterator[None]:
    """Our warnings, each once, and progress notes go to standard error as plain lines."""
    said: set[str] = set()

    def show(message: Warning | str, *_where: object, **_more: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            click.echo(f"Warning: {message}", err=True)

    logger, handler = logging.getLogger("lcp_core"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings(action="always", category=LcpWarning):
            warnings.showwarning = show
            yield
    finally:
        logger.removeHandler(handler)
