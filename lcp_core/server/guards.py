"""Refusing a request, with the field and the cause, before any work is done for it."""

import ipaddress
import secrets
from collections.abc import Mapping
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lcp_core.server import schema

_GUARDED = ("/features", "/predict", "/mark")


class Refused(HTTPException):
    def __init__(
        self,
        status: int,
        where: list[str | int],
        cause: str,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(status, cause, headers)
        self.where = where


def refusal(error: HTTPException) -> JSONResponse:
    where = error.where if isinstance(error, Refused) else ["request"]
    fault = {"loc": where, "msg": error.detail, "type": "refused"}
    return JSONResponse({"detail": [fault]}, error.status_code, error.headers)


def is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address.strip("[]")).is_loopback
    return address.lower() == "localhost"


class Guards:
    """Middleware, so that a body is neither read nor parsed for a client who may not send it."""

    def __init__(self, app: ASGIApp, token: str | None, local_only: bool) -> None:
        self._app, self._token, self._local_only = app, token, local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (
            refused := self._check(scope["path"], Headers(scope=scope))
        ):
            await refusal(refused)(scope, receive, send)
            return
        size = 0

        async def receive_within_limit() -> Message:  # a chunked body declares no length
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > schema.BODY_BYTES:
                raise _too_large()
            return message

        await self._app(scope, receive_within_limit, send)

    def _check(self, path: str, headers: Headers) -> Refused | None:
        host = headers.get("host", "")
        # A web page can point its own domain at 127.0.0.1, but it cannot forge this header.
        if self._local_only and not (is_loopback(host) or is_loopback(host.rpartition(":")[0])):
            return Refused(403, ["header", "host"], "with no token, only localhost is served")
        if self._token and path.rstrip("/").endswith(_GUARDED):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            matches = secrets.compare_digest(given.encode("latin-1"), self._token.encode())
            if scheme.lower() != "bearer" or not matches:
                cause = "send the server's token as `Authorization: Bearer TOKEN`"
                return Refused(
                    401, ["header", "authorization"], cause, {"WWW-Authenticate": "Bearer"}
                )
        return _too_large() if int(headers.get("content-length", 0)) > schema.BODY_BYTES else None


def _too_large() -> Refused:
    return Refused(413, ["body"], f"larger than the limit of {schema.BODY_BYTES >> 20} MiB")
