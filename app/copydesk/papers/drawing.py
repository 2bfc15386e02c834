"""What the plots of both papers share."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from copydesk.features.component import Floats
from copydesk.training.evaluation.report import FAKE_COLOUR, REAL_COLOUR

CLASSES = (("Real", False, REAL_COLOUR), ("Fake", True, FAKE_COLOUR))


def tidy(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def class_bars(names: Sequence[str], shares: Floats) -> Figure:
    """A pair of bars for each name. `shares` has a row for the real articles and one for the fakes."""
    figure = Figure(figsize=(11, 3.8), layout="constrained")
    axes, places = tidy(figure.add_subplot()), np.arange(len(names))
    for (label, side, colour), heights in zip(CLASSES, shares, strict=True):
        axes.bar(places + 0.4 * side - 0.2, heights, 0.4, color=colour, label=label)
    axes.set_xticks(places, names, rotation=60, ha="right", rotation_mode="anchor", parse_math=False)
    axes.set_ylabel("Share of all words")
    axes.margins(x=0.01)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return figure
