"""`nlp.add_pipe("lexical_complexity")` sets `token._.complexity` on every word.

spaCy imports this module whenever it starts, so the rest of the product is imported late.
"""

from bisect import bisect_right

from spacy.language import Language
from spacy.tokens import Doc, Token

from lcp_core.marking.defaults import DEFAULT_MODEL


class LexicalComplexity:
    def __init__(self, language: str, model: str, home: str | None) -> None:
        from lcp_core.models.model import load_model
        from lcp_core.store import FeatureStore

        self._model = load_model(model, store=FeatureStore(home, language=language))
        self._plan, self._language = self._model.plan(), language
        if not Token.has_extension("complexity"):
            Token.set_extension("complexity", default=None)

    def __call__(self, doc: Doc) -> Doc:
        from lcp_core.datasets.rows import Rows
        from lcp_core.language.text import clean_word
        from lcp_core.marking.prose import sentences

        text = doc.text
        bounds = list(sentences(text))
        pieces = [text[start:end] for start, end in bounds]
        words = [
            t for t in doc if any(map(str.isalpha, t.text)) and not (t.like_url or t.like_email)
        ]
        places = [bisect_right(bounds, t.idx, key=lambda bound: bound[0]) - 1 for t in words]
        spans = [
            (token.idx - bounds[at][0], min(token.idx + len(token), bounds[at][1]) - bounds[at][0])
            for token, at in zip(words, places, strict=True)
        ]
        targets = [clean_word(token.text) for token in words]
        rows = Rows.located([pieces[at] for at in places], targets, spans, self._language)
        scores = self._model.heads.predict(self._model.inputs(self._plan, rows)).scores
        for token, score in zip(words, scores.tolist(), strict=True):
            token._.complexity = score
        return doc


@Language.factory(
    "lexical_complexity",
    default_config={"model": DEFAULT_MODEL, "home": None},
    assigns=["token._.complexity"],
)
def make_component(nlp: Language, name: str, model: str, home: str | None) -> LexicalComplexity:
    return LexicalComplexity(nlp.lang or "en", model, home)
