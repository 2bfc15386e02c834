"""From a request's bytes to text and checked fields."""

import json
import math
import re
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.datastructures import QueryParams

from copydesk.errors import InputError
from copydesk.files.streams import encoding_of
from copydesk.model.options import Options
from copydesk.service.schemas import ArticleRequest, BatchRequest, OptionFields

Model = TypeVar("Model", bound=BaseModel)
Fields = dict[str, Any]
# An article's text or else its error, its options, and the fields that go back with its result.
Submission = tuple[str | InputError, Options, Fields]

JSON = "application/json"
OPTION_NAMES = tuple(OptionFields.model_fields)
# An article with every field and option has 20 commas, colons and opening brackets.
MARKS_PER_ARTICLE = 40
# JSON this small is cheap to parse whatever it holds.
_SMALL_JSON = 1 << 20
# The closing quote is optional so that an unclosed string is scanned only once.
_JSON_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?')


class Body(NamedTuple):
    data: bytes
    media_type: str
    charset: str | None


def decode(body: Body) -> str:
    """The body in its declared charset. With none, JSON is Unicode, and text is read as a file would be."""
    detect = json.detect_encoding if body.media_type == JSON else encoding_of
    charset = body.charset or detect(body.data)
    try:
        return body.data.decode(charset).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise InputError(
            "invalid_encoding",
            f"Byte {error.start:,} of the body is not valid {charset}. Name the body's real charset, "
            f"as in 'Content-Type: {body.media_type}; charset=windows-1252'.",
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            "unsupported_charset", f"The charset {charset!r:.40} is unknown. Send UTF-8."
        ) from None


def parse_json(body: Body, *, max_batch: int) -> Any:
    source = decode(body)
    if len(source) > _SMALL_JSON:
        _limit_values(source, max_batch)
    try:
        return json.loads(source, parse_constant=_refuse_constant)
    except RecursionError:
        raise InputError("invalid_json", "The JSON is nested too deeply to be a request.") from None
    except ValueError as error:
        raise InputError("invalid_json", f"The body is not valid JSON: {error}.") from None


def read_query(model: type[Model], query: QueryParams) -> tuple[Model, Options]:
    fields: Fields = dict(query)
    if "checks" in fields:
        fields["checks"] = [kind.strip() for kinds in query.getlist("checks") for kind in kinds.split(",")]
    parsed = validate(model, fields, strict=False)
    return parsed, Options(**{name: getattr(parsed, name) for name in fields if name in OPTION_NAMES})


def read_article(fields: Any, defaults: Options) -> tuple[str, Options, Fields]:
    article, options = _read_object(ArticleRequest, fields, defaults)
    return article.text, options, {name: fields[name] for name in ("id", "title") if name in fields}


def read_batch(body: Body, defaults: Options, *, max_batch: int) -> tuple[Options, list[Submission]]:
    batch, options = _read_object(BatchRequest, parse_json(body, max_batch=max_batch), defaults)
    if len(batch.articles) > max_batch:
        raise batch_too_large(f"This batch has {len(batch.articles):,} articles", max_batch)
    return options, [_article_or_error(fields, options) for fields in batch.articles]


def batch_too_large(finding: str, limit: int) -> InputError:
    return InputError(
        "batch_too_large",
        f"{finding} and the limit is {limit:,}. Split it, use `copydesk classify`, or raise COPYDESK_MAX_BATCH.",
    )


def _article_or_error(fields: Any, defaults: Options) -> Submission:
    try:
        return read_article(fields, defaults)
    except InputError as error:
        own_id = fields.get("id") if isinstance(fields, dict) else None
        usable = isinstance(own_id, str | int) or (isinstance(own_id, float) and math.isfinite(own_id))
        return error, defaults, {"id": own_id if usable else None}


def _read_object(model: type[Model], fields: Any, defaults: Options) -> tuple[Model, Options]:
    """The options are taken out of `fields` for `Options` to check. Those that are set replace `defaults`."""
    if not isinstance(fields, dict):
        raise InputError("invalid_field", 'Expected a JSON object, such as {"text": "…"}.')
    own = {name: value for name in OPTION_NAMES if (value := fields.pop(name, None)) is not None}
    return validate(model, fields, strict=True), replace(defaults, **own) if own else defaults


def validate(model: type[Model], fields: Fields, *, strict: bool) -> Model:
    try:
        return model.model_validate(fields, strict=strict)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
    field = str(fault["loc"][0]) if fault["loc"] else ""
    # An article that was sent as a field's name must not be quoted.
    name = repr(field) if re.fullmatch(r"[\w.-]{1,40}", field) else "One name"
    if fault["type"] == "missing":
        raise InputError("missing_field", f"{name} is required.")
    if fault["type"] == "extra_forbidden":
        raise InputError("unknown_field", f"{name} is not a field of this request. /docs lists the fields.")
    cause = "It must be a string or a finite number" if field == "id" else fault["msg"]
    raise InputError(
        "invalid_option" if field in OPTION_NAMES else "invalid_field", f"{name} is not valid. {cause}."
    )


def _limit_values(source: str, max_batch: int) -> None:
    # Parsed, a body full of "[]," would take twenty times its size.
    limit = MARKS_PER_ARTICLE * (max_batch + 1)
    skeleton = _JSON_STRING.sub("", source, count=limit)
    if sum(map(skeleton.count, ",:[{")) > limit:
        raise InputError(
            "too_many_values",
            f"This JSON has more values than a batch of {max_batch:,} articles can have. "
            "Split it, or raise COPYDESK_MAX_BATCH.",
        )


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")
