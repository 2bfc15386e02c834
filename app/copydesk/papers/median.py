"""Balancing the results (Davis et al., section 5.2)."""

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats


def median_balanced(probability_fake: Floats, lengths: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Which articles to call fake: all but those likelier to be real than the median of their length."""
    fake = np.empty(len(lengths), np.bool_)
    for length in np.unique(lengths):
        group = lengths == length
        fake[group] = probability_fake[group] >= np.median(probability_fake[group])
    return fake
