"""Fine-tunes the encoder and exports it to int8 ONNX. It needs torch."""

import copy
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import ModelProto, TensorProto, helper, load
from onnxruntime.quantization import quantize_dynamic
from rich.progress import track
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from copydesk.cpus import available_cpus
from copydesk.features.encoder import MAX_PIECES, WINDOW, Encoder, spell
from copydesk.features.family import Learner, Sample
from copydesk.training.data.weighting import draw_by_weight
from copydesk.training.neural.precision import quickest_dtype

_BATCH_PIECES = 4_096
_WARM_UP = 0.05
_CHECKPOINT_STEPS = 300

_REAL = -1
_IMPOSSIBLE = -1e4

# A window's word pieces, the kind that it teaches, and the sort of fake that it is or _REAL.
Example = tuple[list[int], int, int]


class _Network(torch.nn.Module):
    """A logit against real text for each sort of fake. A kind's logit is that of any of its sorts.

    Generators differ more from each other than from people, and telling them apart is the richer lesson.
    """

    def __init__(self, name: str, kind_of_sort: Sequence[int]) -> None:
        super().__init__()
        # Eager attention, no dropout and frozen embeddings are each faster on a CPU.
        self.body = AutoModel.from_pretrained(
            name, attn_implementation="eager", hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.body.embeddings.word_embeddings.weight.requires_grad = False
        self.heads = torch.nn.Linear(self.body.config.hidden_size, len(kind_of_sort))
        belongs = torch.nn.functional.one_hot(torch.tensor(kind_of_sort)).T
        self.others = (1 - belongs) * _IMPOSSIBLE
        self.heads.bias.data = -belongs.sum(1).log()[list(kind_of_sort)]

    def forward(self, pieces: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.sorts(pieces, mask).logsumexp(2)

    def sorts(self, pieces: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Logits by window, kind and sort, in which each kind rules out the sorts of the others."""
        states = self.body(input_ids=pieces, attention_mask=mask).last_hidden_state
        pooled = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.heads(pooled).float()[:, None] + self.others


def learner(encoder: Encoder, samples: Sequence[Sample], checkpoint: Path | None) -> Learner:
    return lambda used: _fine_tune(encoder, list(compress(samples, used)), checkpoint)


def _fine_tune(encoder: Encoder, samples: Sequence[Sample], checkpoint: Path | None) -> dict[str, Any]:
    """The state of `encoder` after one pass over windows drawn from the samples by weight."""
    torch.manual_seed(0)
    torch.set_num_threads(available_cpus())
    random = np.random.default_rng(0)
    tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(encoder.model).backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    kinds = list(encoder.examples)
    sorts = sorted({(sample.kind, sample.head) for sample in samples if sample.fake and sample.kind in kinds})
    examples = [
        (tokenizer.encode(text).ids, index, sorts.index((kind, sample.head)) if sample.fake else _REAL)
        for index, (kind, count) in enumerate(encoder.examples.items())
        for text, sample in _windows([sample for sample in samples if sample.kind == kind], count, random)
    ]
    network = _Network(encoder.model, [kinds.index(kind) for kind, _ in sorts])
    _train(network, _batches(examples, random), encoder.learning_rate, checkpoint)
    return {"model.onnx": _export(network), "tokenizer.json": tokenizer.to_str().encode()}


def _windows(samples: Sequence[Sample], count: int, random: np.random.Generator) -> list[tuple[str, Sample]]:
    """About `count` windows, drawn from the samples by weight."""
    windows = []
    for sample, times in zip(samples, draw_by_weight(samples, count), strict=True):
        if times:
            blocks = random.permutation(list(pairwise(sample.article.cuts(WINDOW))))
            windows += [(spell(sample.article.part(*blocks[i % len(blocks)])), sample) for i in range(times)]
    return windows


def _batches(examples: list[Example], random: np.random.Generator) -> list[list[Example]]:
    """Shuffled batches of like length, so that little time goes on padding."""
    by_length = defaultdict(list)
    for index in random.permutation(len(examples)):
        by_length[_padded_length(examples[index][0])].append(examples[index])
    batches = [
        alike[first : first + _BATCH_PIECES // length]
        for length, alike in by_length.items()
        for first in range(0, len(alike), _BATCH_PIECES // length)
    ]
    return [batches[index] for index in random.permutation(len(batches))]


def _padded_length(pieces: list[int]) -> int:
    # oneDNN compiles kernels for each new shape of batch, which takes several times as long as a step.
    return -(-len(pieces) // 8) * 8


def _train(network: _Network, batches: list[list[Example]], rate: float, checkpoint: Path | None) -> None:
    optimiser = torch.optim.AdamW([p for p in network.parameters() if p.requires_grad], fused=True)
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    # Gradients come from a copy in the quicker format, and updates go to the exact weights. Autocast is slower.
    quick = copy.deepcopy(network).to(quickest_dtype()).train()
    twins = [
        pair for pair in zip(network.parameters(), quick.parameters(), strict=True) if pair[0].requires_grad
    ]
    for step in track(range(done, len(batches)), "Fine-tuning the encoder"):
        progress = (step + 0.5) / len(batches)
        optimiser.param_groups[0]["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        _loss(quick, batches[step]).backward()
        for exact, twin in twins:
            exact.grad, twin.grad = None if twin.grad is None else twin.grad.float(), None
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        for exact, twin in twins:
            twin.data.copy_(exact.data)
        if checkpoint and ((step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(batches)):
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "done": step + 1},
                partial,
            )
            partial.replace(checkpoint)


def _loss(network: _Network, batch: list[Example]) -> torch.Tensor:
    pieces, kinds, sorts = zip(*batch, strict=True)
    padded = torch.tensor([ids + [0] * (_padded_length(ids) - len(ids)) for ids in pieces])
    mask = torch.arange(padded.shape[1]) < torch.tensor([len(ids) for ids in pieces])[:, None]
    logits = network.sorts(padded, mask.long())[range(len(kinds)), kinds]
    # Real text is the first class, at a logit of zero.
    return torch.nn.functional.cross_entropy(
        torch.nn.functional.pad(logits, (1, 0)), torch.tensor(sorts) - _REAL
    )


def _export(network: _Network) -> bytes:
    from onnxruntime.transformers.optimizer import optimize_model

    config = network.body.config
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        plain, fused, small = (str(Path(folder, name)) for name in ("plain.onnx", "fused.onnx", "small.onnx"))
        # ONNX Runtime fuses attention only where the traced graph applies a mask.
        example = (torch.ones((2, 4), dtype=torch.int64), torch.tensor([[1, 1, 1, 1], [1, 1, 1, 0]]))
        inputs = ["pieces", "mask"]
        torch.onnx.export(
            network.eval(),
            example,
            plain,
            input_names=inputs,
            dynamic_axes={name: {0: "windows", 1: "length"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
        heads, width = config.num_attention_heads, config.hidden_size
        optimize_model(plain, "bert", heads, width, opt_level=0).save_model_to_file(fused)
        # Full-range int8 weights saturate on processors without VNNI.
        quantize_dynamic(
            fused,
            small,
            per_channel=True,
            reduce_range=True,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        return _with_plain_normalisation(load(small)).SerializeToString()


def _with_plain_normalisation(model: ModelProto) -> ModelProto:
    """Attention is fused only beside SkipLayerNormalization, which then takes a third of the time on a CPU."""
    nodes = []
    for node in model.graph.node:
        if node.op_type != "SkipLayerNormalization":
            nodes.append(node)
            continue
        total, skip, scale, shift, *bias = node.input
        for step, term in enumerate((*bias, skip)):
            nodes.append(helper.make_node("Add", [total, term], [total := f"{node.output[0]}.{step}"]))
        epsilon = helper.get_node_attr_value(node, "epsilon")
        nodes.append(
            helper.make_node("LayerNormalization", [total, scale, shift], node.output[:1], epsilon=epsilon)
        )
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    return model
