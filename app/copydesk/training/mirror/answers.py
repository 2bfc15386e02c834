"""Turning a model's answer into an article, or finding that it is none."""

import re
from dataclasses import dataclass

from copydesk.training.data.scrubbing import is_refusal, scrub
from copydesk.training.evaluation.selection import first_words

# Shorter answers are remarks, unless little more was asked for.
_LEAST_WORDS = 20
# How far past the wanted length an answer may run before it is cut.
_OVERRUN = 1.25
# A run of this many of the subject's words is no coincidence, and no name. Nor is the whole of a headline.
_COPIED_WORDS = 10
_HEADLINE_WORDS = 6
_SENTENCE_END = re.compile(r"(?<=[.!?…\n])(?=\s)|(?<=[.!?…][\"”’»])(?=\s)")
# Up to the last stop that ends a sentence, with the quotes and brackets that close it.
_WHOLE_SENTENCES = re.compile(r".*[.!?…。][\"'”’»)*]*(?=\s|$)", re.DOTALL)


@dataclass(frozen=True)
class Dropped:
    """An answer that is no article. `cause` is counted in the summary, and `detail` is the endpoint's own word."""

    cause: str
    detail: str = ""


REFUSED = Dropped("refused")


def cleaned(answer: str, *, subject: str, cut_off: bool = False) -> str:
    """The answer without reasoning, chat or sentences copied from `subject`, which a person wrote.

    One that was `cut_off` also loses its broken last sentence.
    """
    run = min(_COPIED_WORDS, max(_HEADLINE_WORDS, len(subject.split())))
    sentences = _SENTENCE_END.split(scrub(_without_reasoning(answer)))
    text = "".join(one for one in sentences if not repeats(one, subject, words=run)).strip()
    return _whole_sentences(text) if cut_off else text


def article_in(answer: str, *, subject: str, words: int, cut_off: bool = False) -> str | Dropped:
    """The cleaned answer, not much longer than `words`, or why it is no article."""
    if is_refusal(_without_reasoning(answer)):
        return REFUSED
    text = cleaned(answer, subject=subject, cut_off=cut_off)
    opening = first_words(text, max(round(words * _OVERRUN), 2 * _LEAST_WORDS))
    if opening != text:
        text = _whole_sentences(opening)
    return text if len(text.split()) >= min(_LEAST_WORDS, words / 2) else Dropped("empty or too short")


def repeats(text: str, subject: str, *, words: int) -> bool:
    """Whether `text` has that many words of `subject` in a row, whatever their case and punctuation."""
    return not _runs(text, words).isdisjoint(_runs(subject, words))


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}


def _whole_sentences(text: str) -> str:
    whole = _WHOLE_SENTENCES.match(text)
    return whole[0] if whole and whole.end() > len(text) / 2 else text


def _without_reasoning(answer: str) -> str:
    # Some servers leave a model's reasoning in its answer, and some of those omit the opening tag.
    return answer.rpartition("</think>")[2].partition("<think>")[0].strip()
