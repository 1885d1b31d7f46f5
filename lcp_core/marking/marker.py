"""Scoring the words of a text, and saying why the hard ones are hard."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from lcp_core.datasets.reader import CHUNK_ROWS
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError
from lcp_core.language.codes import ENGLISH
from lcp_core.language.text import lexicon_key
from lcp_core.marking import prose
from lcp_core.marking.defaults import DEFAULT_MODEL, DEFAULT_THRESHOLD
from lcp_core.matrix import Matrix, take_rows
from lcp_core.models.model import Model, load_model
from lcp_core.store import FeatureStore

#: Annotators mark some long words that everybody uses. A word that subtitles have 50 times in a
#: million (of 51 million) scores at most what one annotator in twenty gives.
_EVERYDAY_COUNT, _EVERYDAY_SCORE = 50 * 51, 0.05
_MOST_REASONS = 3
_SUBTITLES = "subtlex_us"

Mark = dict[str, Any]


class _Candidate(NamedTuple):
    sentence: str
    #: Where the sentence starts in the text.
    offset: int
    word: prose.Word


def mark(
    text: str,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    known: Iterable[str] = (),
    model: Model | str = DEFAULT_MODEL,
    store: FeatureStore | None = None,
) -> list[Mark]:
    """The hard words, each with `start`, `end`, `text`, `score`, `reasons` and `sentence`.

    Offsets count characters, with an exclusive end; `sentence` is a pair of them.
    """
    if not isinstance(model, Model):
        model = load_model(model, store=store)
    return list(Marker(model).marks(text, threshold, [known] if isinstance(known, str) else known))


class Marker:
    def __init__(self, model: Model) -> None:
        if model.store.language not in (None, ENGLISH):
            raise LcpError("`mark` reads English only: it tells names and inflections by lexicons.")
        self._model, self.plan = model, model.plan()
        self._lemmas = model.store.lexicon_store.get("lemmas")
        self._subtitles = model.store.lexicon_store.get(_SUBTITLES)

    def marks(self, text: str, threshold: float, known: Iterable[str] = ()) -> Iterator[Mark]:
        listed = list(map(lexicon_key, known))
        familiar = {*listed, *self._bases(listed).values()}
        batch: list[_Candidate] = []
        for start, end in prose.sentences(text):
            sentence = text[start:end]
            batch += (_Candidate(sentence, start, word) for word in prose.words(sentence))
            if len(batch) >= CHUNK_ROWS // 2:
                yield from self._hard(batch, threshold, familiar)
                batch = []
        yield from self._hard(batch, threshold, familiar)

    def _hard(self, batch: list[_Candidate], threshold: float, known: set[str]) -> Iterator[Mark]:
        forms = list({c.word.form for c in batch})
        bases = self._bases(forms)
        everyday = self._everyday([*forms, *bases.values()])
        names = self._names(list({c.word.form for c in batch if c.word.maybe_name}))
        batch = [
            c
            for c in batch
            if known.isdisjoint((c.word.form, bases.get(c.word.form)))
            and not (c.word.maybe_name and c.word.form in names)
        ]
        matrix = self._matrix(batch, [c.word.form for c in batch])
        heads = self._model.heads
        scores = heads.predict(matrix).scores
        # An inflection is no harder than the word that it comes from.
        inflected = [at for at, c in enumerate(batch) if c.word.form in bases]
        as_bases = self._matrix(
            [batch[at] for at in inflected], [bases[batch[at].word.form] for at in inflected]
        )
        scores[inflected] = np.minimum(scores[inflected], heads.predict(as_bases).scores)
        easy = [not everyday.isdisjoint((c.word.form, bases.get(c.word.form))) for c in batch]
        scores = np.where(easy, np.minimum(scores, _EVERYDAY_SCORE), scores).round(4)
        hard = np.flatnonzero(scores >= threshold)
        for at, reasons in zip(
            hard, self._reasons(take_rows(matrix, hard), len(hard)), strict=True
        ):
            sentence, offset, word = batch[at]
            yield {
                "start": offset + word.start,
                "end": offset + word.end,
                "text": sentence[word.start : word.end],
                "score": float(scores[at]),
                "reasons": reasons,
                "sentence": [offset, offset + len(sentence)],
            }

    def _matrix(self, batch: Sequence[_Candidate], targets: list[str]) -> Matrix:
        spans = [(c.word.start, c.word.end) for c in batch]
        return self._model.inputs(
            self.plan, Rows.located([c.sentence for c in batch], targets, spans, ENGLISH)
        )

    def _bases(self, forms: Sequence[str]) -> dict[str, str]:
        """The lemma of each inflected form. `writ` is a word of its own, not a form of `write`."""
        bases = {}
        for form, entry in zip(forms, self._lemmas.lookup(forms), strict=True):
            lemmas = entry["lemmas"] if entry else [form]
            if lemmas[0] != form and (
                form not in lemmas or form.endswith(("s", "ed", "ing", "er", "est"))
            ):
                bases[form] = lemmas[0]
        return bases

    def _everyday(self, forms: Sequence[str]) -> set[str]:
        listed = zip(forms, self._subtitles.lookup(forms), strict=True)
        return {form for form, entry in listed if entry and entry["count"] >= _EVERYDAY_COUNT}

    def _names(self, forms: Sequence[str]) -> set[str]:
        """The words that subtitles hardly ever write in lower case, or that no lexicon lists."""
        listed = zip(forms, self._subtitles.lookup(forms), self._lemmas.lookup(forms), strict=True)
        return {
            form
            for form, cases, in_wordnet in listed
            if (4 * cases.get("lowercase", np.inf) < cases["count"] if cases else not in_wordnet)
        }

    def _reasons(self, matrix: Matrix, count: int) -> Iterator[list[str]]:
        """The columns that raise each score most, in their own words."""
        pushes = (self._model.heads.main.contributions(matrix) if count else None) or {}
        speaking = [
            (column.reason, matrix[name].tolist(), pushes[name].tolist())
            for name, column in self.plan.columns.items()
            if column.reason and name in pushes and not column.width
        ]
        for row in range(count):
            weights: Counter[str] = Counter()
            for reason, values, push in speaking:
                if not np.isnan(values[row]) and (text := reason(values[row])):
                    weights[text] += push[row]
            ranked = weights.most_common(_MOST_REASONS)
            yield [text for text, weight in ranked if weight > max(0, ranked[0][1] / 5)]
