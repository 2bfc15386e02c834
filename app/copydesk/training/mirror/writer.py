"""A recipe's `writer`: mirrors that a small local model writes during training."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice

import numpy as np

from copydesk.errors import InputError, missing_extra
from copydesk.files.example import Example
from copydesk.training.mirror.answers import cleaned
from copydesk.training.mirror.prompts import manner_at, prompt_for, subject_of
from copydesk.training.progress import announce
from copydesk.training.recipe import Recipe, Writer
from copydesk.training.stages import Stages, digest

_BATCH = 128
# A recipe's own prompts are one line each, and hold no more than a headline.
_HEADLINE_WORDS = 18


def with_mirrors(examples: Iterable[Example], recipe: Recipe, stages: Stages) -> Iterator[Example]:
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
        yield from _mirrors(name, writer, subjects, stages)


def _mirrors(name: str, writer: Writer, subjects: Sequence[Example], stages: Stages) -> Iterator[Example]:
    starts = range(0, len(subjects), _BATCH)
    for start, temperature in zip(
        starts, np.linspace(*writer.temperatures, len(starts)).tolist(), strict=True
    ):
        announce(f"Writing {name}: {start:,} of {len(subjects):,}")
        batch = subjects[start : start + _BATCH]
        prompts = [_prompt(writer, example, row) for row, example in enumerate(batch)]
        key = f"{name}-{digest(writer.model, prompts, writer.tokens, temperature)}"
        texts = stages.matrix(key, partial(_answers, writer, prompts, temperature, start))
        for row, (example, answer) in enumerate(zip(batch, texts.tolist(), strict=True), start):
            # Any answer may have been stopped at the writer's limit of tokens.
            if not (text := cleaned(answer, subject=subject_of(example), cut_off=True)):
                continue
            fields = {"generator": writer.model}
            yield Example(text, "generated", name, f"{name}:{row}", example.group, example.language, fields)


def _prompt(writer: Writer, example: Example, row: int) -> str:
    if writer.prompts is None:
        return prompt_for(example, manner_at(row))
    return writer.prompts[row % len(writer.prompts)].replace("{}", subject_of(example, _HEADLINE_WORDS))


def _answers(writer: Writer, prompts: list[str], temperature: float, seed: int) -> np.ndarray:
    try:
        from copydesk.training.neural.generation import write
    except ImportError as error:
        raise missing_extra("train", "Having a model write examples") from error
    return np.array(write(writer.model, prompts, tokens=writer.tokens, temperature=temperature, seed=seed))
