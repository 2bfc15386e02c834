"""A mixture of unigrams, fitted by expectation-maximisation (Davis et al., section 3.2.4)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np
from scipy.special import log_softmax, logsumexp

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample
from copydesk.features.tables.counting import commonest, term_matrix
from copydesk.text.article import Article
from copydesk.text.hashing import find

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Mixture(NamedTuple):
    """Logarithms of P(topic), P(word | topic) and P(topic | document), and of the documents' likelihood.

    With smoothing, the likelihood includes the Dirichlet prior that the smoothing stands for.
    """

    topics: Floats
    words: Floats
    posteriors: Floats
    likelihood: float


@dataclass(kw_only=True, eq=False)
class EmTopics(Family):
    """How far an article's topics lie from those of the real, and of the fake, training articles."""

    supervised: ClassVar[bool] = True

    topics: int = 30
    vocabulary: int = 10_000
    iterations: int = 30
    # Without it, one word that a topic never had rules that topic out.
    smoothing: float = 0.1

    @property
    def names(self) -> Sequence[str]:
        return ("divergence from the topics of real articles", "divergence from the topics of fakes")

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        documents = [sample.article.content for sample in samples]
        vocabulary, _ = commonest(documents, self.vocabulary)
        steps = expectation_maximisation(term_matrix(documents, vocabulary), self.topics, self.smoothing)
        mixture = next(islice(steps, self.iterations - 1, None))
        fake, shares = np.array([sample.fake for sample in samples]), np.exp(mixture.posteriors)
        # One more article in every topic keeps each divergence finite.
        totals = np.array([shares[side].sum(axis=0) + 1 for side in (~fake, fake)])
        self.state = {
            "vocabulary": vocabulary,
            "topics": mixture.topics,
            "words": mixture.words,
            "classes": np.log(totals / totals.sum(axis=1, keepdims=True)),
        }
        return self

    def transform(self, article: Article) -> Floats:
        places, known = find(article.content, self.state["vocabulary"])
        posterior = log_softmax(self.state["topics"] + self.state["words"][places[known]].sum(axis=0))
        return (posterior - self.state["classes"]) @ np.exp(posterior)


def expectation_maximisation(counts: "csr_array", topics: int, smoothing: float) -> Iterator[Mixture]:
    """The mixture after each step, without end. `counts` has a row for a document and a column for a word."""
    counts = counts.astype(np.float64)
    shares = np.random.default_rng(0).dirichlet(np.ones(topics), counts.shape[0])
    while True:
        log_topics = _log_shares(shares.sum(axis=0) + smoothing)  # equation 8
        log_words = _log_shares(counts.T @ shares + smoothing)  # equation 9
        joint = log_topics + counts @ log_words  # equation 7
        evidence = logsumexp(joint, axis=1, keepdims=True)
        posteriors = joint - evidence  # equation 10
        prior = smoothing * (log_topics.sum() + log_words.sum())
        yield Mixture(log_topics, log_words, posteriors, float(evidence.sum() + prior))
        shares = np.exp(posteriors)


def _log_shares(counts: Floats) -> Floats:
    counts = np.maximum(counts, np.finfo(np.float64).tiny)
    return np.log(counts) - np.log(counts.sum(axis=0))
