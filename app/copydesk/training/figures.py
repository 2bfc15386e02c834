"""A detector's held-out figures, as the manifest and the card give them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from copydesk.model.options import FEW_WORDS
from copydesk.training.selection import HeldOut, Labels

THRESHOLDS = (0.2, 0.5, 0.8, 0.95)
_LENGTHS = {"under 50": (0, 50), "50 to 149": (50, 150), "150 to 500": (150, 501), "over 500": (501, np.inf)}
_LENGTHS["over 2,000"] = (2001, np.inf)
# Pieces of an article's length, for the figures of each source.
ARTICLE_WORDS = 100


def kind_figures(held_out: HeldOut, odds: float, bands: dict[str, float]) -> dict[str, Any]:
    """`odds` is the default prior of this kind against real news."""
    labels, evidence = Labels.of(held_out.samples), held_out.evidence
    probability = 1 / (1 + np.exp(-evidence) / odds)
    flagged, right = probability >= 0.5, (evidence > 0) == labels.fake
    articles = labels.words >= ARTICLE_WORDS
    sources = np.array([sample.source for sample in held_out.samples])
    heads, unseen = (np.array([getattr(s, name) for s in held_out.samples]) for name in ("head", "unseen"))
    known, is_news = articles & (unseen == ""), np.array([s.domain == "news" for s in held_out.samples])
    band = np.where(
        labels.words < FEW_WORDS, 0, np.searchsorted(sorted(bands.values()), abs(evidence), "right")
    )

    def share(marked: NDArray[np.bool_], rows: NDArray[np.bool_]) -> float | None:
        return round(float(np.average(marked[rows], weights=labels.weights[rows])), 4) if rows.any() else None

    def rates(marked: NDArray[np.bool_], rows: NDArray[np.bool_]) -> dict[str, Any]:
        real, fake = rows & ~labels.fake, rows & labels.fake
        return {
            "real": int(real.sum()),
            "fake": int(fake.sum()),
            "real_flagged": share(marked, real),
            "fakes_caught": share(marked, fake),
        }

    return {
        "auroc": round(float(roc_auc_score(labels.fake, evidence, sample_weight=labels.weights)), 4),
        "thresholds": {str(threshold): rates(probability >= threshold, articles) for threshold in THRESHOLDS},
        "lengths": {
            name: {**rates(flagged, rows), "accuracy": share(right, rows)}
            for name, (least, beyond) in _LENGTHS.items()
            if (rows := (labels.words >= least) & (labels.words < beyond)).any()
        },
        "sources": {
            name: rates(flagged, articles & (sources == name)) for name in sorted(map(str, set(sources)))
        },
        "sorts": {
            name: rates(flagged, known & (heads == name))
            for name in sorted(set(heads[known].tolist()) - {""})
        },
        "unseen": {
            name: {
                "all": rates(flagged, rows := articles & (unseen == name)),
                "news": rates(flagged, rows & is_news),
            }
            for name in sorted(set(unseen.tolist()) - {""})
        },
        "band_errors": {
            name: share(~right, band == index) for index, name in enumerate(("low", "medium", "high"))
        },
    }
