"""The glossary's choice of a sense, against the most used sense, on WordNet's own examples.

An example shows one sense of a word. Each sense counts as often as SemCor has it, plus one, so
that rare senses weigh as little as they do in a text. Only words with several senses count.
"""

import re
from collections import defaultdict

import numpy as np
from measuring import report

from lcp_core import FeatureStore
from lcp_core.document import plain_document
from lcp_core.marking.audience import Audience
from lcp_core.marking.marker import Marker
from lcp_plugins.languages.english import dictionary


def main() -> None:
    import wordfreq

    marker = Marker.of(FeatureStore())
    language = marker.reading.language
    words = plain_document("\n\n".join(wordfreq.top_n_list("en", 30_000)))
    hard = {found["lemma"] for found in marker.mark(words, Audience()).marks}
    # For each lemma: the weight of all its examples, of those that we get right, and the peer.
    totals = defaultdict(lambda: np.zeros(3))
    for lemma in sorted(hard):
        senses = dictionary.senses(lemma)
        meanings = [dictionary.synset(sense.part, sense.offset) for sense in senses]
        for sense, meaning in zip(senses, meanings, strict=True) if len(senses) > 1 else ():
            uses = [
                (word[0], example[: word.start()])
                for example in meaning.examples
                for word in re.finditer("[a-z]+", example)
                if lemma in language.lemmas([word[0]])[0]
            ]
            for word, before in uses:
                ours = marker.reading.definition(lemma, word, before) == meaning.definition
                weight = (sense.uses + 1) / len(uses)
                totals[lemma] += weight * np.array([1, ours, meaning is meanings[0]])
    table = np.array(list(totals.values()))
    shares = table[:, 1:] / table[:, :1]  # each lemma has one entry in a glossary
    gains = shares[:, 0] - shares[:, 1]
    report("hard lemmas with several senses and an example", len(gains))
    report("right, by the sentence", shares[:, 0].mean())
    report("right, by the most used sense", shares[:, 1].mean())
    report("gain", gains.mean(), f"+-{1.96 * gains.std() / len(gains) ** 0.5:.3f}")


if __name__ == "__main__":
    main()
