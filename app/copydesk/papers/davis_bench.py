"""The CMU data, balanced and measured with every family, on which the experiments of Davis et al. run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from copydesk.errors import InputError
from copydesk.features import FAMILIES
from copydesk.features.component import Floats
from copydesk.files.example import Example
from copydesk.papers import davis_experiments
from copydesk.text.article import Article
from copydesk.text.segmenting import segment
from copydesk.training.data.corpus import build_corpus
from copydesk.training.data.sampling import Pieces
from copydesk.training.families import Fitted, fit_family, measure
from copydesk.training.fitting import require_both_classes
from copydesk.training.progress import announce
from copydesk.training.recipe import Recipe
from copydesk.training.selection import Labels
from copydesk.training.stages import Stages


@dataclass(frozen=True)
class Measured:
    """Articles as arrays: their labels, their lengths, and each family's features."""

    fake: NDArray[np.bool_]
    words: Floats
    sentences: NDArray[np.intp]
    families: Mapping[str, Floats]

    def features(self, names: Sequence[str]) -> Floats:
        return np.hstack([self.families[name] for name in names])


class Bench:
    """`training` holds the balanced pieces, on which everything is fitted and chosen."""

    def __init__(self, recipe: Recipe, examples: Iterable[Example], work: Path | None) -> None:
        announce("Reading the training set and the background")
        rows = build_corpus(examples, recipe).rows["en"]
        self.background = [row.article for row in rows if row.background]
        if not self.background:
            raise InputError("no_background", "The background has no real article in English. Name another.")
        language = recipe.plan("en")
        self.plan = language.kinds["ngram"]
        self.pieces = Pieces(rows, "ngram", self.plan.samples, recipe)
        require_both_classes(self.pieces.count(fake=False), self.pieces.count(fake=True), "ngram", "en")

        mean = language.spec("triggers") | {"by_distance": False}
        self.stages, self.families = Stages(work), dict[str, Fitted]()
        for name in dict.fromkeys((*self.plan.families, *davis_experiments.FAMILIES)):
            if name != "triggers-mean":
                spec, lessons = language.spec(name), self.pieces.for_families
                self.families[name] = fit_family(name, spec, self.background, lessons, self.stages)
        # The two forms of the trigger network read the same counts.
        triggers = self.families["triggers"]
        self.families["triggers-mean"] = replace(
            triggers, family=FAMILIES.create(mean).with_state(triggers.family.state)
        )

        pieces = self.pieces.for_svms
        self.labels = Labels.of(pieces)
        families = {}
        for name in davis_experiments.FAMILIES:
            announce(f"Measuring {name} on {len(pieces):,} pieces")
            families[name] = measure(self.families[name], pieces, self.stages)
        sentences = np.array([len(piece.article.sentences) for piece in pieces])
        self.openings = np.array([piece.article.chunks[0] == 0 for piece in pieces])
        self.training = Measured(self.labels.fake, self.labels.words, sentences, families)

    def measure(self, examples: Sequence[Example]) -> Measured:
        """Transcripts that are not among the training pieces."""
        articles = [_article(example) for example in examples]
        return Measured(
            np.array([example.is_fake for example in examples]),
            np.array([article.word_count for article in articles]),
            # Lines, since a sentence of nothing but <UNK> is none to the segmenter.
            np.array([len(example.text.splitlines()) for example in examples]),
            {
                name: np.array(list(self.families[name].family.transform_many(articles)))
                for name in self.training.families
            },
        )


def _article(example: Example) -> Article:
    article = segment(example.text, "en")
    if not article.word_count:
        raise InputError("no_words", f"The article {example.id} has no words. Remove it and its label.")
    return article
