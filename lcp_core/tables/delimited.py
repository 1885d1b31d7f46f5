"""Delimited text: which separator, and whether a quote is syntax or just a character."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from lcp_core._utils import limits
from lcp_core.errors import LcpError, first_few, warn
from lcp_core.tables.streams import TextFile

Record = tuple[int, list[str]]
"""A line number and the cells that start on it."""

_SEPARATORS = "\t;|,"  # on a tie the earlier wins: commas also occur in sentences and numbers
_MARGIN = 0.125  # the share of rows by which a later separator must fit better
_SAMPLE_LINES = 200
_MOST_LINES_IN_A_CELL = 1000
_WORD_THEN_NUMBER = re.compile(r"\s*\S+(\s+[-+]?[\d.,]+)+\s*")

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARS))


class DelimitedText:
    def __init__(self, text: TextFile, *, spaces_separate: bool = False) -> None:
        self._text = text
        sample = list(islice((line for line in text if line.strip()), _SAMPLE_LINES))
        self.separator, self._width = _find_separator(sample)
        if self._width == 1 and spaces_separate and _mostly(_WORD_THEN_NUMBER, sample):
            self.separator = " "
        even = all(line.count(self.separator) + 1 == self._width for line in sample)
        self._bare = (self.separator == "\t" or even) and self._has_bare_quotes()

    def __iter__(self) -> Iterator[Record]:
        if self.separator == " ":
            return enumerate((line.split() for line in self._text), 1)
        if self._bare:
            return enumerate((line.rstrip("\n").split(self.separator) for line in self._text), 1)
        return self._quoted_records()

    def _quoted_records(self) -> Iterator[Record]:
        # The reader cannot look past the space in `a, "b, c"` unless told to drop it. Offsets
        # would count such a space, but they come with tabs or with quotes around it.
        padded = self.separator != "\t"
        reader = csv.reader(
            self._text, delimiter=self.separator, strict=True, skipinitialspace=padded
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise LcpError(
                f"{self._text.name}, line {line}: a quoted cell does not close properly "
                f'({error}). Put the whole cell in quotes, and double each " inside it.'
            ) from error

    def _has_bare_quotes(self) -> bool:
        """Whether any quote in the file is one that no CSV writer would have left so."""
        separator = re.escape(self.separator)
        padding = "" if self.separator == "\t" else " *"
        cell = rf'(?:{padding}"(?:[^"]++|"")*+"|[^"{separator}\n]*+)'
        well_quoted = re.compile(rf"{cell}(?:{separator}{cell})*+\n?")
        pending: list[str] = []
        doubtful: list[int] = []
        for number, line in enumerate(self._text, 1):
            if not pending and '"' not in line:
                continue
            pending.append(line)
            if line.count('"') % 2 == (len(pending) > 1):  # the quotes now pair up
                if not well_quoted.fullmatch("".join(pending)):
                    return True
                pending.clear()
            elif len(pending) > _MOST_LINES_IN_A_CELL:
                return True
            elif len(pending) == 1 and not self._may_continue(line):
                if self.separator == "\t":  # where bare quotes are the custom
                    return True
                doubtful.append(number)
        if doubtful and not pending:
            warn(
                f"{self._text.name}, line {first_few(doubtful)}: a quote opens a cell that goes on "
                "over the next line. If these are separate rows, remove or double the quotes."
            )
        return bool(pending)

    def _may_continue(self, line: str) -> bool:
        # Two rows with one stray quote each must not be taken for one cell with a line break.
        # A row that is already complete can go on only if the open cell is its last.
        complete = line.count(self.separator) + 1 >= self._width
        return not complete or (self._width > 1 and line.rfind('"') > line.rfind(self.separator))


def _find_separator(sample: list[str]) -> tuple[str, int]:
    """The separator that gives the most rows the same number of cells, and that number."""
    best, best_width, best_share = "\t", 1, 0.0
    for separator in _SEPARATORS:
        widths = max(
            Counter(line.count(separator) + 1 for line in sample),
            Counter(_quoted_widths(sample, separator)),
            key=lambda counts: _commonest_width(counts)[1],
        )
        width, share = _commonest_width(widths)
        if separator == "\t" and share >= 0.25:
            # A tab is hardly ever part of the text, so only a perfect fit can displace it.
            best, best_width, best_share = separator, width, 1.0 if share == 1 else 1 - _MARGIN
        elif share >= max(0.4, best_share + _MARGIN):
            best, best_width, best_share = separator, width, share
    return best, best_width


def _commonest_width(widths: Counter[int]) -> tuple[int, float]:
    rows, width = max(
        ((rows, width) for width, rows in widths.items() if width > 1), default=(0, 1)
    )
    return width, rows / max(1, widths.total())


def _quoted_widths(sample: list[str], separator: str) -> list[int]:
    try:
        return [len(row) for row in csv.reader(sample, delimiter=separator, skipinitialspace=True)]
    except csv.Error:
        return []


def _mostly(pattern: re.Pattern[str], lines: Iterable[str]) -> bool:
    matches = [bool(pattern.fullmatch(line)) for line in lines]
    return 2 * sum(matches) > len(matches)
