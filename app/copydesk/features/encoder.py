"""A small pretrained encoder, fine-tuned with one head for each kind and served through ONNX Runtime."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.text.article import Article

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

# The article's tokens in a window. They come to about 125 word pieces.
WINDOW = 110
MAX_PIECES = 160
_NOUNS = {"ngram": "word salad", "generated": "machine-written", "fabricated": "made up"}


@dataclass(kw_only=True, eq=False)
class Encoder(Family):
    """The mean logit of each head over at most `windows` windows, spread across the article.

    `examples` gives the number of windows that each kind's head is trained on.
    """

    group: ClassVar[str] = "wording"
    supervised: ClassVar[bool] = True
    fitted_once: ClassVar[bool] = True
    reading_settings: ClassVar[tuple[str, ...]] = ("windows",)

    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    examples: dict[str, int] = field(default_factory=dict)
    learning_rate: float = 2e-4
    windows: int = 2

    @property
    def names(self) -> Sequence[str]:
        return [f"reads as {_NOUNS[kind]} to the neural encoder" for kind in self.examples]

    def columns(self, kind: str) -> slice:
        head = list(self.examples).index(kind)
        return slice(head, head + 1)

    def transform(self, article: Article) -> Floats:
        cuts = article.cuts(WINDOW)
        blocks = len(cuts) - 1
        count = min(blocks, self.windows)
        chosen = [(2 * window + 1) * blocks // (2 * count) for window in range(count)]
        return np.mean([self._read(article.part(cuts[block], cuts[block + 1])) for block in chosen], axis=0)

    def _read(self, window: Article) -> Floats:
        # One window a call: int8 scales follow their input, so a batch would make scores depend on each other.
        tokenizer, session = self._runtime
        pieces = np.array([tokenizer.encode(spell(window)).ids], np.int64)
        return session.run(None, {"pieces": pieces, "mask": np.ones_like(pieces)})[0][0]

    @cached_property
    def _runtime(self) -> tuple["Tokenizer", "InferenceSession"]:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The fused operator is several times slower than its parts.
        session = onnxruntime.InferenceSession(
            self.state["model.onnx"],
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        return Tokenizer.from_str(self.state["tokenizer.json"].decode()), session


def spell(window: Article) -> str:
    """A window as the encoder reads it. A transcript's sentences end in a bar, which cleaning never leaves."""
    if window.punctuated:
        return window.folded.decode()
    return "".join(
        window.sentence_part(i, i + 1).folded.decode() + " |" for i in range(len(window.sentences))
    )
