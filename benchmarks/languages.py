"""The multilingual recipe and models beside Zipf alone, with 95% intervals over resampled targets.

Name some of the parts to run only those: mlsp, lexcomspal2, cwi, jalecon, held-out, and states,
which needs the `lm` extra.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from lcp_core import FeatureStore, load_model, train
from lcp_core.models.evaluation import evaluate

DRAWS = 1000
MLSP = "catalan english filipino french german italian japanese portuguese sinhala spanish"
ENGLISH = ["complex/single/train", "complex/multi/train"]
store = FeatureStore()
Measure = Callable[[np.ndarray, np.ndarray], float]


def pearson(gold: np.ndarray, predicted: np.ndarray) -> float:
    return np.corrcoef(gold, predicted)[0, 1]


def macro_f1(gold: np.ndarray, predicted: np.ndarray) -> float:
    errors = np.sum(gold != predicted)
    hits = [2 * np.sum((gold == label) & (predicted == label)) for label in (0, 1)]
    return np.mean([hit / (hit + errors) for hit in hits])


def rarity(name: str) -> np.ndarray:
    """Zipf alone. wordfreq has no Sinhala, for which the subtitles stand in."""
    feature = "opensubtitles" if "sinhala" in name else "wordfreq"
    return -store.matrix(name, feature)[f"{feature}_zipf"].fillna(0).to_numpy()


def resampled(name: str, systems: list, measure: Measure = pearson) -> np.ndarray:
    """A row for the data itself and then for each draw; a column for each system."""
    rows = store.read(name, labels=True)
    gold = rows["label" if measure is macro_f1 else "complexity"].to_numpy()
    groups = list(rows.groupby(rows["token"].str.lower()).indices.values())
    random = np.random.default_rng(list(name.encode()))
    draws = [np.arange(len(gold))]
    for _ in range(DRAWS):
        draws.append(np.concatenate([groups[at] for at in random.choice(len(groups), len(groups))]))
    systems = list(map(np.asarray, systems))
    return np.array([[measure(gold[draw], own[draw]) for own in systems] for draw in draws])


def show(label: str, results: np.ndarray) -> None:
    columns = (*results.T, results[:, 0] - results[:, 1])
    cells = [
        "{:.3f} ({:.3f} to {:.3f})".format(c[0], *np.nanpercentile(c[1:], (2.5, 97.5)))
        for c in columns
    ]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def mlsp() -> None:
    model, results = load_model("multilingual", store=store), []
    for language in MLSP.split():
        name = f"mlsp2024/{language}/trial"
        results.append(resampled(name, [model.predict(name)["score"], rarity(name)]))
        show(f"MLSP trial, {language.title()}, r", results[-1])
    show("MLSP trial, mean r of the ten", np.mean(results, axis=0))


def cross_validated(recipe: str) -> pd.Series:
    with tempfile.TemporaryDirectory() as folder:
        held_out = Path(folder, "folds.csv")
        evaluate("lexcomspal2", cv=5, recipe=recipe, output=held_out, store=store)
        return pd.read_csv(held_out)["score"]


def lexcomspal2() -> None:
    systems = [cross_validated("multilingual"), rarity("lexcomspal2")]
    show("LexComSpaL2, five folds by target, r", resampled("lexcomspal2", systems))


def states() -> None:
    systems = [cross_validated("multilingual_states"), cross_validated("multilingual")]
    show(
        "LexComSpaL2, `multilingual_states` beside `multilingual`",
        resampled("lexcomspal2", systems),
    )


def cwi() -> None:
    shipped = load_model("multilingual_readers", store=store)
    for language in ("german", "spanish"):
        learn, test = f"cwi2018/{language}/train", f"cwi2018/{language}/test"
        gold, rare = store.read(learn, labels=True)["label"], rarity(learn)
        cuts = np.arange(-6, 0, 0.1)
        cut = max(cuts, key=lambda cut: f1_score(gold, rare > cut, average="macro"))
        own = train(learn, recipe="multilingual", calibration_folds=0, store=store)
        for label, model in {"the recipe": own, "`multilingual_readers`": shipped}.items():
            systems = [model.predict(test)["label"], rarity(test) > cut]
            show(
                f"CWI 2018 {language.title()}, {label}, macro-F1",
                resampled(test, systems, macro_f1),
            )


def jalecon() -> None:
    name = "jalecon/non_ck"
    scores = load_model("multilingual", store=store).predict(name)["score"]
    show("JaLeCoN `non_ck`, r", resampled(name, [scores, rarity(name)]))
    features = "wordfreq,wordfreq:rarest,word_family,tubelex,tubelex:rarest,commonness"
    columns = store.matrix(name, features).filter(regex="zipf|log_")
    best = columns.corrwith(
        pd.Series(store.read(name, labels=True)["complexity"].to_numpy(), columns.index)
    ).idxmin()
    show(f"The same, beside its best column, `{best}`", resampled(name, [scores, -columns[best]]))


def held_out() -> None:
    for learn, test in ((ENGLISH, "lexcomspal2"), (["lexcomspal2"], ENGLISH[0])):
        model = train(*learn, recipe="multilingual_portable", calibration_folds=0, store=store)
        systems = [model.predict(test)["score"], rarity(test)]
        show(f"`{test}`, its language held out, r", resampled(test, systems))


PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (mlsp, lexcomspal2, cwi, jalecon, held_out, states)
}
print("| | Model | Zipf alone | Difference |\n|---|--:|--:|--:|")
for part in sys.argv[1:] or PARTS:
    PARTS[part]()
