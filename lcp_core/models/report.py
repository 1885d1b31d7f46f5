"""The evaluation report: one HTML page with no outside assets."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from lcp_core._utils.files import replacing
from lcp_core.matrix import Matrix, covered
from lcp_core.models.metrics import Outcome, pearson
from lcp_core.models.model import Model

_WORST = 20
_MOST_POINTS = 2000


def write_report(
    path: Path,
    model: Model,
    outcome: Outcome,
    summary: Mapping[str, Any],
    title: str,
    published: Mapping[str, Mapping[str, float]],
) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lcp_core.models", "."), autoescape=True, trim_blocks=True
    )
    environment.filters["figure"] = lambda value, digits=4: (
        "" if value is None else f"{value:.{digits}f}"
    )
    gold, scores = outcome.gold.gold, outcome.predicted.scores
    low, high = min(gold.min(), scores.min(), 0), max(gold.max(), scores.max(), 1)
    # A fixed sample of a large dataset keeps the page small and the plots readable.
    shown = np.random.default_rng(0).permutation(len(gold)) < _MOST_POINTS
    points = np.column_stack([gold, scores]) - low
    corpora = outcome.corpora() or {"all rows": np.arange(len(gold))}
    page = environment.get_template("report.html").render(
        title=title,
        summary=summary,
        metrics=list(outcome.metrics()),
        published=published,
        scale=(low, high),
        plots=[
            {
                "name": name,
                "rows": len(rows),
                "pearson": pearson(gold[rows], scores[rows]),
                "points": (200 * points[rows[shown[rows]]] / (high - low)).round(1).tolist(),
            }
            for name, rows in corpora.items()
        ],
        features=_features(model, outcome),
        errors=_worst(outcome, np.argsort(-np.abs(gold - scores), kind="stable")[:_WORST]),
        about=model.manifest["about"],
    )
    with replacing(path) as partial:
        partial.write_text(page, encoding="utf-8")


def _features(model: Model, outcome: Outcome) -> list[dict[str, Any]]:
    plan = model.plan(sorted(set(outcome.gold.rows.languages)))
    matrix, gold = model.inputs(plan, outcome.gold.rows), outcome.gold.gold
    declared = plan.columns
    own: dict[str, list[str]] = {}
    for member in plan.members:
        own.setdefault(member.spec.name, []).extend(n for n in member.columns if n in matrix)
    order = np.random.default_rng(0).permutation(len(gold))
    error = np.mean((outcome.predicted.scores - gold) ** 2)
    rows = []
    for feature, names in own.items():
        if names:
            shuffled = model.heads.predict(matrix | {n: matrix[n][order] for n in names})
            column, correlation = _strongest(matrix, names, gold)
            rows.append(
                {
                    "name": feature,
                    "coverage": covered(matrix[names[0]], declared[names[0]].unseen).mean(),
                    "column": column,
                    "correlation": correlation,
                    "importance": np.mean((shuffled.scores - gold) ** 2) / max(error, 1e-12) - 1,
                }
            )
    return sorted(rows, key=lambda row: -row["importance"])


def _strongest(matrix: Matrix, names: Sequence[str], gold: Any) -> tuple[str, float | None]:
    known = {name: ~np.isnan(matrix[name]) for name in names if matrix[name].ndim == 1}
    found = [(name, pearson(matrix[name][rows], gold[rows])) for name, rows in known.items()]
    return max(found, key=lambda pair: abs(pair[1] or 0), default=(names[0], None))


def _worst(outcome: Outcome, places: Any) -> list[dict[str, Any]]:
    rows, errors = outcome.gold.rows, []
    for at in places:
        start, end = rows.spans[at] or (0, 0)
        sentence = rows.sentences[at]
        errors.append(
            {
                "target": rows.targets[at],
                "gold": outcome.gold.gold[at],
                "score": outcome.predicted.scores[at],
                "parts": (sentence[:start], sentence[start:end], sentence[end:]),
            }
        )
    return errors
