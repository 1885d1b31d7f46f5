"""Each hard lemma once."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from lcp_core.marking.marker import Marking

#: The first two are a flash card's front and back.
COLUMNS = ("lemma", "definition", "level", "sentence", "count")


class Glossary:
    """An entry has the level, the sentence, the sense and the suggestions of its first mark."""

    def __init__(self, markings: Iterable[Marking] = ()) -> None:
        self._entries: dict[str, dict[str, Any]] = {}
        self._counts: Counter[str] = Counter()
        for marking in markings:
            self.add(marking)

    def add(self, marking: Marking) -> None:
        for mark in marking.marks:
            lemma = mark["lemma"]
            self._counts[lemma] += 1
            if lemma not in self._entries:
                self._entries[lemma] = {
                    "lemma": lemma,
                    "definition": marking.definition(mark),
                    "level": mark["level"],
                    "sentence": marking.sentence(mark),
                }
                if "suggestions" in mark:
                    self._entries[lemma]["suggestions"] = mark["suggestions"]

    def entries(self) -> list[dict[str, Any]]:
        """In alphabetical order."""
        lemmas = sorted(self._entries, key=str.casefold)
        return [self._entries[lemma] | {"count": self._counts[lemma]} for lemma in lemmas]
