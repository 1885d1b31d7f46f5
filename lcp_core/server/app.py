"""The routes."""

import io
import json
import logging
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

import anyio.to_thread
from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from lcp_core.datasets import writers
from lcp_core.errors import LcpError
from lcp_core.matrix import Matrix
from lcp_core.models.model import as_columns
from lcp_core.planning.plan import Plan
from lcp_core.provenance import provenance
from lcp_core.server import schema
from lcp_core.server.guards import Guards, Refused, refusal
from lcp_core.server.service import Service

log = logging.getLogger(__name__)

_PAGE = Path(__file__).with_name("page")
_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"
_MEDIA = {"parquet": "application/vnd.apache.parquet", "arrow": "application/vnd.apache.arrow.file"}
_MOST_FAULTS = 20


def create_app(service: Service, *, token: str | None, local_only: bool) -> FastAPI:
    app = FastAPIOffline(
        title="lcp-features",
        summary="How hard is this word, in this sentence?",
        version=metadata.version("lcp-features"),
        redoc_url=None,
        exception_handlers={
            RequestValidationError: _invalid,
            HTTPException: _refused,
            LcpError: _unable,
            OSError: _unable,
        },
    )
    app.add_middleware(Guards, token=token, local_only=local_only)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers whenever the server is up. It needs no token."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers={"Content-Security-Policy": _POLICY})

    app.include_router(
        _routes(service),
        # The guards check the token; this tells the OpenAPI page to ask for it.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else None,
        responses={status: {"model": schema.Refusal} for status in (400, 401, 403, 413, 422)},
    )
    app.mount("/page", StaticFiles(directory=_PAGE))
    return app


def _routes(service: Service) -> APIRouter:
    router = APIRouter()
    # Requests for a pretrained model queue apart, so they cannot take all the threads.
    quick, slow = anyio.CapacityLimiter(2), anyio.CapacityLimiter(1)

    async def work(plan: Plan, job: Callable[[], Response]) -> Response:
        return await anyio.to_thread.run_sync(job, limiter=slow if plan.needs_models else quick)

    @router.get("/features", response_model=schema.Offer)
    async def offer() -> Response:
        """The features, sets and models that a request may name, and the limits."""
        return _json(service.offer())

    @router.post(
        "/features",
        response_model=schema.Table,
        responses={200: {"content": {media: {} for media in _MEDIA.values()}}},
    )
    async def features(
        body: schema.FeaturesRequest, format: Literal["json", "parquet", "arrow"] = "json"
    ) -> Response:
        """The feature matrix, in the order of the rows."""
        plan = service.plan(body.features)
        numbers = len(body.rows) * sum(column.width or 1 for column in plan.columns.values())
        if format == "json" and numbers > schema.JSON_NUMBERS:
            cause = f"{numbers:,} numbers are too many for JSON; add ?format=parquet or arrow"
            raise Refused(422, ["query", "format"], cause)

        def job() -> Response:
            matrix = service.store.orchestrator.matrix(plan, service.rows(body.rows))
            if format == "json":
                return _table(matrix)
            file = io.BytesIO()
            writers.write_stream([matrix], file, format, lambda: _public(plan, service))
            return Response(file.getvalue(), media_type=_MEDIA[format])

        return await work(plan, job)

    @router.post("/predict", response_model=schema.Table)
    async def predict(body: schema.PredictRequest) -> Response:
        """A score for each row, and a label from a model that has classes."""
        model, plan = service.model(body.model)

        def job() -> Response:
            predicted = model.heads.predict(model.inputs(plan, service.rows(body.rows)))
            return _table(as_columns(predicted.cut_at(body.threshold)))

        return await work(plan, job)

    @router.post("/mark", response_model=list[schema.Mark])
    async def mark(body: schema.MarkRequest) -> Response:
        """The hard words of a text. Offsets count Unicode code points."""
        marker = service.marker(body.model)
        marks = marker.marks(body.text, body.threshold, body.known)
        return await work(marker.plan, lambda: _json(list(marks)))

    return router


def _json(value: object, status: int = 200) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), status, media_type="application/json")


def _table(matrix: Matrix) -> Response:
    columns = (writers.as_decimals(values).tolist() for values in matrix.values())
    return _json({"columns": list(matrix), "data": list(zip(*columns, strict=True))})


def _public(plan: Plan, service: Service) -> dict[str, Any]:
    """The provenance, less what could show the operator's paths."""
    found = provenance(plan, service.store.orchestrator)
    features = [
        {k: v for k, v in feature.items() if k != "parameters"} for feature in found["features"]
    ]
    models = {Path(name).name: revision for name, revision in found["models"].items()}
    return found | {"features": features, "models": models, "skipped": {}}


async def _invalid(_request: Request, error: RequestValidationError) -> Response:
    # The input is not echoed: it may be huge, or hold what JSON cannot.
    faults = [
        {key: e[key] for key in ("loc", "msg", "type")} for e in error.errors()[:_MOST_FAULTS]
    ]
    return Response(json.dumps({"detail": faults}), 422, media_type="application/json")


async def _refused(_request: Request, error: HTTPException) -> Response:
    return refusal(error)


async def _unable(_request: Request, error: Exception) -> Response:
    """The request passed its checks, so the fault is the operator's, and so are the details."""
    log.error("Error: %s", error)
    return refusal(Refused(503, ["server"], "the server could not do this; its log says why"))
