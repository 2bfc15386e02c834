"""An n-gram sampler, and the word salad that it makes from real news."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from copydesk.text.hashing import ngram_keys
from copydesk.text.segmenting import segment
from copydesk.training.data.row import Row

ORDERS = (2, 3, 4)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*$")
_WORDS_AND_MARKS = re.compile(r"\w+(?:['’.,-]\w+)*|[^\w\s]")
# A sample that jumps to another place in its corpus less often than this is a quotation, and no salad.
_WORDS_PER_JUMP = 40
# For each order. A smaller corpus would give little but quotation.
_CORPUS_WORDS = {2: (800, 1_500_000), 3: (10_000, 1_500_000), 4: (60_000, 1_500_000)}
_LENGTHS = (50, 3000)
_SAMPLES_PER_CORPUS = 140


class Sampler:
    """Samples an unsmoothed n-gram model of `tokens`.

    With `restart`, each sentence starts afresh, as in the CMU data. Without it, context runs on over full stops.
    """

    def __init__(self, tokens: Sequence[str], order: int, *, restart: bool = False) -> None:
        self._tokens = tokens
        numbers: dict[str, int] = {}
        keys = np.array([numbers.setdefault(token, len(numbers) + 1) for token in tokens], np.uint64)
        ends = np.array([False, *(bool(_SENTENCE_END.search(token)) for token in numbers)])[keys]
        # The context before token i, with the corpus read as a ring so that every context has a successor.
        *_, contexts = ngram_keys(np.concatenate((keys[1 - order :], keys[:-1])), order - 1)
        opens = np.roll(ends, 1)
        if restart:
            contexts[opens] = 0
        self._places = np.argsort(contexts, kind="stable")
        _, group, sizes = np.unique(contexts, return_inverse=True, return_counts=True)
        self._firsts, self._sizes = (np.cumsum(sizes) - sizes)[group], sizes[group]
        self._openings = np.flatnonzero(opens) if opens.any() else np.arange(len(tokens))

    def sample(self, length: int, random: np.random.Generator) -> tuple[str, int]:
        """`length` tokens of salad, and how many times it jumped to another place in the corpus."""
        place, jumps, tokens = int(random.choice(self._openings)), 0, []
        for chance in random.random(length).tolist():
            tokens.append(self._tokens[place])
            following = (place + 1) % len(self._tokens)
            place = self._places.item(
                self._firsts.item(following) + int(chance * self._sizes.item(following))
            )
            jumps += place != following
        return " ".join(tokens), jumps


def salad_rows(rows: Sequence[Row], count: int, folds: int, random: np.random.Generator) -> Iterator[Row]:
    """About `count` samples from `rows`, which are all reserved or all not.

    Spam farms differ, so the samplers vary in order, tokens, and the size and breadth of their corpus.
    """
    for number in range(-(-count // _SAMPLES_PER_CORPUS) if rows else 0):
        order, fold = ORDERS[number % len(ORDERS)], number // len(ORDERS) % folds
        text = _corpus(rows, log_uniform(_CORPUS_WORDS[order], 1, random)[0], random)
        tokens = text.split() if random.random() < 0.7 else _WORDS_AND_MARKS.findall(text)
        sampler = Sampler(tokens, order, restart=random.random() < 0.4)
        for length in log_uniform(_LENGTHS, _SAMPLES_PER_CORPUS, random):
            salad, jumps = sampler.sample(length, random)
            article = segment(salad, rows[0].article.language)
            if article.word_count and jumps * _WORDS_PER_JUMP >= length:
                name = f"order-{order} salad"
                yield Row(
                    article,
                    "ngram",
                    name,
                    f"{name} {number}",
                    fold,
                    head="n-gram samples",
                    reserved=rows[0].reserved,
                )


def _corpus(rows: Sequence[Row], size: int, random: np.random.Generator) -> str:
    if random.random() < 0.35:
        source = rows[int(random.integers(len(rows)))].source
        rows = [row for row in rows if row.source == source]
    order = random.permutation(len(rows))
    words = np.cumsum([rows[index].article.word_count for index in order])
    needed = words.searchsorted(size) + 1
    return " ".join(rows[index].article.text for index in order[:needed])


def log_uniform(bounds: tuple[int, int], count: int, random: np.random.Generator) -> list[int]:
    return np.exp(random.uniform(np.log(bounds[0]), np.log(bounds[1]), count)).astype(int).tolist()
