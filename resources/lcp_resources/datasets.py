"""The public datasets, their layouts and the results published on them."""

from collections.abc import Iterator
from pathlib import Path

from lcp_core import Dataset, Layout, hookimpl
from lcp_resources.layouts import LAYOUTS
from lcp_resources.sources import download

_NO_LICENCE = "none stated"


def _five(*values: float) -> dict[str, float]:
    return dict(zip(("pearson", "spearman", "mae", "mse", "r2"), values, strict=True))


PUBLISHED: dict[str, dict[str, dict[str, float]]] = {
    "complex/single/test": {
        "JUST BLUE": _five(0.7886, 0.7369, 0.0609, 0.0062, 0.6172),
        "DeepBlueAI": _five(0.7882, 0.7425, 0.0610, 0.0061, 0.6210),
        "Mosquera": _five(0.7790, 0.7355, 0.0619, 0.0064, 0.6062),
        "the forest paper": _five(0.7561, 0.7067, 0.0641, 0.0069, 0.5707),
        "the Sent2Vec paper": _five(0.4598, 0.3983, 0.0866, 0.0130, 0.1989),
    },
    "complex/multi/test": {
        "DeepBlueAI": _five(0.8612, 0.8526, 0.0616, 0.0063, 0.7389),
        "the Sent2Vec paper": _five(0.3941, 0.3675, 0.1145, 0.0206, 0.1470),
    },
    "cwi2018/news/test": {"CAMB": {"macro_f1": 0.8736, "mae": 0.0558}, "SEQ": {"macro_f1": 0.8764}},
    "cwi2018/wikinews/test": {
        "CAMB": {"macro_f1": 0.84, "mae": 0.0674},
        "SEQ": {"macro_f1": 0.8504},
    },
    "cwi2018/wikipedia/test": {
        "CAMB": {"macro_f1": 0.8115, "mae": 0.0739},
        "SEQ": {"macro_f1": 0.816},
    },
}

_CWI2018 = {
    "News": ("english", "en"),
    "WikiNews": ("english", "en"),
    "Wikipedia": ("english", "en"),
    "German": ("german", "de"),
    "Spanish": ("spanish", "es"),
    "French": ("french", "fr"),
}
_MLSP2024 = {
    "catalan": "ca",
    "english": "en",
    "filipino": "fil",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "japanese": "ja",
    "portuguese": "pt",
    "sinhala": "si",
    "spanish": "es",
}


def _complex() -> Iterator[Dataset]:
    for task in ("single", "multi"):
        for split, folder in {"train": "train", "trial": "trial", "test": "test-labels"}.items():
            name = f"complex/{task}/{split}"
            yield Dataset(
                name,
                download(f"complex/{folder}/lcp_{task}_{split}.tsv"),
                licence="CC BY 4.0",
                commercial=True,
                citation="Shardlow, Evans, Paetzold & Zampieri (2021). SemEval-2021 Task 1: "
                "Lexical Complexity Prediction.",
                published=PUBLISHED.get(name, {}),
            )


def _cwi2018() -> Iterator[Dataset]:
    for genre, (folder, language) in _CWI2018.items():
        for split in ("Test",) if genre == "French" else ("Train", "Dev", "Test"):
            name = f"cwi2018/{genre}/{split}".lower()
            yield Dataset(
                name,
                download(f"cwi2018/{folder}/{genre}_{split}.tsv"),
                layout="cwi2018",
                language=language,
                licence=_NO_LICENCE,
                citation="Yimam et al. (2018). A Report on the Complex Word Identification "
                "Shared Task 2018. BEA.",
                published=PUBLISHED.get(name, {}),
            )


def _from_learners() -> Iterator[Dataset]:
    companions = ("train_val_test_split.json", "participantFeatures.tsv")
    for name in ("lexcomspal2", "lexcomspal2/ratings"):
        yield Dataset(
            name,
            download("lexcomspal2/LexComSpaL2_all.tsv"),
            layout=name.replace("/", "_"),
            companions=[download(f"lexcomspal2/LexComSpaL2_{file}") for file in companions],
            language="es",
            licence="ODC-By 1.0",
            commercial=True,
            citation="Degraeuwe & Goethals (2024). LexComSpaL2: A Lexical Complexity Corpus for "
            "Spanish as a Foreign Language. LREC-COLING, 10432-10447.",
        )
    for readers in ("non_ck", "ck"):
        yield Dataset(
            f"jalecon/{readers}",
            download(f"jalecon/{readers}.txt"),
            layout="jalecon",
            companions=[download("jalecon/cv_splits.json")],
            language="ja",
            licence="CC BY-NC-SA 4.0",
            citation="Ide, Mita, Nohejl, Ouchi & Watanabe (2023). Japanese Lexical Complexity for "
            "Non-Native Readers: A New Dataset. BEA.",
        )


def _others() -> Iterator[Dataset]:
    yield Dataset(
        "cwi2016/train",
        download("cwi2016/cwi_training.txt"),
        layout="cwi2016",
        licence=_NO_LICENCE,
        citation="Paetzold & Specia (2016). SemEval 2016 Task 11: Complex Word Identification.",
    )
    for name, language in _MLSP2024.items():
        yield Dataset(
            f"mlsp2024/{name}/trial",
            download(f"mlsp2024/trial/multilex_trial_{language}_lcp.tsv"),
            layout="mlsp2024",
            language=language,
            licence=_NO_LICENCE,
            citation="Shardlow et al. (2024). The BEA 2024 Shared Task on the Multilingual "
            "Lexical Simplification Pipeline.",
        )
    yield Dataset(
        "sample",
        Path(__file__).with_name("sample.tsv"),
        licence="MIT",
        commercial=True,
        citation="Sentences written for lcp-features. Model-labelled, for trying commands.",
    )


@hookimpl
def register_datasets() -> list[Dataset]:
    return [*_complex(), *_cwi2018(), *_from_learners(), *_others()]


@hookimpl
def register_layouts() -> list[Layout]:
    return LAYOUTS
