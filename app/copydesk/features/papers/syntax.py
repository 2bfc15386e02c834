"""The seven parser features (Davis et al., section 3.3.2).

The paper has them from Charniak's immediate-head parser. Here a head-lexicalised model scores the tree that
spaCy finds: each head brings forth its dependents, nearest first, until it stops on that side.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.features.papers.backoff import BOUNDARY, Events, joined, ngram_events
from copydesk.features.papers.spacy_trees import ParsedFamily, Trees, parse
from copydesk.features.papers.subset import subset
from copydesk.text.article import Article, Positions


@dataclass(kw_only=True, eq=False)
class Parse(ParsedFamily):
    """Both models learn from up to `words` of the background. `trigram_share` is the mixture's weight."""

    # About the size of the Penn Treebank, on which the paper's parser was trained.
    words: int = 1_000_000
    trigram_share: float = 0.5

    @property
    def names(self) -> Sequence[str]:
        return (
            "likeliest sentence, by grammar",
            "likeliest sentence, by trigrams",
            "likeliest sentence, by grammar and trigrams",
            "least likely sentence, by grammar",
            "least likely sentence, by trigrams",
            "likeliest sentence for each word, by grammar",
            "likeliest sentence for each word, by trigrams",
        )

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        self.state = {}
        for name, (events, _) in _events(parse(subset(background, self.words))).items():
            self.state |= events.count(name)
        return self

    def measure(self, trees: Trees) -> Floats:
        models = self.log_probabilities(trees)
        pair = models[:2]
        return np.concatenate((models.max(axis=1), pair.min(axis=1), (pair / trees.lengths).max(axis=1)))

    def log_probabilities(self, trees: Trees) -> Floats:
        """A row each for the grammar, the trigram model and their mixture. A column is a sentence."""
        branches, words, trigram = (
            np.bincount(sentences, events.log_probabilities(self.state, name))
            for name, (events, sentences) in _events(trees).items()
        )
        grammar = branches + words
        mixture = np.logaddexp(grammar + np.log1p(-self.trigram_share), trigram + np.log(self.trigram_share))
        return np.array([grammar, trigram, mixture])


def _events(trees: Trees) -> dict[str, tuple[Events, Positions]]:
    """Each model's events, and the sentence in which each one happens."""
    count, sentence = len(trees.words), trees.sentence_of_word
    places = np.arange(count)
    # One more node, after the last word, stands above every root.
    words, tags = np.append(trees.words, BOUNDARY), np.append(trees.tags, BOUNDARY)
    heads = np.append(np.where(trees.heads == places, count, trees.heads), count)
    parents = heads[:count]
    roles = joined(trees.labels, trees.tags)

    # Each word is a branch of its head, and has two stops of its own, which lie beyond all its branches.
    owners = np.concatenate((parents, places, places))
    rightward = np.concatenate((places > parents, np.repeat([False, True], count)))
    distances = np.concatenate((abs(places - parents), np.full(2 * count, count + 1)))
    order = np.lexsort((distances, rightward, owners))
    owners, rightward = owners[order], rightward[order].astype(np.uint64)
    stops = np.full(2 * count, BOUNDARY)
    # A side's first branch comes after the stop of the side before it. A root has no siblings.
    siblings = np.where(owners == count, BOUNDARY, np.roll(np.append(trees.labels, stops)[order], 1))
    siblings[0] = BOUNDARY

    branches = Events(
        np.append(roles, stops)[order], joined(tags[owners], rightward), siblings, words[owners]
    )
    return {
        "branches": (branches, np.tile(sentence, 3)[order]),
        "words": (
            Events(trees.words, trees.tags, trees.labels, words[parents], words[heads[parents]]),
            sentence,
        ),
        "trigram": (
            ngram_events(trees.words, trees.lengths, 3),
            np.repeat(np.arange(len(trees.lengths)), trees.lengths + 1),
        ),
    }
