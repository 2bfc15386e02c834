"""What `copydesk learn` teaches: linear heads on runs of words that tell of a writer and not of a subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample
from copydesk.features.tables.counting import commonest, term_matrix
from copydesk.features.tables.masking import common_words
from copydesk.text.article import NUMBER, STOP, WORD, Article
from copydesk.text.hashing import Keys, among, distinct, find, key_of, ngram_keys

BLOCK = 300
_MASK = np.uint64(key_of("<word>"))
_LONGEST = 3


@dataclass(kw_only=True, eq=False)
class Accent(Family):
    """It knows the commonest `runs` of one to three tokens, and has a feature for each lesson that it was given.

    A story comes back to the words of its subject. So of the commonest `vocabulary` it reads only the share
    `neutral` that articles repeat least, along with function words and marks.
    """

    group: ClassVar[str] = "wording"

    vocabulary: int = 5000
    neutral: float = 0.4
    runs: int = 8192

    @property
    def names(self) -> Sequence[str]:
        return [f"wording like {name}" for name in self.state["lessons"]]

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        """Choose the words and runs, from both classes so that a model's pet phrases are among them."""
        articles = [sample.article.part(0, BLOCK) for sample in samples]
        words = common_words(articles, self.vocabulary)
        counts = term_matrix([article.content for article in articles], words)
        uses, holders = counts.sum(axis=0), counts.sign().sum(axis=0)
        # How many more articles would hold a word if its uses fell by chance.
        clumping = len(articles) * -np.expm1(-uses / len(articles)) / np.maximum(holders, 1)
        self.state = {"words": np.sort(words[np.argsort(clumping)[: int(self.neutral * len(words))]])}
        runs, frequency = commonest([self._keys(article) for article in articles], self.runs, at_least=2)
        self.state |= {
            "runs": runs,
            "rarity": (1 + np.log(len(articles) / frequency)).astype(np.float32),
            "lessons": np.array([], str),
            "weights": np.empty((len(runs), 0), np.float32),
        }
        return self

    def transform(self, article: Article) -> Floats:
        rarity, scores = self.state["rarity"], []
        for block in article.blocks(BLOCK):
            found = self.places(block)
            scores.append(
                rarity[found] @ self.state["weights"][found] / max(np.linalg.norm(rarity[found]), 1)
            )
        return np.mean(scores, axis=0)

    def places(self, block: Article) -> NDArray[np.intp]:
        """Which of its runs a block of text holds."""
        places, known = find(self._keys(block), self.state["runs"])
        return places[known]

    def _keys(self, article: Article) -> Keys:
        is_content = article.flags & (WORD | STOP | NUMBER) == WORD
        masked = is_content & ~among(article.keys, self.state["words"])
        return distinct(np.concatenate(list(ngram_keys(np.where(masked, _MASK, article.keys), _LONGEST))))
