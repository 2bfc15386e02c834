"""Examples that a small model writes for the run, on the subjects of real articles so that topic is no evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice

import numpy as np

from copydesk.errors import InputError, missing_extra
from copydesk.files.example import Example
from copydesk.training.data.scrubbing import scrub
from copydesk.training.progress import announce
from copydesk.training.recipe import Recipe, Writer
from copydesk.training.stages import Stages, digest

_BATCH = 128
_SUBJECT_WORDS = 18


def with_written(examples: Iterable[Example], recipe: Recipe, stages: Stages) -> Iterator[Example]:
    """The examples, and then those of each source that has a `writer`."""
    writers = {name: source.writer for name, source in recipe.sources.items() if source.writer}
    wanted = {name for writer in writers.values() for name in writer.subjects}
    real = defaultdict(list)
    for example in examples:
        if example.is_real and example.source in wanted:
            real[example.source].append(example)
        yield example
    for number, (name, writer) in enumerate(writers.items()):
        files = [real[source] for source in writer.subjects if source in real]
        if not files:
            raise InputError(
                "too_few_rows",
                f"The writer of '{name}' takes its subjects from real articles in {', '.join(writer.subjects)}, and "
                "the data has none. Add such a file to --data, or name another in the recipe.",
            )
        random = np.random.default_rng([recipe.seed, 4, number])
        subjects = [file[random.integers(len(file))] for file in islice(cycle(files), writer.rows)]
        yield from _written(name, writer, subjects, stages)


def _written(name: str, writer: Writer, subjects: Sequence[Example], stages: Stages) -> Iterator[Example]:
    starts = range(0, len(subjects), _BATCH)
    for start, temperature in zip(
        starts, np.linspace(*writer.temperatures, len(starts)).tolist(), strict=True
    ):
        announce(f"Writing {name}: {start:,} of {len(subjects):,}")
        batch = subjects[start : start + _BATCH]
        prompts = [
            writer.prompts[row % len(writer.prompts)].replace("{}", _subject(example))
            for row, example in enumerate(batch)
        ]
        key = f"{name}-{digest(writer.model, prompts, writer.tokens, temperature)}"
        texts = stages.matrix(key, partial(_answers, writer, prompts, temperature, start))
        for row, (example, text) in enumerate(zip(batch, texts.tolist(), strict=True), start):
            fields = {"generator": writer.model}
            yield Example(text, "generated", name, f"{name}:{row}", example.group, example.language, fields)


def _subject(example: Example) -> str:
    return " ".join(str(example.fields.get("title") or scrub(example.text)).split()[:_SUBJECT_WORDS])


def _answers(writer: Writer, prompts: list[str], temperature: float, seed: int) -> np.ndarray:
    try:
        from copydesk.training.neural.generation import write
    except ImportError as error:
        raise missing_extra("train", "Having a model write examples") from error
    return np.array(write(writer.model, prompts, tokens=writer.tokens, temperature=temperature, seed=seed))
