"""What clients may send, and the limits on it."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from lcp_core._utils import limits
from lcp_core.language.text import clean_word
from lcp_core.marking.defaults import DEFAULT_MODEL, DEFAULT_THRESHOLD

BODY_BYTES = 16 * 2**20
ROWS = 10_000
TEXT_CHARS = 200_000
JSON_NUMBERS = 5_000_000


def _not_blank(token: str) -> str:
    if not clean_word(token):
        raise ValueError("the target is empty")
    return token


Name = Annotated[str, Field(max_length=200)]
Offset = Annotated[int, Field(ge=0, le=limits.SENTENCE_CHARS)]
Threshold = Annotated[float, Field(allow_inf_nan=False)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Row(_Strict):
    token: Annotated[
        str, Field(min_length=1, max_length=limits.TARGET_CHARS), AfterValidator(_not_blank)
    ]
    sentence: str = Field("", max_length=limits.SENTENCE_CHARS)
    start: Offset | None = Field(None, description="Chooses among several occurrences.")
    end: Offset | None = None
    corpus: Name = ""
    fields: dict[Name, Name] = Field(
        {}, max_length=20, description="Other columns that a feature needs."
    )

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.end is not None and (self.start is None or self.end <= self.start):
            raise ValueError("end needs a start that comes before it")
        return self


class _Rows(_Strict):
    rows: list[Row] = Field(
        max_length=ROWS, examples=[[{"sentence": "The court quashed the writ.", "token": "writ"}]]
    )


class FeaturesRequest(_Rows):
    features: list[Name] | None = Field(
        None,
        min_length=1,
        max_length=500,
        examples=[["aoa"]],
        description="By default, all that are served.",
    )


class PredictRequest(_Rows):
    model: Name | None = Field(None, examples=["complex"])
    threshold: Threshold | None = Field(None, description="Give the label 1 from this score up.")


class MarkRequest(_Strict):
    text: str = Field(max_length=TEXT_CHARS, examples=["The court quashed the writ."])
    threshold: Threshold = DEFAULT_THRESHOLD
    known: list[Name] = Field([], max_length=100_000, description="Words that the reader knows.")
    model: Name = DEFAULT_MODEL


class Table(BaseModel):
    columns: list[str]
    data: list[list[float | list[float | None] | None]] = Field(
        description="A row per input row. Unknown values are null; a vector is a list."
    )


class Mark(BaseModel):
    start: int
    end: int
    text: str
    score: float
    reasons: list[str]
    sentence: tuple[int, int]


class Offer(BaseModel):
    features: list[dict[str, Any]]
    sets: list[str]
    models: list[str]
    language: str
    limits: dict[str, int]


class Fault(BaseModel):
    loc: list[str | int]
    msg: str
    type: str


class Refusal(BaseModel):
    detail: list[Fault]
