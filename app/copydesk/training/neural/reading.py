"""Trains the reader. A batch is one long row of windows, many of them spliced, with a label for each token."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from copydesk.features.component import Floats
from copydesk.features.family import Learner, Sample, State
from copydesk.features.reader import MARKS, MASKED, Reader, encode
from copydesk.features.tables.counting import commonest
from copydesk.features.tables.masking import common_words
from copydesk.features.tables.scaling import scale_rows, usual_and_spread
from copydesk.features.tables.spelling import spellings
from copydesk.text.article import NUMBER, STOP, WORD
from copydesk.text.hashing import Keys
from copydesk.training.data.weighting import draw_by_weight

_WINDOW, _BATCH = 200, 32
_FUNCTION_WORDS = 700
_WARM_UP, _DECAY = 0.05, 0.05
# A token sees a few words and a window's mean sees hundreds, so a token's own odds are this much weaker.
_TOKEN_TEMPERATURE = 8
_IMPOSSIBLE, _SILENT = -1e4, -8


@dataclass(frozen=True)
class _Lessons:
    """The samples, encoded once for all the folds. `heads` lists (kind, sort), and a common head's sort is None."""

    samples: Sequence[Sample]
    tokens: list[tuple[NDArray[np.int32], NDArray[np.uint8]]]
    heads: list[tuple[str, str | None]]
    words: Keys
    vectors: Floats


def learner(reader: Reader, samples: Sequence[Sample], checkpoint: Path | None) -> Learner:
    # Salad repeats the words of a few articles, so it has no say in which are common.
    articles = [sample.article for sample in samples if sample.kind != "ngram" or not sample.fake]
    others = [article.keys[article.flags & (WORD | STOP | NUMBER) != WORD] for article in articles]
    words = np.union1d(common_words(articles, reader.vocabulary), commonest(others, _FUNCTION_WORDS)[0])
    heads: list[tuple[str, str | None]] = [
        (kind, sort)
        for kind in reader.examples
        for sort in (
            None,
            *sorted({sample.head for sample in samples if sample.fake and sample.kind == kind}),
        )
    ]
    tokens = [encode(sample.article, words) for sample in samples]
    vectors = _pretrained_vectors(reader, spellings(words, articles).tolist())
    return partial(_fit, reader, _Lessons(samples, tokens, heads, words, vectors))


def _pretrained_vectors(reader: Reader, words: list[str]) -> Floats:
    """The mean of each word's pieces in the pretrained model, along its first principal components."""
    pieces = AutoTokenizer.from_pretrained(reader.model)(words, add_special_tokens=False)["input_ids"]
    table = AutoModel.from_pretrained(reader.model).get_input_embeddings().weight.detach().numpy()
    vectors = np.array([table[ids or [0]].mean(axis=0) for ids in pieces])
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -reader.width :]
    return np.vstack((np.zeros_like(vectors[:1]), vectors / vectors.std() / 2))


class _Network(torch.nn.Module):
    def __init__(self, reader: Reader, lessons: _Lessons) -> None:
        super().__init__()
        width, layers, seed = reader.width, len(reader.dilations), torch.Generator().manual_seed(0)

        def normal(*shape: int, spread: float) -> torch.nn.Parameter:
            return torch.nn.Parameter(torch.randn(*shape, generator=seed) * spread)

        self.dilations = reader.dilations
        self.vectors = torch.nn.Parameter(torch.tensor(lessons.vectors))
        self.marks = normal(MARKS, width, spread=0.1)
        self.weights = torch.nn.ParameterList(
            normal(3 * width, 2 * width, spread=(3 * width) ** -0.5) for _ in range(layers)
        )
        self.bias = normal(layers, 2 * width, spread=0)
        self.head_weights = normal(width, len(lessons.heads), spread=0.05)
        self.head_bias = normal(len(lessons.heads), spread=0)

    def forward(self, words: torch.Tensor, marks: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        """Each token's logits. The gaps between windows stay zero, as the ends of an article are."""
        states = (
            functional.embedding(words, self.vectors) + functional.embedding(marks, self.marks)
        ) * present
        for step, weights, bias in zip(self.dilations, self.weights, self.bias, strict=True):
            around = torch.cat((states.roll(step, 0), states, states.roll(-step, 0)), 1)
            states = torch.addcmul(states, functional.glu(torch.addmm(bias, around, weights)), present)
        return torch.addmm(self.head_bias, states * _TOKEN_TEMPERATURE, self.head_weights)


def _fit(reader: Reader, lessons: _Lessons, used: NDArray[np.bool_]) -> State:
    # The folds run side by side, which uses the cores better than sharing each small product among them.
    torch.set_num_threads(1)
    random, network = np.random.default_rng(0), _Network(reader, lessons)
    batches = _batches(reader, lessons.samples, used, random)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    hard: list[int] = []
    for step, batch in enumerate(batches):
        progress = (step + 0.5) / len(batches)
        optimiser.param_groups[0]["lr"] = reader.learning_rate * min(
            progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP)
        )
        # Real articles that have scored as fakes come round again, in other windows.
        mined = random.choice(hard, random.binomial(_BATCH, reader.mining)).tolist() if hard else []
        loss, logits = _loss(reader, network, lessons, batch + mined, random)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        if progress > 0.3:
            hard += [
                row
                for row, logit in zip(batch, logits, strict=False)
                if logit > 0 and not lessons.samples[row].fake
            ]
    return _export(reader, network, lessons, used)


def _batches(
    reader: Reader, samples: Sequence[Sample], used: NDArray[np.bool_], random: np.random.Generator
) -> list[list[int]]:
    """The samples to draw a window from, so that each kind has its count and its two classes are even."""
    rows = []
    for kind, count in reader.examples.items():
        for fake in (False, True):
            side = [
                row
                for row in np.flatnonzero(used).tolist()
                if (samples[row].kind, samples[row].fake) == (kind, fake)
            ]
            rows += np.repeat(side, draw_by_weight([samples[row] for row in side], count // 2)).tolist()
    rows = random.permutation(rows).tolist()
    return [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]


def _windows(
    reader: Reader, lessons: _Lessons, batch: list[int], random: np.random.Generator
) -> Iterator[NDArray[np.integer]]:
    """Columns of word, marks and window number. Half the windows run on into the next, and a gap has the number -1."""
    gap = np.tile([[MASKED], [0], [-1]], max(reader.dilations))
    for number, row in enumerate(batch):
        words, marks = lessons.tokens[row]
        starts = lessons.samples[row].article.sentences
        first = starts[random.integers(starts.searchsorted(len(words) - _WINDOW * 3 // 4) or 1)]
        words, marks = words[first : first + _WINDOW], marks[first : first + _WINDOW]
        if number == 0 or random.random() < 0.5:
            yield gap
        masked = random.random(len(words)) < reader.masking * random.uniform(0, 2)
        yield np.array([np.where(masked, MASKED, words), marks, np.full(len(words), number)])


def _loss(
    reader: Reader, network: _Network, lessons: _Lessons, batch: list[int], random: np.random.Generator
) -> tuple[torch.Tensor, list[float]]:
    """The loss, and each window's logit under its kind's common head."""
    words, marks, window = torch.tensor(np.hstack(list(_windows(reader, lessons, batch, random))))
    present = window >= 0
    logits, window = network(words, marks, present[:, None].float())[present], window[present]
    sizes = torch.bincount(window)
    means = torch.zeros(len(batch), logits.shape[1]).index_add(0, window, logits) / sizes[:, None]

    samples, heads = [lessons.samples[row] for row in batch], lessons.heads
    fake = torch.tensor([float(sample.fake) for sample in samples])
    common = torch.tensor([heads.index((sample.kind, None)) for sample in samples])[:, None]
    own = torch.tensor([[kind == s.kind and sort is not None for kind, sort in heads] for s in samples])
    # Real text is the first class, at a logit of zero.
    sorts = torch.tensor([1 + heads.index((s.kind, s.head)) if s.fake else 0 for s in samples])
    pooled = means.gather(1, common)[:, 0]
    tokens = logits.gather(1, common[window])[:, 0] / _TOKEN_TEMPERATURE
    loss = (
        functional.cross_entropy(functional.pad(means.masked_fill(~own, _IMPOSSIBLE), (1, 0)), sorts)
        + functional.binary_cross_entropy_with_logits(pooled, fake)
        + functional.binary_cross_entropy_with_logits(tokens, fake[window]) * reader.token_loss
    )
    return loss, pooled.tolist()


def _export(reader: Reader, network: _Network, lessons: _Lessons, used: NDArray[np.bool_]) -> State:
    """Plain arrays, with each head's scale on real news. The head of a sort that this fit never saw is silent."""
    seen = {(s.kind, s.head) for s, is_used in zip(lessons.samples, used, strict=True) if is_used and s.fake}
    is_seen = np.array([head[1] is None or head in seen for head in lessons.heads])
    learned = {name: value.detach().numpy() for name, value in network.named_parameters()}
    weights = np.array([np.split(layer.detach().numpy(), 2, axis=1) for layer in network.weights])
    scale = np.quantile(abs(learned["vectors"]), 0.9999, axis=0).astype(np.float32) / 127
    state = {
        "words": lessons.words,
        "vectors": np.round(learned["vectors"] / scale).clip(-127, 127).astype(np.int8),
        "scale": scale,
        "marks": learned["marks"],
        "weights": weights / 2,
        "bias": learned["bias"].reshape(len(weights), 2, -1) / 2,
        "head_weights": learned["head_weights"] * is_seen * _TOKEN_TEMPERATURE,
        "head_bias": np.where(is_seen, learned["head_bias"], np.float32(_SILENT)),
        "kinds": np.array([kind for kind, _ in lessons.heads]),
        "sorts": np.array([sort or "" for _, sort in lessons.heads]),
    }
    served = reader.with_state(state)
    means = np.array(
        [served.logits(*lessons.tokens[row]).mean(axis=0) for row in scale_rows(lessons.samples, used)]
    )
    return state | usual_and_spread(means)
