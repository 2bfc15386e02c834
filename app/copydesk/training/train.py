"""A whole training run: labelled articles in, a bundle and its card out."""

from collections.abc import Iterable
from pathlib import Path

from copydesk.errors import InputError
from copydesk.files.example import Example
from copydesk.training.data.corpus import build_corpus
from copydesk.training.data.written import with_written
from copydesk.training.draft import Draft, check_output
from copydesk.training.fitting import fit_language
from copydesk.training.recalibration import recalibrate
from copydesk.training.recipe import Recipe
from copydesk.training.stages import Stages


def train(
    recipe: Recipe,
    examples: Iterable[Example],
    output: Path,
    *,
    base: Draft | None = None,
    only_calibration: bool = False,
    kind: str = "fabricated",
    work: Path | None = None,
) -> str:
    """Write a bundle to `output` and return its id.

    The new checks join those of `base`. With `only_calibration`, the articles recalibrate its checks instead. A plain
    `fake` label means `kind`. Finished stages are kept under `work`.
    """
    check_output(output)
    stages = Stages(work)
    corpus = build_corpus(with_written(examples, recipe, stages), recipe, kind=kind)
    languages = [code for code in recipe.languages or corpus.rows if corpus.rows.get(code)]
    if not languages:
        dropped = ", ".join(
            f"{count:,} {why}" for tally in corpus.tally.values() for why, count in tally.items()
        )
        raise InputError(
            "too_few_rows", f"No rows are left to train on. Dropped: {dropped or 'none, there were none'}."
        )
    draft = base or Draft(
        recipe.name, recipe.prior, {str(kind): share for kind, share in recipe.shares.items()}
    )
    for language in languages:
        if not only_calibration:
            model, held_out = fit_language(language, corpus.rows, recipe, stages)
            draft.add(language, model)
        elif language in draft.languages:
            held_out = recalibrate(language, draft.languages[language], corpus.rows[language])
        else:
            raise InputError(
                "unsupported_language",
                f"The bundle has no '{language}' to recalibrate. Leave out --recalibrate to add that language.",
            )
        draft.record(language, held_out)

    draft.notes += [recipe.notes] if recipe.notes and recipe.notes not in draft.notes else []
    draft.recipes.append(recipe.model_dump(mode="json", exclude_defaults=True, exclude={"notes"}))
    for source, tally in sorted(corpus.tally.items()):
        name = source if source not in draft.data else f"{source} ({len(draft.recipes)})"
        draft.data[name] = {"credit": recipe.source(source).credit, "rows": dict(tally.most_common())}
    return draft.write(output)
