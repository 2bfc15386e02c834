"""Word salad that takes no model to make: real words out of order, stuffed keywords and keyboard noise."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from copydesk.text.article import Article
from copydesk.text.segmenting import segment
from copydesk.training.data.row import Row

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_LONGEST = 700


def _words(article: Article, first: int = 0, last: int | None = None) -> list[str]:
    return article.text[slice(*article.span(first, last))].split()


def _sentences(article: Article) -> list[list[str]]:
    bounds = [*article.sentences.tolist(), len(article.keys)]
    return [_words(article, first, last) for first, last in pairwise(bounds)]


def _shuffled(article: Article, random: Generator) -> list[str]:
    return random.permutation(_words(article)).tolist()


def _sampled(article: Article, random: Generator) -> list[str]:
    words = _words(article)
    return random.choice(words, len(words)).tolist()


def _shuffled_sentences(article: Article, random: Generator) -> list[str]:
    kept = int(random.integers(2))  # half the time, each sentence keeps its last word and so its full stop
    return [
        word
        for words in _sentences(article)
        for word in (*random.permutation(words[: len(words) - kept]).tolist(), *words[len(words) - kept :])
    ]


def _reversed(article: Article, random: Generator) -> list[str]:
    runs = [_words(article)] if random.random() < 0.6 else _sentences(article)
    return [word for words in runs for word in reversed(words)]


def _stuffed(article: Article, random: Generator) -> list[str]:
    words = [word.strip(".,") for word in _words(article)]
    telling = [word for word in words if len(word) > 3] or words
    keywords = random.choice(telling, random.integers(4, 40))
    filler, comma = random.uniform(0, 0.3), random.choice([0, 0.3])
    return [
        str(random.choice(words if random.random() < filler else keywords))
        + "," * int(random.random() < comma)
        for _ in words
    ]


def _mashed(article: Article, random: Generator) -> list[str]:
    noise = random.uniform(0.6, 1.2)
    return [
        "".join(random.choice(list(random.choice(_KEYBOARD)), random.integers(2, 9)))
        if random.random() < noise
        else word
        for word in _words(article)
    ]


SCRAMBLERS: dict[str, Callable[[Article, Generator], list[str]]] = {
    "shuffled words": _shuffled,
    "unigram samples": _sampled,
    "shuffled sentences": _shuffled_sentences,
    "reversed text": _reversed,
    "keyword stuffing": _stuffed,
    "keyboard noise": _mashed,
}


def scrambled_rows(rows: Sequence[Row], count: int, random: np.random.Generator) -> Iterator[Row]:
    """`count` of `rows`, each scrambled in one of the ways in turn and left in its story's fold."""
    names = list(SCRAMBLERS)
    for number in range(count if rows else 0):
        row, name = rows[int(random.integers(len(rows)))], names[number % len(names)]
        article = segment(
            " ".join(SCRAMBLERS[name](row.article.part(0, _LONGEST), random)), row.article.language
        )
        if article.word_count:
            yield Row(
                article, "ngram", name, row.group, row.fold, head="scrambled words", reserved=row.reserved
            )
