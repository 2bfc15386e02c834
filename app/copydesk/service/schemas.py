"""The fields of requests and responses. They check input and make the OpenAPI document."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, WithJsonSchema

from copydesk.errors import InputError
from copydesk.model.options import KINDS, Options
from copydesk.model.verdict import Confidence, Feature, Label, Passage

Kind = Literal[KINDS]  # type: ignore[valid-type]
Kinds = Annotated[list[str], WithJsonSchema(TypeAdapter(list[Kind]).json_schema())]
Id = str | int | float | None


def _split_commas(values: list[str] | None) -> list[str] | None:
    return values and [name.strip() for value in values for name in value.split(",")]


class OptionFields(BaseModel):
    """The options, as a query is parsed and as the OpenAPI document shows them. `Options` checks their values."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    language: str | None = Field(None, description="An ISO 639-1 code from /info. Detected when absent.")
    checks: Kinds | None = Field(
        None, description="The kinds to consider. Default: all that the language has."
    )
    prior: float | None = Field(None, description="The share of fakes that you expect, above 0 and below 1.")
    threshold: float | None = Field(
        None, description="The probability, from 0 to 1, at which the label becomes fake. Default 0.5."
    )
    explain: bool | None = Field(None, description="Add the suspect passages and the evidence.")


OPTION_NAMES = tuple(OptionFields.model_fields)


class ArticleRequest(OptionFields, title="Article"):
    text: str = Field(description="The article.")
    id: Id = Field(None, description="A string or a number. It comes back unchanged.")
    title: str | None = Field(None, description="It comes back unchanged and is not scored.")


class BatchRequest(OptionFields, title="Batch"):
    """Options beside `articles` apply to each article that does not set its own."""

    # Articles are checked one by one, so that a bad one costs only its own place.
    articles: list[Any]


class OptionsQuery(OptionFields):
    model_config = ConfigDict(strict=False)

    checks: Annotated[Kinds | None, BeforeValidator(_split_commas)] = Field(
        None, description="The kinds to consider, repeated or with commas between them."
    )

    def options(self) -> Options:
        return Options(**{name: value for name in OPTION_NAMES if (value := getattr(self, name)) is not None})


class ArticleQuery(OptionsQuery):
    id: str | None = Field(None, description="It comes back unchanged.")
    title: str | None = Field(None, description="It comes back unchanged and is not scored.")


class FileQuery(OptionsQuery):
    name: str = Field(
        min_length=1,
        max_length=1024,
        description="The file's name. Its extension tells the format.",
        json_schema_extra={"example": "articles.csv"},
    )
    text_column: str | None = Field(None, description="The column with the articles. Found when absent.")
    format: Literal["json", "csv"] = "json"


class Error(BaseModel):
    code: str = Field(description="Stable: programs can rely on it.")
    message: str = Field(description="The cause and the remedy, for people.")
    columns: list[str] | None = Field(None, description="With no_text_column: the columns to choose from.")


class ErrorResponse(BaseModel):
    error: Error


class ArticleError(ErrorResponse):
    """It stands in the place of an article that could not be scored."""

    id: Id = None


class Verdict(BaseModel):
    id: Id = None
    title: str | None = None
    label: Label
    probability_fake: float = Field(ge=0, le=1)
    confidence: Confidence = Field(description="The strength of the evidence. Too little text is always low.")
    kinds: dict[Kind, float] = Field(description="Each kind's probability. They sum to probability_fake.")
    language: str
    words: int
    model: Literal["short", "long"]
    bundle: str
    passages: list[Passage] | None = Field(None, description="With explain. Offsets are in code points.")
    features: list[Feature] | None = Field(None, description="With explain. The largest come first.")
    text: str | None = Field(
        None, description="With explain, for an HTML body: the text that passages point into."
    )


class BatchResults(BaseModel):
    results: list[Verdict | ArticleError]


class FileRow(BaseModel):
    source: str = Field(description="The file's name, and for a table the row's number.")
    sheet: str | None = Field(description="The row's sheet, in a workbook.")
    number: int | None = Field(description="The row's number in its sheet, or its line in the file.")
    text: str | None = Field(description="The text that was scored, which passages point into.")
    fields: dict[str, Any] = Field(description="A table row's columns.")


class FileTable(BaseModel):
    source: str = Field(description="The source of the table's rows, without their number.")
    sheet: str | None = Field(description="The sheet's name, in a workbook.")
    columns: list[str] = Field(description="The names that text_column can take, in full.")
    text_column: str | None = Field(description="The column that was scored. Null if it could not be told.")


class FileResults(BatchResults):
    rows: list[FileRow]
    tables: list[FileTable] = Field(description="How each table or sheet was read. Empty for a document.")


class Status(BaseModel):
    status: Literal["alive", "ready"]


class Limits(BaseModel):
    max_chars: int
    max_batch: int
    max_body_bytes: int


class Info(BaseModel):
    model_config = ConfigDict(extra="allow")

    version: str
    bundle: str
    languages: dict[str, list[str]] = Field(description="The kinds that each language has.")
    kinds: list[str]
    prior: float = Field(description="The default prior.")
    prior_shares: dict[str, float] = Field(description="How the prior is split among the kinds.")
    threshold: float = Field(description="The default threshold.")
    few_words: int = Field(description="A text with fewer words is too short to judge.")
    workers: int
    limits: Limits


def field_error(faults: Sequence[Mapping[str, Any]], *, skip: int = 0) -> InputError:
    """The error for the first of pydantic's `faults`, whose location starts with `skip` parts to ignore."""
    fault = faults[0]
    if not (location := fault["loc"][skip:]):
        return InputError("invalid_field", 'Expected a JSON object with plain names, such as {"text": "…"}.')
    # An article that was sent as a field's name must not be quoted.
    name = repr(location[0]) if re.fullmatch(r"[\w.-]{1,40}", str(location[0])) else "One name"
    if fault["type"] == "missing":
        return InputError("missing_field", f"{name} is required.")
    if fault["type"] == "extra_forbidden":
        return InputError("unknown_field", f"{name} is not a field of this request. /docs lists the fields.")
    if location[0] == "id":
        return InputError("invalid_field", "'id' must be a string or a finite number.")
    code = "invalid_option" if location[0] in OPTION_NAMES else "invalid_field"
    return InputError(code, f"{name} is not valid. {fault['msg']}.")
