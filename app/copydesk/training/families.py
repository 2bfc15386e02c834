"""Fits a feature family, and measures samples with it without leaking their labels."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import import_module

import numpy as np

from copydesk.cpus import available_cpus
from copydesk.errors import InputError, missing_extra
from copydesk.features import FAMILIES
from copydesk.features.component import Floats
from copydesk.features.family import Family, Learner, Sample
from copydesk.model.bundle import bundle_folder, read_manifest
from copydesk.model.storage import load_family
from copydesk.text.article import Article
from copydesk.training.progress import announce, track
from copydesk.training.recipe import Spec
from copydesk.training.stages import Stages, code_digest, digest

# The families that torch fits, and the module whose `learner` does it.
_NEURAL = {
    "encoder": "copydesk.training.neural.finetuning",
    "multilingual": "copydesk.training.neural.distilling",
    "reader": "copydesk.training.neural.reading",
}


@dataclass(frozen=True)
class Fitted:
    """The `family` to serve, and its twin `without` each fold if it learns from labels. `key` names the fit."""

    name: str
    key: str
    family: Family
    without: dict[int, Family] = field(default_factory=dict)


def fit_family(
    name: str, spec: Spec, background: Sequence[Article], samples: Sequence[Sample], stages: Stages
) -> Fitted:
    """The family of `spec`, fitted on the samples if it is supervised and otherwise on the background."""
    family = FAMILIES.create(spec)
    settings = {k: v for k, v in FAMILIES.describe(family).items() if k not in family.reading_settings}
    code = code_digest(type(family).__module__, _NEURAL.get(spec["type"], ""))
    if family.supervised:
        key = f"{name}-{digest(settings, code, samples=samples)}"
        return _fit_supervised(Fitted(name, key, family), samples, stages)
    if type(family).fit is Family.fit:
        return Fitted(name, f"{name}-{digest(settings, code)}", family)
    if not background:
        raise InputError(
            "no_background",
            f"The family '{name}' learns from real news, and there is none. Add files of real articles, "
            "and set background = true for them in the recipe.",
        )
    announce(f"Fitting {name}")
    key = f"{name}-{digest(settings, code, articles=background)}"
    return Fitted(name, key, stages.family(key, family, lambda: family.fit(background, [])))


def carry_family(name: str, spec: Spec, language: str) -> Fitted:
    """The default bundle's family of that name, read as `spec` says."""
    manifest = read_manifest()
    if name not in manifest["languages"].get(language, {}).get("families", {}):
        raise InputError(
            "invalid_recipe", f"The default bundle has no family '{name}' in '{language}' to carry."
        )
    entry, files = manifest["languages"][language]["families"][name], manifest["files"]
    entry |= {key: spec[key] for key in FAMILIES[entry["type"]].reading_settings if key in spec}
    family = load_family(entry, bundle_folder(None) / language / name)
    own = [checksum for path, checksum in files.items() if path.startswith(f"{language}/{name}/")]
    return Fitted(name, f"{name}-{digest(own, code_digest(type(family).__module__))}", family)


def _fit_supervised(unfitted: Fitted, samples: Sequence[Sample], stages: Stages) -> Fitted:
    name, key, family = unfitted.name, unfitted.key, unfitted.family
    folds = [] if family.fitted_once else sorted({sample.fold for sample in samples if sample.fold >= 0})
    masks = {key: np.ones(len(samples), np.bool_)} | {
        f"{key}-without-{fold}": np.array([sample.teaches(fold) for sample in samples]) for fold in folds
    }
    announce(f"Fitting {name} on {len(samples):,} pieces" + ", and again without each fold" * bool(folds))
    learn = None if all(map(stages.has_family, masks)) else _learner(unfitted, samples, stages)

    def fit(stage: str) -> Family:
        return stages.family(stage, family, lambda: family.with_state(learn(masks[stage]) if learn else {}))

    with ThreadPoolExecutor(available_cpus()) as threads:
        whole, *parts = threads.map(fit, masks)
    return Fitted(name, key, whole, dict(zip(folds, parts, strict=True)))


def _learner(unfitted: Fitted, samples: Sequence[Sample], stages: Stages) -> Learner:
    module = _NEURAL.get(FAMILIES.describe(unfitted.family)["type"])
    if not module:
        return unfitted.family.learner(samples)
    try:
        trainer = import_module(module)
    except ImportError as error:
        raise missing_extra("train", f"Fitting the family '{unfitted.name}'") from error
    return trainer.learner(unfitted.family, samples, stages.checkpoint(unfitted.key))


def measure(fitted: Fitted, samples: Sequence[Sample], stages: Stages) -> Floats:
    """A row of the family's features for each sample, from a fit that saw neither it nor its fold."""
    family = fitted.family

    def compute(samples: Sequence[Sample]) -> Floats:
        if not family.supervised:
            rows = family.transform_many([sample.article for sample in samples])
            return np.array(list(track(rows, f"Measuring {fitted.name}", len(samples))))
        # Only a family that is too slow to fit twice spends its time outside the interpreter's lock.
        with ThreadPoolExecutor(available_cpus() if family.fitted_once else 1) as threads:
            rows = threads.map(lambda s: fitted.without.get(s.fold, family).transform(s.article), samples)
            return np.array(list(track(rows, f"Measuring {fitted.name}", len(samples))))

    assert not family.fitted_once or all(sample.reserved for sample in samples)
    return stages.rows(f"{fitted.key}-{digest(family.settings)}", samples, compute)[
        :, family.columns(samples[0].kind)
    ]
