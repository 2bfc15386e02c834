"""Smoothed conditional probabilities over hashed contexts, which the papers' language models are made of."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from copydesk.features.component import Floats
from copydesk.text.article import Positions
from copydesk.text.hashing import MIXER, Keys, find, key_of

# What absolute discounting takes from each count, to share among the outcomes of the shorter context.
DISCOUNT = 0.75
BOUNDARY = np.uint64(key_of("<sentence>"))


class Events:
    """Each outcome follows its own item of every condition. Smoothing drops the last condition first."""

    def __init__(self, outcomes: Keys, *conditions: Keys) -> None:
        self.outcomes = outcomes
        self.contexts = [np.full(len(outcomes), MIXER)]
        for condition in conditions:
            self.contexts.append(joined(self.contexts[-1], condition))

    def count(self, name: str) -> dict[str, Any]:
        """The model of these events, as arrays whose names start with `name`."""
        state: dict[str, Any] = {}
        for level, contexts in enumerate(self.contexts):
            pairs, firsts, counts = np.unique(
                joined(contexts, self.outcomes), return_index=True, return_counts=True
            )
            known, owner = np.unique(contexts[firsts], return_inverse=True)
            totals = np.bincount(owner, counts)
            state |= {
                f"{name}-{level}-pairs": pairs,
                f"{name}-{level}-shares": ((counts - DISCOUNT) / totals[owner]).astype(np.float32),
                f"{name}-{level}-contexts": known,
                f"{name}-{level}-spare": (DISCOUNT * np.bincount(owner) / totals).astype(np.float32),
            }
        return state

    def log_probabilities(self, state: Mapping[str, Any], name: str) -> Floats:
        """The natural logarithm of each outcome's probability, under the model that `count` made."""
        # Every outcome that was never seen counts as the same extra one.
        probability = np.full(len(self.outcomes), 1 / (len(state[f"{name}-0-pairs"]) + 1))
        for level, contexts in enumerate(self.contexts):
            places, known = find(contexts, state[f"{name}-{level}-contexts"])
            probability *= np.where(known, state[f"{name}-{level}-spare"][places], 1)
            places, known = find(joined(contexts, self.outcomes), state[f"{name}-{level}-pairs"])
            probability += state[f"{name}-{level}-shares"][places] * known
        return np.log(probability)


def joined(first: Keys, second: Keys) -> Keys:
    """One key for each ordered pair."""
    return (first ^ first >> 29) * MIXER + second


def ngram_events(words: Keys, lengths: Sequence[int] | Positions, order: int) -> Events:
    """Each word, and the end of each sentence of those `lengths`, after the words that lead up to it."""
    outcomes = np.insert(words, np.cumsum(lengths), BOUNDARY)
    conditions = [np.roll(outcomes, 1)]
    for _ in range(order - 2):
        conditions.append(np.where(conditions[-1] == BOUNDARY, BOUNDARY, np.roll(conditions[-1], 1)))
    return Events(outcomes, *conditions)
