"""Progress bars on standard error."""

import sys
from typing import Any


def progress_bar(label: str, *, shown: bool, total: int | None = None, unit: str = "rows") -> Any:
    from tqdm import tqdm

    return tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        disable=not shown,
        leave=False,
        delay=1 if sys.stderr.isatty() else 30,
        mininterval=0.2 if sys.stderr.isatty() else 30,  # a log file wants few lines
    )
