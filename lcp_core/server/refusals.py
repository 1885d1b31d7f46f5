"""Saying no, with the field and the cause."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from starlette.exceptions import HTTPException
from starlette.responses import Response

from lcp_core.errors import DamagedError, LcpError, PluginError, suggest

Where = list[str | int]

_RETRY_SECONDS = 2


class Refused(HTTPException):
    def __init__(
        self, status: int, where: Where, cause: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, cause, headers)
        self.where = where


def busy(cause: str = "the server's queue is full") -> Refused:
    headers = {"Retry-After": str(_RETRY_SECONDS)}
    return Refused(503, ["server"], f"{cause}; try again in a moment", headers)


def not_served(name: str, offered: Mapping[str, object], *where: str | int) -> Refused:
    cause = f"{name!r} is not served here.{suggest(name, offered)} GET /features lists what is."
    return Refused(422, ["body", *where], cause)


@contextmanager
def clients_fault(*where: str | int) -> Iterator[None]:
    """Around library calls whose errors are about what was sent. Any other is the operator's."""
    try:
        yield
    except (PluginError, DamagedError):
        raise
    except LcpError as error:
        raise Refused(422, list(where), str(error)) from error


def refusal(error: HTTPException) -> Response:
    where = error.where if isinstance(error, Refused) else ["request"]
    fault = {"loc": where, "msg": error.detail, "type": "refused"}
    body = json.dumps({"detail": [fault]})
    return Response(body, error.status_code, error.headers, "application/json")
