import numpy as np

from copydesk.papers.median import median_balanced


def test_half_of_each_length_is_called_fake():
    probability = np.array([0.9, 0.1, 0.8, 0.2, 0.7, 0.6])
    lengths = np.array([1, 5, 1, 5, 1, 1])
    assert median_balanced(probability, lengths).tolist() == [True, False, True, True, False, False]
