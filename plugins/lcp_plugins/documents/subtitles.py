"""Subtitles, on pysubs2. Its cues have no offsets, so each run of their text is found again."""

import re

from lcp_core import Document, DocumentFormat, LcpError
from lcp_plugins.documents.web import add_escaped

#: Drawings in ASS get this long. pysubs2 takes quadratic time over a cue's tags.
_LONGEST_CUE = 50_000
_MARKUP = re.compile(r"(\{(?:[^{}\\]|\\(?!N))*\}|<[^<>\\]*>|\\[Nnh])")


class Subtitles(DocumentFormat):
    name = "subtitles"
    suffixes = (".srt", ".vtt", ".ass", ".ssa")
    extra = "documents"

    def parse(self, text: str) -> Document:
        import pysubs2

        document, done = Document(text), 0
        if not text.strip():
            return document
        lines = text.replace("\r\n", "\n").replace("\r", "\n")
        try:
            cues = pysubs2.SSAFile.from_string(lines, keep_html_tags=True)
        except pysubs2.Pysubs2Error as error:
            raise LcpError("it holds no subtitles in SubRip, WebVTT or ASS format.") from error
        for cue in cues:
            # pysubs2 leaves WebVTT's notes and names of cues at the end of the cue before.
            spoken = cue.text if cues.format != "vtt" else cue.text.partition(r"\N\N")[0]
            if len(spoken) > _LONGEST_CUE:
                raise LcpError(f"a cue is longer than the limit of {_LONGEST_CUE:,} characters.")
            if cue.is_comment or (cues.format in ("ass", "ssa") and cue.is_drawing):
                continue
            for at, run in enumerate(_MARKUP.split(spoken)):
                is_markup = at % 2
                if is_markup and run.startswith("\\"):
                    document.add(done, done, "\n")
                    continue
                start = text.index(run, done)
                done = start + len(run)
                if not is_markup:
                    add_escaped(document, start, done)
            document.add(done, done, "\n")  # a sentence may go on in the next cue
        return document
