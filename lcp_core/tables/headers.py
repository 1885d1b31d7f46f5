"""Finding a table's header, and the rows under it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise

from lcp_core.errors import LcpError, suggest, warn
from lcp_core.language.text import slug
from lcp_core.tables.delimited import Record
from lcp_core.tables.table import Table, filled_width

log = logging.getLogger(__name__)


class Body:
    """The rows that follow the first `skipped`, each padded to the width of `header`."""

    def __init__(self, table: Table, header: Sequence[str], skipped: int) -> None:
        self.table, self.header, self._skipped = table, list(header), skipped
        self.names = [slug(cell) for cell in header]

    def __iter__(self) -> Iterator[Record]:
        width = len(self.header)
        written = self.table.head[self._skipped - 1][1] if self._skipped and width > 1 else None
        for line, cells in islice(self.table, self._skipped, None):
            if len(cells) > width and filled_width(cells) > width:
                raise LcpError(
                    f"{self.table.name}, line {line}: {filled_width(cells)} cells where {width} "
                    "were expected. Put quotes around a cell that holds the separator."
                )
            if cells == written:
                warn(f"{self.table.name}, line {line}: the header is repeated, and was skipped.")
                continue
            yield line, cells + [""] * (width - len(cells))

    def place_of(self, header: str) -> int:
        """The column with this header, or this number counted from 1."""
        if slug(header) in self.names:
            return self.names.index(slug(header))
        if header.isdecimal() and 1 <= int(header) <= len(self.names):
            return int(header) - 1
        raise LcpError(
            f"{self.table.name} has no column '{header}'.{suggest(header, self.header)} "
            f"Its columns are: {', '.join(self.header)}."
        )


def find_body(table: Table, is_header: Callable[[list[str]], bool]) -> Body | None:
    """Look for the header among the first rows, passing over titles but never over data."""
    if table.header is not None:
        return Body(table, table.header, 0)
    for place, (_, cells) in enumerate(table.head):
        filled = sum(1 for cell in cells if cell.strip())
        if (filled > 1 or table.width == 1) and is_header([slug(cell) for cell in cells]):
            _report_titles(table, place)
            return Body(table, [cell.strip() for cell in cells], place + 1)
        if not _is_title(table, place):
            break
    return None


def headerless_body(table: Table) -> Body:
    """A table whose columns are known by position; they are named 1, 2 and so on."""
    titles = 0
    if table.width > 1:
        while _is_title(table, titles) and titles + 1 < len(table.head):
            titles += 1
    _report_titles(table, titles)
    width = max((filled_width(cells) for _, cells in table.head[titles:]), default=1)
    return Body(table, [str(place + 1) for place in range(width)], titles)


def _is_title(table: Table, place: int) -> bool:
    filled = [cell for cell in table.head[place][1] if cell.strip()]
    if filled[0].lstrip().startswith("# "):
        return True
    # Notes above a table are often set off by an empty row, wherever among them it comes.
    gaps = [
        after - before > 1 for (before, _), (after, _) in pairwise(table.head[place : place + 6])
    ]
    gap_follows = any(gaps) and not all(gaps)  # between all rows, it is just double spacing
    if table.width == 1:
        return place < 5 and (gap_follows or len(filled[0].split()) > 2)
    return len(filled) == 1 or (len(filled) < table.width and (gap_follows or len(filled) == 2))


def _report_titles(table: Table, count: int) -> None:
    if count:
        log.info("%s: passed over %d title row(s) above the table.", table.name, count)
