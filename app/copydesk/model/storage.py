"""Writes a language's model as plain arrays and a JSON description, and reads it back. Nothing is pickled."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from copydesk.features import FAMILIES
from copydesk.features.family import Family
from copydesk.model.calibrated import Calibrated
from copydesk.model.calibration import CALIBRATIONS
from copydesk.model.detector import Detector, Limits
from copydesk.model.estimators import ESTIMATORS
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.lessons import Lesson

_STAGES = ("first", "second")


def save_language(model: LanguageChecks, folder: Path) -> dict[str, Any]:
    """Write the arrays under `folder`, and return the language's entry in the manifest."""
    folder.mkdir(parents=True)
    np.save(folder / "vocabulary.npy", model.vocabulary)
    return {
        "bands": model.bands,
        "families": {name: save_family(family, folder / name) for name, family in model.families.items()},
        "detectors": {
            kind: _save_detector(found, folder / f"{kind}.npz") for kind, found in model.detectors.items()
        },
    }


def load_languages(manifest: dict[str, Any], folder: Path) -> dict[str, LanguageChecks]:
    """Each language of the bundle in `folder`."""
    return {code: _load_language(entry, folder / code) for code, entry in manifest["languages"].items()}


def _load_language(entry: dict[str, Any], folder: Path) -> LanguageChecks:
    return LanguageChecks(
        np.load(folder / "vocabulary.npy"),
        {name: load_family(spec, folder / name) for name, spec in entry["families"].items()},
        {
            kind: _load_detector(kind, spec, folder / f"{kind}.npz")
            for kind, spec in entry["detectors"].items()
        },
        entry["bands"],
    )


def save_family(family: Family, folder: Path) -> dict[str, Any]:
    for name, value in family.state.items():
        folder.mkdir(parents=True, exist_ok=True)
        if isinstance(value, bytes):
            (folder / name).write_bytes(value)
        else:
            np.save(folder / f"{name}.npy", value, allow_pickle=False)
    return {**FAMILIES.describe(family), "state": sorted(family.state)}


def load_family(spec: dict[str, Any], folder: Path) -> Family:
    family = FAMILIES.create({key: value for key, value in spec.items() if key != "state"})
    for name in spec["state"]:
        # Mapped, so that workers share the tables. A plain view of a memmap is quicker to index.
        is_file = "." in name
        family.state[name] = (
            (folder / name).read_bytes()
            if is_file
            else np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
        )
    return family


def _save_detector(detector: Detector, path: Path) -> dict[str, Any]:
    entry: dict[str, Any] = {"limits": asdict(detector.limits), **{stage: {} for stage in _STAGES}}
    entry["lessons"] = [asdict(lesson) for lesson in detector.lessons]
    arrays: dict[str, Any] = {}
    for stage in _STAGES:
        for size, scorer in getattr(detector, stage).items():
            entry[stage][size] = {
                "families": scorer.families,
                "classifier": ESTIMATORS.describe(scorer.estimator),
                "calibration": CALIBRATIONS.describe(scorer.calibration),
            }
            arrays[f"{stage}.{size}.scaling"] = scorer.scaling
            if scorer.real is not None:
                arrays[f"{stage}.{size}.real"] = scorer.real
            for role, part in (("classifier", scorer.estimator), ("calibration", scorer.calibration)):
                arrays |= {f"{stage}.{size}.{role}.{name}": value for name, value in part.state.items()}
    np.savez(path, **arrays)
    return entry


def _load_detector(kind: str, entry: dict[str, Any], path: Path) -> Detector:
    with np.load(path) as archive:
        arrays = dict(archive)

    def scorer(prefix: str, spec: dict[str, Any]) -> Calibrated:
        estimator, calibration = (
            ESTIMATORS.create(spec["classifier"]),
            CALIBRATIONS.create(spec["calibration"]),
        )
        for role, part in ((f"{prefix}.classifier.", estimator), (f"{prefix}.calibration.", calibration)):
            part.state = {
                name.removeprefix(role): value for name, value in arrays.items() if name.startswith(role)
            }
        return Calibrated(
            spec["families"],
            estimator,
            calibration,
            arrays[f"{prefix}.scaling"],
            arrays.get(f"{prefix}.real"),
        )

    first, second = (
        {size: scorer(f"{stage}.{size}", s) for size, s in entry[stage].items()} for stage in _STAGES
    )
    return Detector(
        kind,
        Limits(**entry["limits"]),
        first,
        second,
        [Lesson(**lesson) for lesson in entry.get("lessons", ())],
    )
