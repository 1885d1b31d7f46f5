"""NLTK's own reader of WordNet, which ours is held to."""

import tempfile
import warnings
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def open_wordnet(folder):
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            """NLTK would look for its own download, to map other versions onto."""

    with tempfile.TemporaryDirectory() as copy:
        for file in folder.iterdir():
            # The package's CRLF line ends shift the byte offsets that WordNet's pointers are.
            Path(copy, file.name).write_bytes(file.read_bytes().replace(b"\r\n", b"\n"))
            Path(copy, file.name).chmod(0o600)  # NLTK refuses files that others may write
        nltk.data.path.append(copy)  # and any folder outside this list
        try:
            with warnings.catch_warnings(action="ignore"):  # that it has no other languages
                reader = Reader(copy, None)
            yield reader
        finally:
            nltk.data.path.remove(copy)
