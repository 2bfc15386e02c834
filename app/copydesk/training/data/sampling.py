"""Draws one kind's training pieces from the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from copydesk.features.family import Sample
from copydesk.text.article import Article
from copydesk.training.data.balancing import balance_articles
from copydesk.training.data.roundups import roundup_rows
from copydesk.training.data.row import Row
from copydesk.training.data.salad import log_uniform, salad_rows
from copydesk.training.data.scrambling import scrambled_rows
from copydesk.training.data.variation import as_transcript, cut_off, misspelt
from copydesk.training.data.weighting import even_classes, sample_shares, stratum_of, stratum_shares, weigh
from copydesk.training.recipe import Kind, Recipe, Sampling

_MOST_PIECES = 5
# Balancing again from later sentences gives the same text in other pieces.
_TEACHING_STARTS = (0, 1, 3)


class Pieces:
    """Pieces of the rows that teach one kind in one language, drawn and weighted by the recipe."""

    def __init__(self, rows: Sequence[Row], kind: Kind, plan: Sampling, recipe: Recipe) -> None:
        self._plan, self._recipe = plan, recipe
        rows = [
            row
            for row in rows
            if row.label in ("real", kind, *plan.also_real) and recipe.source(row.source).use.get(kind)
        ]
        weights = {row.source: recipe.source(row.source).use[kind] for row in rows}
        self._kind = kind
        self._prose = [row for row in rows if row.label == "real" and row.article.punctuated]
        made = self._made(reserved=True)
        rows += made
        weights |= {row.source: 1 for row in made}
        self._wholes = [self._whole(row) for row in rows]
        self._in_background = [row.background for row in rows]
        self._shares = stratum_shares(map(stratum_of, self._wholes), weights, plan)

    def count(self, *, fake: bool) -> int:
        return sum(sample.fake == fake for sample in self._wholes)

    @cached_property
    def for_families(self) -> list[Sample]:
        """Pieces for the families that learn from labels."""
        wholes = self._wholes + [self._whole(row) for row in self._made(reserved=False)]
        random = np.random.default_rng([self._recipe.seed, 2])
        return self._draw(wholes, self._plan.teach, random, _TEACHING_STARTS)

    @cached_property
    def for_svms(self) -> list[Sample]:
        """Pieces for the SVMs and their calibration. None is from the text behind the tables."""
        apart = [whole for whole, behind in zip(self._wholes, self._in_background, strict=True) if not behind]
        return self._emphasised(
            self._draw(apart, self._plan.stack, np.random.default_rng([self._recipe.seed, 3]))
        )

    def is_from_new_source(self, sample: Sample) -> bool:
        """Whether the families that are fitted once saw nothing of its file, or of its outlet."""
        return sample.reserved and self._recipe.source(sample.source).is_reserved_whole

    def reserved(self) -> list[Sample]:
        """Those of `for_svms` that are reserved, weighted as a whole."""
        return self._emphasised(self._weigh([sample for sample in self.for_svms if sample.reserved]))

    def _weigh(self, samples: Sequence[Sample]) -> list[Sample]:
        return weigh(samples, self._shares) if self._plan.weighted and samples else even_classes(samples)

    def _emphasised(self, samples: list[Sample]) -> list[Sample]:
        """Reweighted by domain and by source, towards the text that the evidence most needs to be right for."""
        factor = self._plan.emphasis.get
        weights = np.array([s.weight * factor(s.domain, 1) * factor(s.source, 1) for s in samples])
        fake = np.array([sample.fake for sample in samples], np.intp)
        if self._plan.emphasis:
            weights *= weights.sum() / 2 / np.bincount(fake, weights)[fake]
        return [
            replace(sample, weight=weight) for sample, weight in zip(samples, weights.tolist(), strict=True)
        ]

    def _made(self, *, reserved: bool) -> list[Row]:
        """The rows that are made from real prose, on one side of the reserve."""
        plan, random = self._plan, np.random.default_rng([self._recipe.seed, reserved])
        prose = [row for row in self._prose if row.reserved == reserved]
        news = [row for row in prose if row.domain == "news"] or prose
        return [
            *salad_rows(prose, plan.salad, self._recipe.folds, random),
            *scrambled_rows(prose, plan.scrambled, random),
            *roundup_rows(news, plan.roundups, random),
        ]

    def _whole(self, row: Row) -> Sample:
        # A domain that the plan does not list joins the last one that it does.
        domain = row.domain if row.domain in self._plan.domains else next(reversed(self._plan.domains), "")
        fake = row.label == self._kind
        head = row.head if fake else ""
        # The families in `left_out` take turns over the folds.
        folds = {name: turn % self._recipe.folds for turn, name in enumerate(self._recipe.left_out)}
        return Sample(
            row.article,
            self._kind,
            fake,
            row.fold,
            source=row.source,
            head=head,
            reserved=row.reserved,
            domain=domain,
            hidden_from=tuple(folds[name] for name in row.families),
            unseen=row.families[0] if {folds[name] for name in row.families} == {row.fold} else "",
        )

    def _draw(
        self, wholes: Sequence[Sample], count: int, random: np.random.Generator, starts: Sequence[int] = (0,)
    ) -> list[Sample]:
        wholes = [whole for whole in wholes if stratum_of(whole) in self._shares]
        is_balanced = [self._recipe.source(whole.source).balance for whole in wholes]
        balanced = [whole for whole, flag in zip(wholes, is_balanced, strict=True) if flag]
        pieces = [piece for start in starts for piece in self._balanced(balanced, start)]
        rest = [whole for whole, flag in zip(wholes, is_balanced, strict=True) if not flag]

        fakes = self._choose([whole for whole in rest if whole.fake], count // 2, random)
        lengths = np.where(
            random.random(len(fakes)) < self._plan.whole,
            np.inf,
            log_uniform(self._plan.lengths, len(fakes), random),
        )
        fakes = [self._piece(whole, length, random) for whole, length in zip(fakes, lengths, strict=True)]
        # Real pieces take the lengths that the fakes came to.
        reached = [piece.article.word_count for piece in fakes] or list(self._plan.lengths)
        real = self._choose([whole for whole in rest if not whole.fake], count // 2, random)
        lengths = random.choice(reached, len(real))
        real = [self._piece(whole, length, random) for whole, length in zip(real, lengths, strict=True)]
        return self._weigh([piece for piece in (*pieces, *fakes, *real) if piece.article.word_count])

    def _balanced(self, wholes: Sequence[Sample], start: int) -> Iterator[Sample]:
        for fake in (False, True):
            members = [whole for whole in wholes if whole.fake == fake]
            for index, first, last in balance_articles(
                [len(whole.article.sentences) - start for whole in members]
            ):
                yield replace(
                    members[index], article=members[index].article.sentence_part(start + first, start + last)
                )
        if self._plan.whole and not start:
            yield from wholes

    def _choose(self, wholes: Sequence[Sample], count: int, random: np.random.Generator) -> list[Sample]:
        """About `count` draws in proportion to the strata's shares, with few repeats of a short article."""
        rates = sample_shares(wholes, self._shares)
        most = np.clip([whole.article.word_count // 100 for whole in wholes], 1, _MOST_PIECES)
        draws = np.floor(np.minimum(rates * count / (rates.sum() or 1), most) + random.random(len(wholes)))
        return [wholes[index] for index in np.repeat(np.arange(len(wholes)), draws.astype(int)).tolist()]

    def _piece(self, whole: Sample, words: float, random: np.random.Generator) -> Sample:
        article = _cut(whole.article, words, random)
        chance = random.random()
        if chance < self._plan.transcripts:
            article = as_transcript(article)
        elif chance > 1 - self._plan.misspelt:
            article = misspelt(article, random)
        if self._plan.cut_off and random.random() < self._plan.cut_off:
            article = cut_off(article, random)
        return replace(whole, article=article)


def _cut(article: Article, words: float, random: np.random.Generator) -> Article:
    """Whole sentences that come to about `words`: the opening, two times in five."""
    before = np.concatenate(([0], np.cumsum(article.sentence_lengths)))
    if before[-1] <= words:
        return article
    first = (
        0 if random.random() < 0.4 else int(random.integers(before.searchsorted(before[-1] - words, "right")))
    )
    return article.sentence_part(
        first, first + 1 + int(abs(before[first + 1 :] - before[first] - words).argmin())
    )
