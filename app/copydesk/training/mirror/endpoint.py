"""Asking an OpenAI-compatible endpoint to write."""

import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from copydesk.errors import CopydeskError, InputError
from copydesk.files.example import Example
from copydesk.files.row import json_safe
from copydesk.files.terminal import printable
from copydesk.training.mirror.answers import REFUSED, Dropped, article_in, repeats
from copydesk.training.mirror.prompts import length_of, prompt_for, subject_of

KEY_VARIABLE = "OPENAI_API_KEY"
# The library waits as long as Retry-After says. Without it, ten waits outlast a limit that counts by the minute.
RETRIES = 10
_PROBE_SECONDS = 30
_QUOTED_CHARS = 300
# Moderation turns down single prompts with these.
_REJECTIONS = (400, 403, 422)
_REMEDIES = {
    401: "Put a key that it accepts in {key_variable}.",
    404: "Check --model, and that --endpoint is the base of the API, which mostly ends in /v1.",
    429: "It is still limiting requests: wait, lower --concurrency or check your quota.",
}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    """The part of an answer that is used. The library checks nothing, and a wrong address may send anything."""

    choices: list[_Choice] = Field(min_length=1)


@dataclass(frozen=True)
class Endpoint:
    """`parameters` join every request. No others are sent, since each is refused by some model or server."""

    url: str
    model: str
    key_variable: str = KEY_VARIABLE
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_url = False
        # The address is printed, so it is not quoted here and may hold no secret.
        if not is_url or parts.username or parts.password or parts.query:
            raise InputError(
                "invalid_option",
                "--endpoint must be an address such as http://127.0.0.1:8080/v1, with no password or query. "
                f"A key goes in {self.key_variable}.",
            )
        if self.key_variable != KEY_VARIABLE and not self.key:
            raise InputError("invalid_option", "--key-variable must name a variable that is set to the key.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("invalid_option", f"{self.key_variable} holds characters that no key has.")
        if taken := sorted(self.parameters.keys() & {"model", "messages", "stream"}):
            raise InputError("invalid_option", f"--parameter cannot set '{taken[0]}'. Leave it out.")

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[openai.AsyncOpenAI]:
        async with openai.AsyncOpenAI(
            base_url=self.url.rstrip("/").removesuffix("/chat/completions"),
            # The library insists on a key, which local servers ignore.
            api_key=self.key or "none",
            max_retries=RETRIES,
            # A redirect would take the subjects to an address that the user never named.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        ) as client:
            # Any answer will do. It spares a mistyped address a minute of retries.
            try:
                with suppress(openai.APIStatusError):
                    await client.with_options(max_retries=0).models.with_raw_response.list(
                        timeout=_PROBE_SECONDS
                    )
            except openai.APIConnectionError as error:
                raise self._unreachable(error) from None
            yield client

    async def write(self, client: openai.AsyncOpenAI, article: Example, manner: str) -> str | Dropped:
        """The article's mirror, or why there is none. Raises if no other prompt would fare better."""
        prompt, subject = prompt_for(article, manner), subject_of(article)
        try:
            response = await client.chat.completions.with_raw_response.create(
                model=self.model, messages=[{"role": "user", "content": prompt}], extra_body=self.parameters
            )
            choice = _Completion.model_validate_json(response.content).choices[0]
        except openai.APIConnectionError as error:
            raise self._unreachable(error) from None
        except openai.APIStatusError as error:
            said = f"{self.url} answered {error.status_code}{self._its_message(error, subject)}."
            if error.status_code in _REJECTIONS:
                return Dropped("rejected by the endpoint", said)
            remedy = _REMEDIES.get(error.status_code, "").format(key_variable=self.key_variable)
            if error.response.is_redirect:
                remedy = "That is a redirect, which is not followed: give --endpoint the final address."
            raise CopydeskError("endpoint_failed", f"{said} {remedy}".strip()) from None
        except ValidationError:
            raise CopydeskError(
                "endpoint_failed", f"What {self.url} answered is no chat completion. {_REMEDIES[404]}"
            ) from None
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return REFUSED
        return article_in(
            choice.message.content or "",
            subject=subject,
            words=length_of(article),
            cut_off=choice.finish_reason == "length",
        )

    def _unreachable(self, error: openai.APIConnectionError) -> CopydeskError:
        cause = str(error.__cause__ or "") or error.message
        return CopydeskError("endpoint_unreachable", f"No answer came from {self.url}: {cause.rstrip('.')}.")

    def _its_message(self, error: openai.APIStatusError, subject: str) -> str:
        """The endpoint's own explanation, unless it repeats the key or words of the article."""
        body = error.body
        message = (body.get("message") or body.get("detail")) if isinstance(body, dict) else body
        if not isinstance(message, str) or "json" not in error.response.headers.get("content-type", ""):
            return ""
        line = " ".join(printable(json_safe(message)).split())
        if (self.key and self.key in line) or repeats(line, subject, words=3):
            return ""
        return f": {line[:_QUOTED_CHARS].rstrip('.')}"
