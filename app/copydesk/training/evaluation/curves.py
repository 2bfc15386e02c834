"""The ROC, reliability and score plots of an evaluation."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter
from sklearn.metrics import roc_curve

from copydesk.training.evaluation.metrics import ClassScores, calibration_bin, share
from copydesk.training.evaluation.report import FAKE_COLOUR, REAL_COLOUR

SCORE_BINS = 20


def roc_curves(scores: ClassScores) -> Figure:
    """The whole curve, and again on a logarithmic axis, since users work at low false alarms."""
    figure, (whole, close) = _panels(2)
    alarms, caught, _ = roc_curve(*scores.joined())
    _draw_diagonal(whole)
    # One real row is the least share that can be measured: zero is drawn at the axis' edge, left of that.
    edge = min(0.005, 0.5 / scores.reals)
    close.set(xscale="log", xlim=(edge, 1))
    close.xaxis.set_minor_locator(NullLocator())
    close.xaxis.set_major_formatter(lambda value, _: f"{value * 100:g}%")
    whole.xaxis.set_major_formatter(PercentFormatter(1))
    for axes, across in ((whole, alarms), (close, np.maximum(alarms, edge))):
        axes.plot(across, caught, color=FAKE_COLOUR, linewidth=2)
        axes.set(xlabel="Real articles flagged", ylabel="Fakes caught", ylim=(-0.02, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def reliability_curve(scores: ClassScores) -> Figure:
    """Stated probability against the share that is fake, beside how the scores are spread."""
    figure, (curve, spread) = _panels(2)
    is_fake, probability = scores.joined()
    places = calibration_bin(probability)
    bins = [places == place for place in np.unique(places)]
    claimed, observed = ([values[rows].mean() for rows in bins] for values in (probability, is_fake))
    _draw_diagonal(curve)
    for across, rows in zip(claimed, bins, strict=True):
        if interval := share(int(is_fake[rows].sum()), int(rows.sum())):
            curve.vlines(across, interval.low, interval.high, color=FAKE_COLOUR, alpha=0.4)
    curve.plot(claimed, observed, "o-", color=FAKE_COLOUR)
    curve.set(xlabel="Probability of being fake", ylabel="Share that is fake")
    curve.yaxis.set_major_formatter(PercentFormatter(1))
    _draw_scores(spread, scores)
    return figure


def score_histogram(scores: ClassScores) -> Figure:
    figure, (axes,) = _panels(1)
    _draw_scores(axes, scores)
    return figure


def _draw_diagonal(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], "--", color="#8a929c", linewidth=1)


def _draw_scores(axes: Axes, scores: ClassScores) -> None:
    for name, rows, colour in (("Real", scores.real, REAL_COLOUR), ("Fake", scores.fake, FAKE_COLOUR)):
        if rows.size:
            heights, edges = np.histogram(rows, SCORE_BINS, (0, 1))
            axes.stairs(heights, edges, fill=True, alpha=0.55, color=colour, label=name)
    axes.set(xlabel="Probability of being fake", ylabel="Articles", yscale="log")
    axes.set_ylim(0.7, max(12, axes.get_ylim()[1]))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_locator(NullLocator())
    axes.legend(frameon=False, loc="upper center")


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(4.8 * count, 3.8), layout="constrained")
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e4e7ea")
        axes.set_axisbelow(True)
    return figure, panels
