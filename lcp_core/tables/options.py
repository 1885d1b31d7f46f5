"""What a user may say about a table, where its contents leave a doubt."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    #: Field, then the header that holds it.
    columns: Mapping[str, str] = field(default_factory=dict)
    decimal: str | None = None
