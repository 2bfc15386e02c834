"""The fields of requests and responses. They check input and make the OpenAPI document."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, WithJsonSchema

from copydesk.model.options import KINDS
from copydesk.model.verdict import Confidence, Feature, Finding, Label, Passage, Phrase

Kind = Literal[KINDS]  # type: ignore[valid-type]
Kinds = Annotated[list[str], WithJsonSchema(TypeAdapter(list[Kind]).json_schema())]
FileName = Annotated[str, Field(min_length=1, max_length=1024, json_schema_extra={"example": "articles.csv"})]
Id = str | int | float | None


class OptionFields(BaseModel):
    """The options, as a query is parsed and as the OpenAPI document shows them. `Options` checks their values."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    language: str | None = Field(None, description="An ISO 639-1 code from /info. Detected when absent.")
    checks: Kinds | None = Field(None, description="The kinds to consider. Default: all that are known.")
    prior: float | None = Field(None, description="The share of fakes that you expect, above 0 and below 1.")
    threshold: float | None = Field(None, description="The label is fake from this probability. Default 0.5.")
    explain: bool | None = Field(None, description="Add the suspect passages and the evidence.")


class ArticleRequest(OptionFields, title="Article"):
    text: str = Field(description="The article.")
    id: Id = Field(None, description="A string or a number. It comes back unchanged.")
    title: str | None = Field(None, description="It comes back unchanged and is not scored.")


class BatchRequest(OptionFields, title="Batch"):
    """Options beside `articles` apply to each article that does not set its own."""

    # Articles are checked one by one, so that a bad one costs only its own place.
    articles: list[Any]


class ArticleQuery(OptionFields):
    id: str | None = Field(None, description="It comes back unchanged.")
    title: str | None = Field(None, description="It comes back unchanged and is not scored.")


class FileQuery(OptionFields):
    name: FileName = Field(description="The file's name. Its extension tells the format.")
    text_column: str | None = Field(None, description="The column with the articles. Found when absent.")
    format: Literal["json", "csv"] = Field("json", description="csv gives one table of rows and results.")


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
    finding: Finding = Field(description="The verdict in one word, as the page shows it.")
    share_generated: float = Field(
        ge=0, le=1, description="The share of the words in machine-written passages."
    )
    kinds: dict[Kind, float] = Field(description="Each kind's probability. They sum to probability_fake.")
    language: str
    words: int
    model: Literal["short", "long"]
    bundle: str
    passages: list[Passage] | None = Field(None, description="With explain. Offsets are in code points.")
    features: list[Feature] | None = Field(None, description="With explain. The largest come first.")
    phrases: list[Phrase] | None = Field(
        None, description="With explain: the runs of words that weighed most."
    )
    reasons: list[str] | None = Field(None, description="With explain: sentences to check against the text.")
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
    limits: dict[str, int] = Field(description="max_chars, max_batch and max_body_bytes.")
