"""What the operator configured, and the languages that are served from it."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from lcp_core._utils.offline import DownloadForbidden, no_downloads
from lcp_core.errors import LcpError, LicenceError, UnavailableError, collecting_warnings, warn
from lcp_core.language.codes import language_code, language_name
from lcp_core.lexicons.languages import ANY_LANGUAGE
from lcp_core.models.compatibility import trained_languages
from lcp_core.models.model import Model, load_model
from lcp_core.models.shipped import default_model
from lcp_core.planning.plan import Plan, make_plan
from lcp_core.planning.selection import Wanted
from lcp_core.server import schema
from lcp_core.server.offering import Offering, ServedModel
from lcp_core.server.refusals import Refused, clients_fault
from lcp_core.server.suggesters import Suggesters
from lcp_core.store import FeatureStore

log = logging.getLogger(__name__)

_LIMITS = {
    "body_bytes": schema.BODY_BYTES,
    "body_values": schema.BODY_VALUES,
    "rows": schema.ROWS,
    "text_chars": schema.TEXT_CHARS,
    "document_chars": schema.DOCUMENT_CHARS,
    "json_numbers": schema.JSON_NUMBERS,
}


class Service:
    """Whatever is downloaded is downloaded while this is made, and only if it was configured."""

    def __init__(
        self,
        store: FeatureStore,
        features: Wanted | None,
        models: Mapping[str, str | Path],
        languages: Sequence[str],
        sources: list[str],
        prefer: Any,
        trust: Sequence[str],
    ) -> None:
        self._sources, self._prefer = sources, prefer
        self.store, self._features = store, features or store.default_features
        store.orchestrator.keep_models, store.orchestrator.progress = True, False
        self._own = {
            name: load_model(path, store=store, trust=trust) for name, path in models.items()
        }
        self._shipped: dict[str, Model] = {}
        self._language, others = store.planner.language, list(map(language_code, languages))
        self._configured = {*others, *filter(None, [store.language])}
        self._allowed = {self._language, *(others or _known_languages(store))}
        self._listed = {self._language, *(others or _loaded_languages(store))}

        plan = store.planner.plan(self._features)
        if fitted := [member.spec.name for member in plan.members if member.fitted]:
            raise LcpError(f"'{fitted[0]}' learns from labels. Serve a model that has it, with -m.")
        self._offerings = {self._language: self._offering(self._language, plan)}
        for code in others:
            self._offerings.setdefault(code, self._offering(code, self._plan_in(code)))

    def describe(self, offering: Offering) -> dict[str, Any]:
        documents = self.store.registry.documents
        return offering.describe() | {
            "languages": sorted(self._listed | {offering.language}),
            "documents": sorted(suffix for kind in documents for suffix in kind.suffixes),
            "limits": _LIMITS,
        }

    def language_code(self, name: str | None) -> str:
        with clients_fault("body", "language"):
            code = language_code(name) if name else self._language
        if code not in self._allowed:
            cause = f"{code!r} is not served here. GET /features lists the languages that are."
            raise Refused(422, ["body", "language"], cause)
        return code

    def ready(self, code: str) -> Offering | None:
        return self._offerings.get(code)

    def load(self, code: str) -> Offering:
        """A language that was not configured, when a request first asks for it."""
        if code not in self._offerings:
            try:
                with _logging_warnings():
                    self._offerings[code] = self._offering(code, self._plan_in(code))
            except (DownloadForbidden, UnavailableError) as error:
                cause = _why_absent(language_name(code), error, f"--languages {code}")
                raise Refused(422, ["body", "language"], cause) from error
        return self._offerings[code]

    def _plan_in(self, code: str) -> Plan:
        """The features were chosen for the first language, so here any may be left out."""
        planner = self.store.planner
        chosen = dict.fromkeys(planner.select(self._features), False)
        binder = planner.binder()
        if not any(binder.feature(spec).serves(code) for spec in chosen):
            return Plan([])
        return make_plan(chosen, binder, [code], planner.skip_unavailable)

    def _offering(self, code: str, plan: Plan) -> Offering:
        prefer = self._prefer if code == self._language else None
        suggesters = Suggesters(self.store, code, self._sources, prefer)
        for of_source in suggesters.plans.values():
            self._fetched(of_source)
        offering = Offering(self.store, code, self._fetched(plan), suggesters)
        self._add_models(offering)
        if prefer is not None and "mark" in offering.defaults:
            # A table that cannot be had is told of now, and not at the first request.
            suggesters.for_marks(offering.marker(offering.model(None, "mark")))
        return offering

    def _add_models(self, offering: Offering) -> None:
        code = offering.language
        for name, model in self._own.items():
            if code == self._language or code in trained_languages(model.manifest):
                offering.models[name] = ServedModel(name, model, self._fetched(model.plan([code])))
                offering.defaults.setdefault("predict", name)
        for command in ("predict", "mark"):
            try:
                offering.defaults.setdefault(command, default_model(self.store, command, [code]))
            except LcpError as error:
                offering.absent[command] = str(error)
        for shipped in self.store.registry.models:
            is_meant = shipped.languages is None or code in shipped.languages
            if is_meant and shipped.name not in offering.models:
                self._add_shipped(shipped.name, offering)
        for command, name in list(offering.defaults.items()):
            if name not in offering.models:
                offering.absent[command] = offering.absent[offering.defaults.pop(command)]

    def _add_shipped(self, name: str, offering: Offering) -> None:
        """Only a configured language's default models may download. None stops the server."""
        code, is_default = offering.language, name in offering.defaults.values()
        may_download = is_default and code in self._configured
        try:
            with (
                nullcontext() if may_download else no_downloads(),
                nullcontext() if is_default else collecting_warnings([]),
            ):
                if name not in self._shipped:
                    self._shipped[name] = load_model(name, store=self.store)
                model = self._shipped[name]
                if model.own_columns:  # a ranker of candidates
                    return
                served = ServedModel(name, model, self._fetched(model.plan([code])))
                if name == offering.defaults.get("mark"):
                    offering.marker(served)
            offering.models[name] = served
        except (DownloadForbidden, UnavailableError) as error:
            flag = f"--languages {code}" if is_default else f"-m {name}"
            what = f"the model '{name}' for {language_name(code)}"
            offering.absent[name] = _why_absent(what, error, flag)
            if may_download:
                warn(f"{what} is not served: {error}")

    def _fetched(self, plan: Plan) -> Plan:
        for source in {source for bound in plan.all_bounds() for source in bound.models}:
            source.fetch(self.store.home)
        return plan


def _why_absent(what: str, error: LcpError, flag: str) -> str:
    """For clients, who are not to see the operator's paths and mirrors."""
    if isinstance(error, LicenceError):
        return str(error)
    need = "a download" if isinstance(error, DownloadForbidden) else "more than is installed here"
    return f"{what} needs {need}. The server's operator can add it by starting with `{flag}`."


def _known_languages(store: FeatureStore) -> set[str]:
    """A request cannot make the server load a language that no plugin names."""
    registry = store.registry
    codes = {code for feature in registry.features for code in feature.languages or ()}
    codes |= {lexicon.language for lexicon in registry.lexicons}
    return (codes | registry.languages.items.keys()) - {ANY_LANGUAGE}


def _loaded_languages(store: FeatureStore) -> set[str]:
    """Those that have been used in this home, so that what they download is likely to be here."""
    folder = store.lexicon_store.folder
    lexicons = store.registry.lexicons
    return {each.language for each in lexicons if (folder / f"{each.name}.sqlite").exists()}


@contextmanager
def _logging_warnings() -> Iterator[None]:
    said: list[str] = []
    with collecting_warnings(said):
        yield
    for message in said:
        log.warning("Warning: %s", message)
