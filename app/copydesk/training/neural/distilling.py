"""Distils a multilingual encoder to one vector a word, and fits the `multilingual` family's heads on them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoTokenizer

from copydesk.features.component import Floats
from copydesk.features.family import Learner, Sample
from copydesk.features.multilingual import Multilingual
from copydesk.features.tables.counting import commonest, term_matrix
from copydesk.features.tables.masking import common_words, masked_tokens
from copydesk.features.tables.spelling import spellings
from copydesk.text.article import NUMBER, STOP, WORD, Article
from copydesk.text.hashing import Keys, among

_BATCH = 512


def learner(family: Multilingual, samples: Sequence[Sample], checkpoint: Path | None) -> Learner:
    languages = np.array([sample.article.language for sample in samples])
    fake, weights = np.array([s.fake for s in samples]), np.array([s.weight for s in samples])
    students, blocks = {}, []
    for language in dict.fromkeys(languages):
        members = np.flatnonzero(languages == language).tolist()
        words, vectors, means = _distil(
            family, [samples[index].article for index in members], weights[members]
        )
        students[language] = words, vectors
        blocks.append((members, means))
        weights[members] *= len(samples) / weights[members].sum()
    features = np.empty((len(samples), vectors.shape[1]), np.float32)
    for members, means in blocks:
        features[members] = means
    words, vectors = students[languages[0]]

    def head(rows: np.ndarray) -> Floats:
        if len(set(fake[rows])) < 2:
            return np.zeros(len(words))
        model = LogisticRegression(C=family.cost, max_iter=300).fit(features[rows], fake[rows], weights[rows])
        return vectors @ model.coef_[0]

    foreign = head(languages != languages[0])
    return lambda used: {"words": words, "scores": np.column_stack((head(used), foreign)).astype(np.float32)}


def _distil(
    family: Multilingual, articles: Sequence[Article], weights: Floats
) -> tuple[Keys, Floats, Floats]:
    """A language's words, their vectors and each article's mean vector, on a scale that all languages share."""
    function_words = [a.keys[a.flags & (WORD | STOP | NUMBER) == WORD | STOP] for a in articles]
    words = np.union1d(
        common_words(articles, family.vocabulary), commonest(function_words, family.vocabulary)[0]
    )
    vectors = word_vectors(family.model, spellings(words, articles).tolist())
    counts = term_matrix(
        [a.keys[~masked_tokens(a, among(a.keys, words), cased=family.cased)] for a in articles], words
    )
    means = counts @ vectors / np.maximum(counts.sum(axis=1), 1)[:, None]
    centre = np.average(means, axis=0, weights=weights)
    spread = (means - centre).std()
    return words, (vectors - centre) / spread, (means - centre) / spread


def word_vectors(model: str, words: Sequence[str]) -> Floats:
    """A vector of unit length for each word."""
    encoded = AutoTokenizer.from_pretrained(model)(list(words))["input_ids"]
    network = AutoModel.from_pretrained(model).eval()
    lengths = np.array([len(pieces) for pieces in encoded])
    vectors = np.empty((len(words), network.config.hidden_size), np.float32)
    with torch.inference_mode():
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for batch in np.split(alike, range(_BATCH, len(alike), _BATCH)):
                states = network(torch.tensor([encoded[index] for index in batch])).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize(states.mean(1)).numpy()
    return vectors
