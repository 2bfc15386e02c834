"""The plots of Davis et al.: features' densities, the tags (Figure 2) and accuracy by length (Figure 7)."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.papers.pos import TAGS
from copydesk.papers.davis_bench import Measured
from copydesk.papers.drawing import CLASSES, class_bars, tidy
from copydesk.training.evaluation.metrics import share

_ACROSS = 4
_BINS = 40
_LENGTHS = (0, 15, 30, 50, 100, 150, 250, np.inf)


def most_telling(features: Floats, fake: NDArray[np.bool_], count: int) -> list[int]:
    """The columns in which the classes' means lie the most standard deviations apart."""
    known = np.ma.masked_invalid(features)
    gaps = abs(known[fake].mean(axis=0) - known[~fake].mean(axis=0)) / known.std(axis=0)
    return np.argsort(-gaps.filled(0), kind="stable")[:count].tolist()


def densities(names: Sequence[str], features: Floats, fake: NDArray[np.bool_]) -> Figure:
    """A panel for each column."""
    rows, across = -(-len(names) // _ACROSS), min(len(names), _ACROSS)
    figure = Figure(figsize=(2.75 * across, 2.2 * rows + 0.3), layout="constrained")
    for place, (name, values) in enumerate(zip(names, features.T, strict=True), 1):
        axes = tidy(figure.add_subplot(rows, across, place))
        axes.set_title(textwrap.fill(name, 34), fontsize=9)
        known = values[~np.isnan(values)]
        if not len(known):
            continue
        edges = np.histogram_bin_edges(known, _BINS, tuple(np.quantile(known, [0.002, 0.998])))
        for label, side, colour in CLASSES:
            counts, _ = np.histogram(values[(fake == side) & ~np.isnan(values)], edges)
            heights = counts / max(counts.sum(), 1) / np.diff(edges)
            axes.stairs(heights, edges, fill=True, alpha=0.5, color=colour, label=label)
        # A feature that is mostly zero would show one bar and nothing else.
        if np.mean(known == 0) > 0.5:
            axes.set_yscale("log")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.xaxis.get_offset_text().set_fontsize(8)
        axes.tick_params(which="both", labelsize=8)
    figure.axes[0].set_ylabel("Density")
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside upper left", ncols=2, frameon=False
    )
    return figure


def tag_distribution(articles: Measured) -> Figure:
    tags = articles.families["pos"][:, : len(TAGS)]
    sides = [articles.fake == side for _, side, _ in CLASSES]
    shares = np.array([np.average(tags[rows], axis=0, weights=articles.words[rows]) for rows in sides])
    order = np.argsort(-shares.sum(axis=0))
    return class_bars([TAGS[index] for index in order], shares[:, order])


def accuracy_by_length(curves: Mapping[str, tuple[Measured, Floats]]) -> Figure:
    """A line for each set of articles and their probabilities of being fake."""
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes, bins = tidy(figure.add_subplot()), list(pairwise(_LENGTHS))
    for step, (label, (articles, probability)) in enumerate(curves.items()):
        right = (probability >= 0.5) == articles.fake
        groups = [right[(least <= articles.words) & (articles.words < beyond)] for least, beyond in bins]
        points = [
            (place + 0.08 * step, found.value, found.low, found.high)
            for place, group in enumerate(groups)
            if (found := share(int(group.sum()), len(group)))
        ]
        across, values, lows, highs = zip(*points, strict=True)
        colour = ("#1d2126", "#009e73")[step % 2]
        axes.plot(across, values, "o-", color=colour, label=label)
        axes.vlines(across, lows, highs, color=colour, alpha=0.4)
    ranges = [
        f"{max(least, 1)}–{beyond - 1}" if beyond < np.inf else f"{least} or more" for least, beyond in bins
    ]
    axes.set_xticks(range(len(bins)), ranges)
    axes.set(xlabel="Words in the article", ylabel="Accuracy")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False, loc="lower right")
    return figure
