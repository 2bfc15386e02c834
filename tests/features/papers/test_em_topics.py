from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from copydesk.features.family import Sample
from copydesk.features.papers.em_topics import EmTopics, expectation_maximisation
from copydesk.text.segmenting import segment


@settings(max_examples=40)
@given(st.integers(0, 1000), st.integers(1, 6), st.sampled_from([0, 0.1, 2]), st.sampled_from([0.3, 500]))
def test_the_likelihood_never_falls(seed, topics, smoothing, rate):
    # At the higher rate a document's probability is far below the least float.
    counts = csr_array(np.random.default_rng(seed).poisson(rate, (20, 15)))
    steps = list(islice(expectation_maximisation(counts, topics, smoothing), 15))
    likelihoods = np.array([step.likelihood for step in steps])
    assert np.isfinite(likelihoods).all()
    assert (np.diff(likelihoods) >= 1e-10 * likelihoods[1:]).all()
    assert np.exp(steps[-1].posteriors).sum(axis=1) == pytest.approx(1)


def test_two_topics_are_recovered():
    counts = csr_array([[6, 2, 0, 0]] * 3 + [[0, 0, 4, 4]])
    mixture = next(islice(expectation_maximisation(counts, 2, 0), 30, None))
    larger = mixture.topics.argmax()
    assert np.exp(mixture.topics[larger]) == pytest.approx(0.75)
    assert np.exp(mixture.words[:, larger]) == pytest.approx([0.75, 0.25, 0, 0])


def test_an_article_diverges_least_from_the_class_of_its_topic():
    texts = {False: "farmer barn wheat " * 9, True: "judge jury trial " * 9}
    samples = [Sample(segment(texts[fake], "en"), "ngram", fake, 0) for fake in [False, True] * 4]
    family = EmTopics(topics=2).fit([], samples)
    assert family.transform(samples[0].article) == pytest.approx(-np.log([5 / 6, 1 / 6]))
    assert family.transform(samples[1].article) == pytest.approx(-np.log([1 / 6, 5 / 6]))
    assert np.isfinite(family.transform(segment("the", "en"))).all()
