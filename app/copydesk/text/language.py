"""Tells which of a bundle's languages a text is in, and refuses a text that is in none of them."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache

import numpy as np
from babel import Locale

from copydesk.errors import InputError
from copydesk.text.article import NUMBER, WORD, Article
from copydesk.text.cleaning import clean
from copydesk.text.hashing import Keys, among, keys_in_order
from copydesk.text.identifier import identifier
from copydesk.text.segmenting import segmenter
from copydesk.text.showing import show

_SAMPLE_CHARS = 240
_WORD_START = re.compile(r"\b\w")
# What follows an apostrophe is part of the word before it.
_WORD = re.compile(r"([^\W\d_]+)(?:['’][^\W\d_]+)?")
# This share of common words settles the matter. Portuguese, the nearest neighbour, has about 0.6 of Spanish's.
_FAMILIAR = 0.8
_ENOUGH_WORDS = 20
_NAME_WEIGHT, _NAME_WORDS = 0.1, 3
# py3langid gives any language a few per cent of a two-word text, so only odds below these refuse one.
_VERY_IMPLAUSIBLE, _IMPLAUSIBLE = 0.002, 0.1
# A shorter text is taken to be in whatever language the caller says.
_WORDS_TO_OVERRULE = 50
# Words run together when this share of the letters stand in runs longer than any everyday word.
_LONGEST_WORD, _RUN_TOGETHER = 24, 1 / 3
_NO_LANGUAGE = "zxx"


def preload() -> None:
    """Loads all that `read` can need, so that no request waits for it."""
    identifier()
    _names()
    # A word with a Cyrillic letter in it loads the tables of look-alikes.
    clean("W\u0430rm")


def read(text: str, language: str | None, vocabularies: Mapping[str, Keys]) -> Article:
    """The article of `text`, in `language` or else in the one detected. Raises InputError if it has none.

    `vocabularies` holds the commonest words of each language that can be read.
    """
    code = detect(text, vocabularies) if language is None else given_language(language, vocabularies)
    article = segmenter(code).segment(text, vocabularies[code])
    if not (article.flags & (WORD | NUMBER) == WORD).any():
        raise InputError("no_words", "This text has no words. Send the body of the article.")
    if language is not None:
        _confirm(article, vocabularies)
    return article


def given_language(tag: str, languages: Collection[str]) -> str:
    """The one of `languages` that a tag such as en-GB names. Raises InputError if it names none."""
    code = tag.lower().partition("-")[0]
    if code not in languages:
        raise InputError(
            "unsupported_language",
            f"The language was given as {_named(code)}. This bundle reads {_listed(languages)}. "
            f"Set 'language' to one of {', '.join(languages)}, or leave it out.",
        )
    return code


def detect(text: str, vocabularies: Mapping[str, Keys]) -> str:
    """The language of `text`, among those whose commonest words are given. Ties go to the first."""
    if language := _at_a_glance(text, vocabularies):
        return language
    sample = _clean_sample(text)
    words = _Words(sample)
    words.refuse_if_run_together()
    if language := words.settled_language(vocabularies):
        return language
    shares = {language: words.share(vocabulary) for language, vocabulary in vocabularies.items()}
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= _FAMILIAR and list(shares.values()).count(shares[best]) == 1:
        return best
    odds = _odds(sample)
    likeliest = next(iter(odds))
    if likeliest in shares and (words.count >= _ENOUGH_WORDS or shares[likeliest] == shares[best]):
        return likeliest
    floor = _IMPLAUSIBLE if words.count >= _ENOUGH_WORDS else _VERY_IMPLAUSIBLE
    could_be_names = words.count <= _NAME_WORDS and sample.isascii()
    if (
        could_be_names
        or shares[best] >= _FAMILIAR
        or max(odds.get(language, 0.0) for language in shares) >= floor
    ):
        return best
    raise InputError(
        "unsupported_language",
        f"{_looks_like(likeliest)} This bundle reads {_listed(shares)}. "
        f"To read more than {', '.join(shares)}, train a bundle of your own.",
    )


def identify(text: str) -> str:
    """The likeliest language of `text`, among all that py3langid knows."""
    return next(iter(_odds(_clean_sample(text))))


def _confirm(article: Article, vocabularies: Mapping[str, Keys]) -> None:
    """Refuses an article that is plainly not in the language that the caller gave."""
    language = article.language
    if _at_a_glance(article.text, {language: vocabularies[language]}):
        return
    sample = _clean_sample(article.text)
    words = _Words(sample)
    words.refuse_if_run_together()
    if article.word_count < _WORDS_TO_OVERRULE or words.share(vocabularies[language]) >= _FAMILIAR:
        return
    odds = _odds(sample)
    # A bundle may have a language that py3langid lacks.
    if odds.get(language, 1.0) < _VERY_IMPLAUSIBLE:
        raise InputError(
            "wrong_language",
            f"{_looks_like(next(iter(odds)))} Its language was given as {_named(language)}. "
            f"This bundle reads {_listed(vocabularies)}. Correct 'language', or leave it out.",
        )


class _Words:
    """A sample's words, split in the same way for every language."""

    def __init__(self, sample: str) -> None:
        self._words = _WORD.findall(sample)
        self.count = len(self._words)
        self._keys = keys_in_order(self._words)

    def share(self, vocabulary: Keys) -> float:
        """The share of the words that are in `vocabulary`."""
        unknown = np.flatnonzero(~among(self._keys, vocabulary)).tolist()
        # Names belong to no language, and a few rare ones would outvote the rest of a short text.
        doubts = sum(_NAME_WEIGHT if _is_name(self._words[index]) else 1 for index in unknown)
        known = self.count - len(unknown)
        return known / (known + doubts) if self.count else 1.0

    def settled_language(self, vocabularies: Mapping[str, Keys]) -> str | None:
        if self.count < _ENOUGH_WORDS or self._run_together():
            return None
        return next((code for code, known in vocabularies.items() if self.share(known) >= _FAMILIAR), None)

    def refuse_if_run_together(self) -> None:
        if self._run_together():
            raise InputError(
                "words_run_together",
                "The words of this text run together, with no spaces between them. "
                "If it came from a PDF, copy it from the original document instead.",
            )

    def _run_together(self) -> bool:
        # Chinese and Thai are written without spaces, so only the Latin alphabet counts.
        runs = [word for word in self._words if len(word) > _LONGEST_WORD and max(word) < "\u0250"]
        return len(runs) > 1 and sum(map(len, runs)) > _RUN_TOGETHER * sum(map(len, self._words))


def _is_name(word: str) -> bool:
    return word[0].isupper() and (len(word) == 1 or not word.isupper())


def _at_a_glance(text: str, vocabularies: Mapping[str, Keys]) -> str | None:
    """The language that the words as typed settle on, as most do. It is far quicker than cleaning them."""
    sample = _sample(show(text).text if "<" in text else text)
    words = _Words(sample)
    # Words that only invisible characters part will run together once they are cleaned.
    return words.settled_language(vocabularies) if 3 * sample.count(" ") > 2 * words.count else None


def _clean_sample(text: str) -> str:
    return clean(_sample(show(text).text))


def _sample(text: str) -> str:
    """Three stretches from across the text, so that a menu or a foreign quotation does not decide."""
    if len(text) <= 4 * _SAMPLE_CHARS:
        return text
    starts = (_WORD_START.search(text, len(text) * sixth // 6) for sixth in (1, 3, 5))
    stretches = [text[start.start() :][:_SAMPLE_CHARS].rsplit(" ", 1)[0] for start in starts if start]
    return " ".join(stretches) or text[:_SAMPLE_CHARS]


def _odds(sample: str) -> dict[str, float]:
    """Each language's probability, the likeliest first."""
    return dict(identifier().rank(sample.lower()))


def _looks_like(language: str) -> str:
    """The sentence that names a text's language. Raises InputError if it has none."""
    if language == _NO_LANGUAGE:
        raise InputError("no_language", "This text is in no language: its letters do not make words.")
    return f"This looks like {_named(language)}."


def _named(language: str) -> str:
    return f"{_names()[language]} ('{language}')" if language in _names() else f"{language!r:.20}"


def _listed(languages: Iterable[str]) -> str:
    *others, last = (_names().get(language, repr(language)) for language in languages)
    return f"{', '.join(others)} and {last}" if others else last


@cache
def _names() -> dict[str, str]:
    return dict(Locale("en").languages)
