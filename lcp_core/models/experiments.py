"""Experiments: reproducing a recipe's results, and ablating features."""

import logging
import time
from collections.abc import Sequence
from typing import Any

from lcp_core.catalogue.declarations import Experiment
from lcp_core.errors import LcpError, UnavailableError, suggest
from lcp_core.models.metrics import paired_comparison
from lcp_core.models.model import Model
from lcp_core.models.training import Design, Training
from lcp_core.store import FeatureStore

log = logging.getLogger(__name__)

MULTI = "multi"


def reproduce(store: FeatureStore, name: str, only: Sequence[str] = ()) -> dict[str, Any]:
    """The first experiment's results, with `multi` and then the `variants` inside them."""
    recipe = store.registry.recipes[name]
    known = {experiment.name: experiment for experiment in recipe.experiments}
    if not known:
        raise LcpError(f"the recipe '{name}' has no experiment. Use it with `train --recipe`.")
    for wanted in only:
        if wanted not in known:
            raise LcpError(f"'{name}' has no experiment '{wanted}'. It has: {', '.join(known)}.")
    models: dict[object, Model] = {}
    results: dict[str, dict[str, Any]] = {}
    skipped: dict[str, str] = {}
    for experiment in [known[wanted] for wanted in only] or recipe.experiments:
        log.info("Experiment: %s.", experiment.name)
        try:
            results[experiment.name] = _run(store, name, experiment, models)
        except UnavailableError as error:
            if not (store.planner.skip_unavailable and results):
                raise
            skipped[f"the experiment '{experiment.name}'"] = str(error)
    substituted = list(recipe.substitutions)
    for model in models.values():
        made_from = model.manifest["about"]["provenance"]
        skipped |= made_from["skipped"]
        substituted += [
            f"The lexicon '{lexicon}' is {about['source']}, which was added to this home."
            for lexicon, about in made_from["lexicons"].items()
            if about["added_by_user"]
        ]
    headline, *others = results
    return {
        "recipe": name,
        **results[headline],
        **({MULTI: results[MULTI]} if MULTI in others else {}),
        "variants": {other: results[other] for other in others if other != MULTI},
        "substituted": list(dict.fromkeys(substituted)),
        "skipped": skipped,
    }


def _run(
    store: FeatureStore, recipe: str, experiment: Experiment, models: dict[object, Model]
) -> dict[str, Any]:
    started = time.perf_counter()
    test = store.open(experiment.test)
    key = (tuple(experiment.train), tuple(experiment.features or ()), experiment.regressor)
    if key not in models:
        design = Design(experiment.features, experiment.regressor, recipe=recipe)
        models[key] = Training(store, list(map(store.open, experiment.train)), design).fit()
    summary = models[key].outcome([test]).summary(intervals=True)
    return {
        "experiment": experiment.name,
        "train": list(experiment.train),
        "test": experiment.test,
        **summary,
        "published": experiment.published or (test.entry.published if test.entry else {}),
        "seconds": time.perf_counter() - started,
    }


def ablate(
    store: FeatureStore, training: Training, dropped: Sequence[str], folds: int
) -> dict[str, Any]:
    """Cross-validate with everything, then without each of the `dropped` lists of features."""
    present = list(dict.fromkeys(member.spec.name for member in training.plan.members))
    groups = {label: _names(store, label, present) for label in dropped or present}
    whole = training.cross_validate(folds)
    without = {}
    for label, names in groups.items():
        log.info("Without %s.", label)
        without[label] = paired_comparison(whole, training.cross_validate(folds, names))
    return {"rows": len(whole.gold.rows), **whole.metrics(), "folds": folds, "without": without}


def _names(store: FeatureStore, label: str, present: Sequence[str]) -> set[str]:
    names = set()
    for name in map(str.strip, label.split(",")):
        if name not in present and name not in store.registry.sets:
            raise LcpError(f"'{name}' is not among the features given.{suggest(name, present)}")
        names |= (
            {name} if name in present else {member.name for member in store.planner.select(name)}
        )
    return names
