"""Divides an article, between sentences, into the stretches whose tokens lean to fake and the rest."""

from itertools import groupby

import numpy as np

from copydesk.features.component import Floats
from copydesk.text.article import Article

# A first token, and the token after the last.
Stretch = tuple[int, int]

# What a change of writer costs, in log odds summed over tokens. Less would follow every odd sentence.
_SWITCH = 150.0
_FEWEST_WORDS = 40
# A stretch that ends within so many tokens of a paragraph break is taken to end there.
_PARAGRAPH_PULL = 30


def suspect_stretches(article: Article, scores: Floats) -> list[Stretch]:
    """The likeliest division under one head of `scores`: the head with the strongest run of sentences."""
    # The common head blurs where one writer ends, so it serves only where there is no other.
    sentences = np.add.reduceat(scores[:, int(scores.shape[1] > 1) :], article.sentences)
    totals = np.cumsum(sentences, axis=0)
    gains = (totals - np.minimum(np.minimum.accumulate(totals), 0)).max(axis=0)
    if gains.max() <= 0:
        return []
    strongest, sizes = sentences[:, gains.argmax()], np.diff(article.sentences, append=len(article.keys))
    path = np.array(_likeliest_path(strongest.tolist()))
    if path.any() and not path.all():
        # Beside a glaring stretch, text that leans only a little to fake is more like the rest than like it.
        middle = sum(strongest[side].sum() / sizes[side].sum() for side in (path, ~path)) / 2
        path = np.array(_likeliest_path((strongest - max(middle, 0) * sizes).tolist()))
    bounds, stretches, first = [*article.sentences.tolist(), len(article.keys)], [], 0
    for is_suspect, run in groupby(path.tolist()):
        last = first + len(list(run))
        if is_suspect and article.sentence_lengths[first:last].sum() >= _FEWEST_WORDS:
            stretches.append((bounds[first], bounds[last]))
        first = last
    return stretches


def _likeliest_path(sentences: list[float]) -> list[bool]:
    """Viterbi's algorithm for two states, in which `lead` is how far ahead the suspect one is."""
    leads, lead = [], 0.0
    for score in sentences:
        lead = min(max(lead, -_SWITCH), _SWITCH) + score
        leads.append(lead)
    path = [lead > 0]
    for lead in reversed(leads[:-1]):
        path.append(lead > 0 if abs(lead) > _SWITCH else path[-1])
    return path[::-1]


def between(stretches: list[Stretch], tokens: int) -> list[Stretch]:
    """What the stretches leave of an article of so many tokens."""
    edges = [0, *(edge for stretch in stretches for edge in stretch), tokens]
    return [(first, last) for first, last in zip(edges[::2], edges[1::2], strict=True) if first < last]


def at_paragraphs(article: Article, stretch: Stretch) -> Stretch:
    """The stretch, with each end moved to a paragraph break if one is near."""
    first, last = (_nearest_break(article, edge) for edge in stretch)
    return (first, last) if first < last else stretch


def _nearest_break(article: Article, edge: int) -> int:
    if edge in (0, len(article.keys)):
        return edge
    near = article.sentences[
        slice(*article.sentences.searchsorted((max(edge - _PARAGRAPH_PULL, 1), edge + _PARAGRAPH_PULL)))
    ]
    breaks = (
        token
        for token in near.tolist()
        if "\n" in article.text[article.span(token - 1, token)[1] : article.span(token, token + 1)[0]]
    )
    return min(breaks, key=lambda token: abs(token - edge), default=edge)
