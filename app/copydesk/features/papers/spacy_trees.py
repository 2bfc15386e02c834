"""Tags and dependency trees from spaCy's English parser, each sentence parsed once for all the families.

The parser is given lower-case words without punctuation, whatever the text had. So a transcript and the news
that a model learned from are read alike.
"""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress, pairwise

import numpy as np
import spacy
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc

from copydesk.cpus import available_cpus
from copydesk.errors import CopydeskError, InputError
from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.text.article import Article, Positions
from copydesk.text.hashing import Keys

MODEL = "en_core_web_sm"
# Text with neither sentence marks nor line breaks is parsed in stretches of this many words.
LONGEST_SENTENCE = 100
# About 120 MB. Past it the cache starts again.
_CACHED_SENTENCES = 200_000
# About as long to parse as a process takes to start.
_SENTENCES_PER_TASK = 3000

_lock = threading.Lock()
# From a sentence's hash to the packed tag, label and head of each of its words.
_parsed: dict[int, bytes] = {}


@dataclass(frozen=True)
class Trees:
    """Sentences of these `lengths`, end to end. Tags and labels are spaCy's ids. A root is its own head."""

    words: Keys
    tags: Keys
    labels: Keys
    heads: Positions
    lengths: Positions

    @property
    def sentence_of_word(self) -> Positions:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)


class ParsedFamily(Family):
    """A family that measures an article's trees."""

    def measure(self, trees: Trees) -> Floats:
        raise NotImplementedError

    def transform(self, article: Article) -> Floats:
        return self.measure(_trees(article.words, _look_up(_sentences(article), cores=1)))

    def transform_many(self, articles: Sequence[Article]) -> Iterable[Floats]:
        groups = [_sentences(article) for article in articles]
        packed = iter(_look_up(list(chain.from_iterable(groups)), available_cpus()))
        for article, group in zip(articles, groups, strict=True):
            yield self.measure(_trees(article.words, [next(packed) for _ in group]))


def parse(articles: Sequence[Article]) -> Trees:
    """The trees of all the articles' sentences."""
    sentences = [sentence for article in articles for sentence in _sentences(article)]
    words = np.concatenate([article.words for article in articles])
    return _trees(words, _look_up(sentences, available_cpus()))


@cache
def load_parser() -> Language:
    try:
        return spacy.load(MODEL, exclude=["attribute_ruler", "lemmatizer", "ner", "senter"])
    except OSError as error:
        raise CopydeskError(
            "missing_model",
            f"The pos and parse features need spaCy's {MODEL}. Run: python -m spacy download {MODEL}",
        ) from error


def _sentences(article: Article) -> list[str]:
    if article.language != "en":
        raise InputError(
            "unsupported_language",
            f"The pos and parse features read English, and not '{article.language}'. Leave them out.",
        )
    words = list(compress(article.forms(), article.is_word.tolist()))
    return [
        "\n".join(words[first : min(first + LONGEST_SENTENCE, end)])
        for start, end in pairwise([0, *np.cumsum(article.sentence_lengths).tolist()])
        for first in range(start, end, LONGEST_SENTENCE)
    ]


def _trees(words: Keys, packed: Sequence[bytes]) -> Trees:
    tags, labels, offsets = np.frombuffer(b"".join(packed), np.uint64).reshape(-1, 3).T
    lengths = np.array([len(sentence) // (3 * tags.itemsize) for sentence in packed])
    return Trees(words, tags, labels, np.arange(len(words)) + offsets.astype(np.intp), lengths)


def _look_up(sentences: Sequence[str], cores: int) -> list[bytes]:
    keys = [get_string_id(sentence) for sentence in sentences]
    with _lock:
        if len(_parsed) > _CACHED_SENTENCES:
            _parsed.clear()
        new = {key: sentence for key, sentence in zip(keys, sentences, strict=True) if key not in _parsed}
        _parsed.update(zip(new, _parse_on(cores, list(new.values())), strict=True))
        return [_parsed[key] for key in keys]


def _parse_on(cores: int, sentences: Sequence[str]) -> Iterable[bytes]:
    if cores == 1 or len(sentences) < 2 * _SENTENCES_PER_TASK:
        return _parse(sentences)
    from loky import ProcessPoolExecutor

    starts = range(0, len(sentences), _SENTENCES_PER_TASK)
    with ProcessPoolExecutor(cores) as workers:
        return list(
            chain.from_iterable(workers.map(_parse, (sentences[s : s + _SENTENCES_PER_TASK] for s in starts)))
        )


def _parse(sentences: Sequence[str]) -> list[bytes]:
    parser = load_parser()
    # The zone forgets new words, which spaCy would otherwise keep for ever. It is not thread-safe.
    with parser.memory_zone():
        documents = (
            Doc(parser.vocab, words=words, sent_starts=[place == 0 for place in range(len(words))])
            for words in (sentence.split("\n") for sentence in sentences)
        )
        return [
            tree.to_array(["TAG", "DEP", "HEAD"]).tobytes() for tree in parser.pipe(documents, batch_size=64)
        ]
