"""The routes that take rows, and the one that lists what they may ask for."""

import io
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from starlette.responses import Response

from lcp_core.datasets import writers
from lcp_core.datasets.reader import DatasetReader
from lcp_core.datasets.rows import Rows
from lcp_core.language.text import slug
from lcp_core.matrix import Matrix, concatenate, take_rows
from lcp_core.models.columns import OwnColumn, encode_columns
from lcp_core.planning.plan import Plan
from lcp_core.provenance import provenance
from lcp_core.server import answers, schema
from lcp_core.server.calls import Call, ThisCall, WorkRoute, as_json, json_response
from lcp_core.server.lanes import Job, Result
from lcp_core.server.offering import ServedModel
from lcp_core.server.refusals import Refused, clients_fault
from lcp_core.store import FeatureStore
from lcp_core.tables.cells import Cells
from lcp_core.tables.options import ReadOptions

router = APIRouter(route_class=WorkRoute)

_MEDIA = {"parquet": "application/vnd.apache.parquet", "arrow": "application/vnd.apache.arrow.file"}
_OWN_FIELDS = ("token", "sentence", "start", "end", "corpus")
_PIECE_SECONDS = 0.025
_FEWEST_ROWS, _MOST_ROWS, _MOST_PRETRAINED_ROWS = 16, 1024, 64


@router.get("/features", response_model=answers.Offer)
async def offer(call: ThisCall, language: Annotated[str, Query(max_length=200)] = "") -> Response:
    """The features, sets, models and languages that a request may name, and the limits."""
    return json_response(as_json(call.service.describe(await call.offering(language))))


@router.post(
    "/features",
    response_model=answers.Table,
    responses={200: {"content": {media: {} for media in _MEDIA.values()}}},
)
async def features(
    body: schema.FeaturesRequest,
    call: ThisCall,
    format: Literal["json", "parquet", "arrow"] = "json",
) -> Response:
    """The feature matrix, in the order of the rows."""
    offering, store = await call.offering(body.language), call.service.store
    plan = offering.plan(body.features)
    numbers = len(body.rows) * sum(column.width or 1 for column in plan.columns.values())
    if format == "json" and numbers > schema.JSON_NUMBERS:
        cause = f"{numbers:,} numbers are too many for JSON; add ?format=parquet or arrow"
        raise Refused(422, ["query", "format"], cause)

    def job() -> Job[Response]:
        rows, _ = _read(body.rows, store, offering.language, plan)

        def matrix(piece: Rows, _place: slice) -> Matrix:
            return store.orchestrator.matrix(plan, piece)

        if format == "json":
            return (yield from _table(rows, plan, matrix, call))
        whole, file = concatenate((yield from _in_pieces(rows, plan, matrix))), io.BytesIO()
        writers.write_stream([whole], file, format, partial(_public_provenance, plan, store))
        return Response(file.getvalue(), media_type=_MEDIA[format])

    return await call.run(job(), pretrained=plan.needs_models)


@router.post("/predict", response_model=answers.Table)
async def predict(body: schema.PredictRequest, call: ThisCall) -> Response:
    """A score for each row, and a label from a model that has classes."""

    def columns(served: ServedModel, inputs: Matrix) -> Matrix:
        asked = (body.threshold, body.interval, body.probability)
        with clients_fault("body", "probability" if body.probability else "interval"):
            return served.model.predictions(served.plan, inputs, *asked)

    return await _apply_model(body, call, columns)


@router.post("/explain", response_model=answers.Table)
async def explain(body: schema.ExplainRequest, call: ThisCall) -> Response:
    """Each feature's share of each score. With `base`, they add up to it before any clipping."""
    return await _apply_model(
        body, call, lambda served, inputs: served.model.explainer().columns(inputs)
    )


async def _apply_model(
    body: schema.ExplainRequest, call: Call, columns: Callable[[ServedModel, Matrix], Matrix]
) -> Response:
    offering = await call.offering(body.language)
    _, model, plan = served = offering.model(body.model, "predict")

    def job() -> Job[Response]:
        rows, own = _read(body.rows, model.store, offering.language, plan, model.own_columns)

        def matrix(piece: Rows, place: slice) -> Matrix:
            return columns(served, model.inputs(plan, piece, take_rows(own, place)))

        return (yield from _table(rows, plan, matrix, call))

    return await call.run(job(), pretrained=plan.needs_models)


def _read(
    given: Sequence[schema.Row],
    store: FeatureStore,
    language: str,
    plan: Plan,
    own_columns: Sequence[OwnColumn] = (),
) -> tuple[Rows, Matrix]:
    """Through the same reader as any table, so that targets are found in the same way."""
    table = {name: [getattr(row, name) for row in given] for name in _OWN_FIELDS}
    for header in {column.header for column in own_columns} - {*_OWN_FIELDS, "language"}:
        if given and not any(header in row.fields for row in given):
            cause = f"the model needs '{header}' in each row's `fields`"
            raise Refused(422, ["body", "rows", 0, "fields"], cause)
        table[header] = [str(row.fields.get(header, "")) for row in given]
    with clients_fault("body", "rows"):
        data = DatasetReader(table, store.registry, store.home, language, ReadOptions(decimal="."))
        rows = data.read(needs_context=False)
        own = encode_columns(own_columns, data, rows)
    needed = {name for bound in plan.all_bounds() for name in bound.needs.fields}
    for name in needed.difference(_OWN_FIELDS):
        by_slug = ({slug(key): value for key, value in row.fields.items()} for row in given)
        rows.fields[name] = Cells.of([str(fields.get(name, "")) for fields in by_slug])
    return rows, own


def _in_pieces(rows: Rows, plan: Plan, work: Callable[[Rows, slice], Result]) -> Job[list[Result]]:
    """A piece is sized by the one before, since a cached row can cost a thousandth of a new one."""
    most = _MOST_PRETRAINED_ROWS if plan.needs_models else _MOST_ROWS
    results: list[Result] = []
    done, size, quickest = 0, _FEWEST_ROWS, float("inf")
    while True:
        started, end = time.perf_counter(), min(done + size, len(rows))
        piece = rows if end - done == len(rows) else rows.take(range(done, end))
        results.append(work(piece, slice(done, end)))
        if end == len(rows):
            return results
        took = time.perf_counter() - started
        quickest = min(quickest, took)
        # Where even the smallest piece is slow, that is a cost for each call, and is to be spread.
        fitting = int(size * max(_PIECE_SECONDS, 2 * quickest) / took)
        done, size = end, max(_FEWEST_ROWS, min(fitting, 4 * size, most))
        yield


def _table(
    rows: Rows, plan: Plan, matrix: Callable[[Rows, slice], Matrix], call: Call
) -> Job[Response]:
    """Each piece is written out as it is computed, for that takes as long."""

    def written(piece: Rows, place: slice) -> tuple[list[str], bytes]:
        found = matrix(piece, place)
        columns = (writers.as_decimals(values).tolist() for values in found.values())
        return list(found), as_json(list(zip(*columns, strict=True)))[1:-1]

    pieces = yield from _in_pieces(rows, plan, written)
    names, data = as_json(pieces[0][0]), b",".join(data for _, data in pieces)
    notes = b',"notes":' + as_json(call.notes) if call.notes else b""
    return json_response(b'{"columns":%b,"data":[%b]%b}' % (names, data, notes))


def _public_provenance(plan: Plan, store: FeatureStore) -> dict[str, Any]:
    """Less what could show the operator's paths."""
    found = provenance(plan, store.orchestrator)
    features = [
        {k: v for k, v in feature.items() if k != "parameters"} for feature in found["features"]
    ]
    models = {Path(name).name: revision for name, revision in found["models"].items()}
    return found | {"features": features, "models": models, "skipped": {}}
