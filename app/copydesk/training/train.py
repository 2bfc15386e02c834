"""A whole training run: labelled articles in, a bundle and its card out."""

from collections.abc import Iterable
from pathlib import Path

from copydesk.errors import InputError
from copydesk.files.example import Example
from copydesk.training.builder import BundleBuilder, check_output
from copydesk.training.data.corpus import build_corpus
from copydesk.training.fitting import fit_language, kinds_to_train
from copydesk.training.mirror.writer import with_mirrors
from copydesk.training.recalibration import recalibrate
from copydesk.training.recipe import Recipe
from copydesk.training.stages import Stages


def train(
    recipe: Recipe,
    examples: Iterable[Example],
    output: Path,
    *,
    base: BundleBuilder | None = None,
    replace: bool = False,
    only_calibration: bool = False,
    kind: str = "fabricated",
    work: Path | None = None,
) -> str:
    """Write a bundle to `output` and return its id.

    The new checks join those of `base`, and take the place of one only with `replace`. With `only_calibration`, the
    articles recalibrate its checks instead. A plain `fake` label means `kind`. Finished stages are kept under `work`.
    """
    check_output(output)
    stages = Stages(work)
    corpus = build_corpus(with_mirrors(examples, recipe, stages), recipe, kind=kind)
    languages = [code for code in recipe.languages or corpus.rows if corpus.rows.get(code)]
    if not languages:
        dropped = ", ".join(
            f"{count:,} {why}" for tally in corpus.tally.values() for why, count in tally.items()
        )
        raise InputError(
            "too_few_rows", f"No rows are left to train on. Dropped: {dropped or 'none, there were none'}."
        )
    if base and not (replace or only_calibration):
        for language in languages:
            _refuse_to_replace(base, language, kinds_to_train(language, corpus.rows[language], recipe))
    builder = base or BundleBuilder(
        recipe.name, recipe.prior, {str(kind): share for kind, share in recipe.shares.items()}
    )
    for language in languages:
        if not only_calibration:
            model, held_out = fit_language(language, corpus.rows, recipe, stages)
            builder.add(language, model)
        elif language in builder.languages:
            held_out = recalibrate(language, builder.languages[language], corpus.rows[language])
        else:
            raise InputError(
                "unsupported_language",
                f"The bundle has no '{language}' to recalibrate. Leave out --recalibrate to add that language.",
            )
        builder.record(language, held_out)

    builder.notes += [recipe.notes] if recipe.notes and recipe.notes not in builder.notes else []
    builder.recipes.append(recipe.model_dump(mode="json", exclude_defaults=True, exclude={"notes"}))
    for source, tally in sorted(corpus.tally.items()):
        name = source if source not in builder.data else f"{source} ({len(builder.recipes)})"
        builder.data[name] = {"credit": recipe.source(source).credit, "rows": dict(tally.most_common())}
    return builder.write(output)


def _refuse_to_replace(base: BundleBuilder, language: str, kinds: Iterable[str]) -> None:
    known = base.languages[language].detectors if language in base.languages else {}
    if taken := [kind for kind in kinds if kind in known]:
        raise InputError(
            "check_exists",
            f"The base already has a '{taken[0]}' check for '{language}', and training a new one would forget all that "
            "it knows. To add a model or your own style to it, use 'copydesk learn'. To replace it, add --replace.",
        )
