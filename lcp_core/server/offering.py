"""What is served in one language. A request only ever chooses from it by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lcp_core.admin import listing
from lcp_core.marking.audience import READERS_LEVELS
from lcp_core.marking.marker import Marker
from lcp_core.models.explaining import Explainer
from lcp_core.models.model import Model
from lcp_core.planning.plan import Plan, PlannedFeature
from lcp_core.server.refusals import Refused, not_served
from lcp_core.server.suggesters import Suggesters
from lcp_core.store import FeatureStore


@dataclass
class ServedModel:
    name: str
    model: Model
    plan: Plan

    @cached_property
    def explainer(self) -> Explainer:
        """Kept, so that it says only once if its shares are sampled."""
        return self.model.explainer()


class Offering:
    def __init__(
        self, store: FeatureStore, language: str, plan: Plan, suggesters: Suggesters
    ) -> None:
        self.language, self._plan, self.suggesters = language, plan, suggesters
        self.models: dict[str, ServedModel] = {}
        #: For `predict` and `mark`: the model to take where a request names none.
        self.defaults: dict[str, str] = {}
        #: Why a model, or a command's default one, is not served.
        self.absent: dict[str, str] = {}
        self._markers: dict[str, Marker] = {}
        self._features = {
            f"{m.spec.name}:{m.spec.part}" if m.spec.part else m.spec.name: m for m in plan.members
        }
        self._sets = _whole_sets(store, plan)

    def describe(self) -> dict[str, Any]:
        return {
            "features": [
                listing.describe(member.feature, member.columns) | {"name": name}
                for name, member in self._features.items()
            ],
            "sets": list(self._sets),
            "models": list(self.models),
            "sources": list(self.suggesters.plans),
            "language": self.language,
            "marking": self._marking() if "mark" in self.defaults else None,
        }

    def plan(self, names: Sequence[str] | None) -> Plan:
        if not self._plan.members:
            raise Refused(422, ["body", "language"], f"no feature is served in {self.language}")
        if names is None:
            return self._plan
        offered = {name: [member] for name, member in self._features.items()} | self._sets
        for place, name in enumerate(names):
            if name not in offered:
                raise not_served(name, offered, "features", place)
        members = {member.spec: member for name in names for member in offered[name]}
        return self._plan.only(list(members.values()))

    def model(self, name: str | None, command: str) -> ServedModel:
        name = name or self.defaults.get(command)
        if name in self.models:
            return self.models[name]
        if name and name not in self.absent:
            raise not_served(name, self.models, "model")
        raise Refused(422, ["body", "model"], self.absent[name or command])

    def model_of_words(self, name: str | None, command: str) -> ServedModel:
        """One that can score any word, as marks and candidates have no columns of their own."""
        served = self.model(name, command)
        if served.model.own_columns:
            cause = f"'{served.name}' needs columns of your own. Name another model."
            raise Refused(422, ["body", "model"], cause)
        return served

    def marker(self, served: ServedModel) -> Marker:
        if served.name not in self._markers:
            self._markers[served.name] = Marker(served.model, self.language)
        return self._markers[served.name]

    def _marking(self) -> dict[str, Any]:
        served = self.model(None, "mark")
        return {
            "model": served.name,
            "threshold": served.model.mark_threshold,
            "suggests": self.suggesters.are_offered,
            "scale": [served.model.heads.lowest, served.model.heads.highest],
            "levels": list(READERS_LEVELS) if self.marker(served).has_levels else [],
        }


def _whole_sets(store: FeatureStore, plan: Plan) -> dict[str, list[PlannedFeature]]:
    """The sets that the plan holds all of, but for what it had to leave out."""
    served = {member.spec: member for member in plan.members}
    sets = {name: store.planner.select(name) for name in store.registry.sets.items}
    return {
        name: members
        for name, specs in sets.items()
        if all(spec in served or spec.name in plan.skipped for spec in specs)
        and (members := [served[spec] for spec in specs if spec in served])
    }
