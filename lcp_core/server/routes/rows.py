"""The routes that take rows, and the one that lists what they may ask for."""

import io
import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from starlette.responses import Response

from lcp_core.datasets import writers
from lcp_core.datasets.rows import Rows
from lcp_core.matrix import Matrix, concatenate, take_rows
from lcp_core.planning.plan import Plan
from lcp_core.provenance import provenance
from lcp_core.server import answers, schema
from lcp_core.server.calls import Call, ThisCall, WorkRoute, as_json, json_response
from lcp_core.server.lanes import Job
from lcp_core.server.offering import ServedModel
from lcp_core.server.refusals import Refused, clients_fault
from lcp_core.server.tables import in_pieces, json_table, read_rows
from lcp_core.store import FeatureStore
from lcp_core.suggesting.suggester import Suggester, Suggestion

router = APIRouter(route_class=WorkRoute)

_MEDIA = {"parquet": "application/vnd.apache.parquet", "arrow": "application/vnd.apache.arrow.file"}
_SUGGESTED = ("id", "rank", "candidate", "score", "complexity")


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
        rows, _ = read_rows(body.rows, store, offering.language, plan)

        def matrix(piece: Rows, _place: slice) -> Matrix:
            return store.orchestrator.matrix(plan, piece)

        if format == "json":
            return (yield from json_table(rows, plan, matrix, call.notes))
        pieces = yield from in_pieces(rows, matrix, slow=plan.needs_models)
        whole, file = concatenate(pieces), io.BytesIO()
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
    return await _apply_model(body, call, lambda served, inputs: served.explainer.columns(inputs))


@router.post("/suggest", response_model=answers.Suggestions)
async def suggest(body: schema.SuggestRequest, call: ThisCall) -> Response:
    """Simpler words for each row's target, best first. Check them: one can change the meaning."""
    offering = await call.offering(body.language)
    served = offering.model_of_words(body.model, "predict")
    model, plan = served.model, served.plan
    own = any(row.candidates is not None for row in body.rows)
    pretrained = plan.needs_models or (not own and offering.suggesters.need_models(body.source))

    def job() -> Job[Response]:
        suggester = offering.suggesters.for_rows(model, body.source, own)

        def lines(piece: Rows, place: slice) -> list[tuple[object, ...]]:
            found = _suggestions(suggester, piece, body.rows[place], body.n)
            return [
                (number, rank, candidate, round(score, 4), round(complexity, 4))
                for number, of_row in enumerate(found, place.start + 1)
                for rank, (candidate, score, complexity) in enumerate(of_row, 1)
            ]

        rows, _ = read_rows(body.rows, model.store, offering.language, plan)
        pieces = yield from in_pieces(rows, lines, slow=True)
        data = [line for piece in pieces for line in piece]
        return json_response(as_json({"columns": _SUGGESTED, "data": data}))

    return await call.run(job(), pretrained=pretrained)


def _suggestions(
    suggester: Suggester, rows: Rows, given: Sequence[schema.SuggestRow], count: int
) -> list[list[Suggestion]]:
    if not given:
        return []
    ceilings = [math.inf if row.below is None else row.below for row in given]
    if given[0].candidates is not None:
        ranked = suggester.rank(rows, [row.candidates or [] for row in given], count)
        pairs = zip(ranked, ceilings, strict=True)
        return [[found for found in own if found.complexity < below] for own, below in pairs]
    return suggester.easier(rows, count, ceilings)


async def _apply_model(
    body: schema.ExplainRequest, call: Call, columns: Callable[[ServedModel, Matrix], Matrix]
) -> Response:
    offering = await call.offering(body.language)
    served = offering.model(body.model, "predict")
    model, plan = served.model, served.plan

    def job() -> Job[Response]:
        rows, own = read_rows(body.rows, model.store, offering.language, plan, model.own_columns)

        def matrix(piece: Rows, place: slice) -> Matrix:
            return columns(served, model.inputs(plan, piece, take_rows(own, place)))

        return (yield from json_table(rows, plan, matrix, call.notes))

    return await call.run(job(), pretrained=plan.needs_models)


def _public_provenance(plan: Plan, store: FeatureStore) -> dict[str, Any]:
    """Less what could show the operator's paths."""
    found = provenance(plan, store.orchestrator)
    features = [
        {k: v for k, v in feature.items() if k != "parameters"} for feature in found["features"]
    ]
    models = {Path(name).name: revision for name, revision in found["models"].items()}
    return found | {"features": features, "models": models, "skipped": {}}
