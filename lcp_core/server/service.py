"""What the operator configured. A request only ever chooses from these by name."""

from collections.abc import Mapping, Sequence
from typing import Any

from lcp_core.admin import listing
from lcp_core.datasets.reader import DatasetReader
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError, suggest
from lcp_core.language.codes import ENGLISH
from lcp_core.language.text import slug
from lcp_core.marking.marker import Marker
from lcp_core.models.model import Model, load_model
from lcp_core.planning.plan import Plan
from lcp_core.planning.selection import Wanted
from lcp_core.server import schema
from lcp_core.server.guards import Refused
from lcp_core.store import FeatureStore
from lcp_core.tables.cells import Cells

_OWN_FIELDS = ("token", "sentence", "start", "end", "corpus")


class Service:
    def __init__(
        self,
        store: FeatureStore,
        features: Wanted,
        models: Mapping[str, str],
        trust: Sequence[str] = (),
    ) -> None:
        self.store, self.language = store, store.language or ENGLISH
        store.orchestrator.keep_models, store.orchestrator.progress = True, False
        self._plan = store.planner.plan(features)
        if fitted := [member.spec.name for member in self._plan.members if member.fitted]:
            raise LcpError(f"'{fitted[0]}' learns from labels. Serve a model that has it, with -m.")
        english = self.language == ENGLISH
        shipped = {
            name: name for name in store.registry.models.items if english and name not in models
        }
        self._models = {
            name: load_model(source, store=store, trust=trust)
            for name, source in {**models, **shipped}.items()
        }
        self._markers = {name: Marker(model) for name, model in self._models.items() if english}
        self._model_plans = {model: model.plan() for model in self._models.values()}
        plans = [self._plan, *self._model_plans.values()]
        bounds = [bound for plan in plans for bound in plan.all_bounds()]
        for source in {source for bound in bounds for source in bound.models}:
            source.fetch(store.home)  # so that no request waits for a download
        self._fields = {name for bound in bounds for name in bound.needs.fields} - {*_OWN_FIELDS}
        self._choices = {
            f"{m.spec.name}:{m.spec.part}" if m.spec.part else m.spec.name: [m]
            for m in self._plan.members
        }
        served = {member.spec: member for member in self._plan.members}
        sets = {name: store.planner.select(name) for name in store.registry.sets.items}
        self._sets = {
            name: [served[spec] for spec in specs if spec in served]
            for name, specs in sets.items()
            if all(r in served or r.name in self._plan.skipped for r in specs)
        }

    def offer(self) -> dict[str, Any]:
        return {
            "features": [
                listing.describe(member.feature, member.columns) | {"name": name}
                for name, (member,) in self._choices.items()
            ],
            "sets": list(self._sets),
            "models": list(self._models),
            "language": self.language,
            "limits": {
                "body_bytes": schema.BODY_BYTES,
                "rows": schema.ROWS,
                "text_chars": schema.TEXT_CHARS,
                "json_numbers": schema.JSON_NUMBERS,
            },
        }

    def plan(self, names: Sequence[str] | None) -> Plan:
        if names is None:
            return self._plan
        offered = self._choices | self._sets
        members = (
            m for at, name in enumerate(names) for m in _choose(offered, name, "features", at)
        )
        return self._plan.only(list({member.spec: member for member in members}.values()))

    def model(self, name: str | None) -> tuple[Model, Plan]:
        model: Model = _choose(self._models, name or next(iter(self._models), ""), "model")
        return model, self._model_plans[model]

    def marker(self, name: str) -> Marker:
        marker: Marker = _choose(self._markers, name, "model")
        return marker

    def rows(self, given: Sequence[schema.Row]) -> Rows:
        """Through the same reader as any table, so that targets are found in the same way."""
        records = [{name: getattr(row, name) for name in _OWN_FIELDS} for row in given]
        rows = DatasetReader(records, self.store.registry, self.store.home, self.language).read(
            needs_context=False
        )
        for name in self._fields:
            rows.fields[name] = Cells.of(
                [{slug(k): v for k, v in row.fields.items()}.get(name, "") for row in given]
            )
        return rows


def _choose(offered: Mapping[str, Any], name: str, *where: str | int) -> Any:
    if name not in offered:
        cause = f"{name!r} is not served here.{suggest(name, offered)} GET /features lists what is."
        raise Refused(422, ["body", *where], cause)
    return offered[name]
