"""Real news that jumps between topics: columns of briefs, digests of headlines and pages of teasers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from copydesk.text.segmenting import segment
from copydesk.training.data.row import Row

FORMS = ("news in brief", "headline digests", "teaser pages")


def roundup_rows(rows: Sequence[Row], count: int, random: np.random.Generator) -> Iterator[Row]:
    """`count` real rows, each made of the openings of several `rows` from one fold."""
    folds = defaultdict(list)
    for row in rows:
        folds[row.fold].append(row)
    for number in range(count if rows else 0):
        form, first = FORMS[number % len(FORMS)], rows[int(random.integers(len(rows)))]
        mates = folds[first.fold]
        items = random.integers(
            len(mates), size=random.integers(6, 30) if form == FORMS[1] else random.integers(3, 14)
        )
        stop = str(random.choice([".", ""]))
        text = "\n".join(_item(mates[index], form, stop, random) for index in items)
        article = segment(text, first.article.language)
        yield Row(article, "real", form, f"{form} {number}", first.fold, "news", reserved=first.reserved)


def _item(row: Row, form: str, stop: str, random: np.random.Generator) -> str:
    article, sentences = row.article, 1 + int(random.random() < 0.3)
    last = int(article.sentences[sentences]) if sentences < len(article.sentences) else None
    lead = article.text[slice(*article.span(0, last))].split()
    if form == FORMS[0]:
        return " ".join(lead)
    headline = (row.title or " ".join(lead[: random.integers(7, 15)])).rstrip(".") + stop
    if form == FORMS[1]:
        return headline
    return f"{headline if row.title else ''}\n{' '.join(lead[: random.integers(12, 35)])}{random.choice(['...', ''])}"
