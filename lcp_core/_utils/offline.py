"""Forbidding downloads, for work that someone other than the operator asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lcp_core.errors import LcpError

_forbidden = ContextVar("downloads_forbidden", default=False)


class DownloadForbidden(LcpError):
    """No `UnavailableError`, so that `skip_unavailable` does not hide it."""


@contextmanager
def no_downloads() -> Iterator[None]:
    token = _forbidden.set(True)
    try:
        yield
    finally:
        _forbidden.reset(token)


def check_may_download(name: str) -> None:
    if _forbidden.get():
        raise DownloadForbidden(f"{name} would have to be downloaded.")
