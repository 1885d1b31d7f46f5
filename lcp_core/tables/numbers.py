"""A column of numbers, however a spreadsheet or a person wrote them."""

import math
import re
from collections.abc import Sequence

from lcp_core.errors import LcpError

_MISSING = {"", "-", "\u2013", "\u2014", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_TIDY = str.maketrans({"\u2212": "-", **dict.fromkeys(" '\u2019\u00a0\u202f\u2009")})
_NUMBER = re.compile(r"[-+]?(?=[.,]?\d)[\d.,]+(e[-+]?\d{1,3})?%?", re.ASCII)
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_tidy(cell)))


def parse_numbers(
    cells: Sequence[str],
    lines: Sequence[int],
    source: str,
    column: str,
    *,
    decimal: str | None = None,
    whole: bool = False,
) -> list[float | None]:
    """None where a cell is missing. `whole` says that 1,234 and 1.234 cannot be fractions."""
    tidy = [None if is_missing(cell) else _tidy(cell) for cell in cells]
    mark = decimal or _decimal_mark(tidy, whole)
    if mark is None:
        line, cell = next((n, c) for n, c in zip(lines, cells, strict=True) if "," in c)
        raise LcpError(
            f"{source}, line {line}: in the column '{column}', '{cell}' could hold a decimal "
            "comma or a thousands separator. Say which mark is the decimal one: --decimal ,"
        )
    numbers = [None if cell is None else _value(cell, mark) for cell in tidy]
    for line, cell, number in zip(lines, cells, numbers, strict=True):
        if number is not None and not math.isfinite(number):
            raise LcpError(
                f"{source}, line {line}: '{cell[:40]}' in the column '{column}' is not a number"
                + (f" with the decimal mark '{mark}'." if is_number(cell) else ".")
            )
    return numbers


def _tidy(cell: str) -> str:
    text = cell.strip().lower()
    return text if text.isdecimal() else _TRUTH.get(text, text.translate(_TIDY))


def _decimal_mark(cells: Sequence[str | None], whole: bool) -> str | None:
    """The whole column decides, since one cell such as 1,234 cannot."""
    doubtful = set()
    for cell in cells:
        last = max(cell.rfind("."), cell.rfind(",")) if cell else -1
        if not cell or last < 0:
            continue
        mark = cell[last]
        if not _GROUPED[mark].fullmatch(cell):
            return mark
        if cell.count(mark) > 1:
            return _other(mark)
        doubtful.add(mark)
    if whole and len(doubtful) == 1:
        return _other(doubtful.pop())
    return None if "," in doubtful else "."


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _value(cell: str, mark: str) -> float:
    """NaN for what is not a number."""
    if not _NUMBER.fullmatch(cell):
        return math.nan
    units, point, fraction = cell.removesuffix("%").partition(mark)
    if _GROUPED[_other(mark)].fullmatch(units):
        units = units.replace(_other(mark), "")
    if _other(mark) in units + fraction or mark in fraction:
        return math.nan
    return float(f"{units}{'.' if point else ''}{fraction}") / (100 if cell[-1] == "%" else 1)
