"""Simpler words in one language, from the sources that the operator chose."""

from typing import Any

from lcp_core.language.codes import language_name
from lcp_core.marking.marker import Marker
from lcp_core.marking.suggestions import MarkSuggester
from lcp_core.models.model import Model
from lcp_core.planning.plan import Plan
from lcp_core.server.refusals import Refused, not_served
from lcp_core.store import FeatureStore
from lcp_core.suggesting.ranking import BoundSource, default_sources
from lcp_core.suggesting.suggester import Choices, Suggester


class Suggesters:
    """Each is made when it is first asked for, so ask from within a job."""

    def __init__(self, store: FeatureStore, language: str, sources: list[str], prefer: Any) -> None:
        self._store, self._language, self._prefer = store, language, prefer
        named = [name for name in sources if store.registry.sources[name].serves(language)]
        self.plans: dict[str, Plan] = {
            name: BoundSource(store, name, language).plan
            for name in named or default_sources(store, language)
        }
        self._for_rows: dict[tuple[Model, str | None, bool], Suggester] = {}
        self._for_marks: dict[Marker, MarkSuggester] = {}

    @property
    def are_offered(self) -> bool:
        return bool(self.plans) or self._prefer is not None

    def need_models(self, source: str | None = None) -> bool:
        return any(plan.needs_models for name, plan in self.plans.items() if source in (None, name))

    def for_rows(self, model: Model, source: str | None, own_candidates: bool) -> Suggester:
        if source and source not in self.plans:
            raise not_served(source, self.plans, "source")
        key = (model, source, own_candidates)
        if key not in self._for_rows:
            names = None if own_candidates else source or self._all_sources()
            choices = Choices(names, self._prefer, model=model)
            self._for_rows[key] = Suggester(
                self._store, self._language, choices, own_candidates=own_candidates
            )
        return self._for_rows[key]

    def for_marks(self, marker: Marker) -> MarkSuggester:
        if marker not in self._for_marks:
            self._for_marks[marker] = MarkSuggester(marker, self._all_sources(), self._prefer)
        return self._for_marks[marker]

    def _all_sources(self) -> str | None:
        if not self.are_offered:
            cause = f"no source of simpler words serves {language_name(self._language)}"
            raise Refused(422, ["body", "language"], cause)
        return ",".join(self.plans) or None
