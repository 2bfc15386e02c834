"""A bundle in the making: empty or copied from another, then added to, then written."""

import json
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from copydesk.errors import InputError
from copydesk.model.bundle import (
    FORMAT,
    MANIFEST,
    bundle_folder,
    bundle_id,
    checksum,
    fingerprint,
    read_manifest,
)
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.lessons import ACCENT
from copydesk.model.options import KINDS
from copydesk.model.posterior import split_prior
from copydesk.model.storage import load_languages, save_language
from copydesk.training.card import CARD, render_card
from copydesk.training.figures import kind_figures
from copydesk.training.selection import HeldOut


@dataclass
class BundleBuilder:
    name: str
    prior: float
    shares: dict[str, float]
    notes: list[str] = field(default_factory=list)
    recipes: list[dict[str, Any]] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    lessons: list[dict[str, Any]] = field(default_factory=list)
    languages: dict[str, LanguageChecks] = field(default_factory=dict)

    @classmethod
    def copy_of(cls, bundle: Path | None) -> Self:
        """The bundle in that folder, or the default one."""
        manifest = read_manifest(bundle)
        kept = {
            key: manifest[key] for key in ("name", "prior", "shares", "notes", "recipes", "data", "figures")
        }
        return cls(
            **kept,
            lessons=manifest.get("lessons", []),
            languages=load_languages(manifest, bundle_folder(bundle)),
        )

    def add(self, language: str, model: LanguageChecks) -> None:
        """Take in a language, or new checks for one. A check replaces the one of its kind, and the others stay."""
        old = self.languages.setdefault(language, model)
        if old is model:
            return
        kept = {kind: detector for kind, detector in old.detectors.items() if kind not in model.detectors}
        needed = {
            name for detector in kept.values() for scorer in detector.scorers for name in scorer.families
        }
        if "generated" in kept:
            needed.add(ACCENT)
        else:
            # Every lesson reads the accent, which is fitted with that check.
            self.lessons = [lesson for lesson in self.lessons if lesson["language"] != language]
            for detector in kept.values():
                detector.lessons = []
        old.families = {name: family for name, family in old.families.items() if name in needed}
        names = {
            name: _unused(name, {*needed, *model.families} - ({name} - needed)) for name in model.families
        }
        for detector in model.detectors.values():
            for scorer in detector.scorers:
                scorer.families = [names[name] for name in scorer.families]
        old.families |= {names[name]: family for name, family in model.families.items()}
        detectors = kept | model.detectors
        old.detectors = {kind: detectors[kind] for kind in KINDS if kind in detectors}

    def record(self, language: str, held_out: dict[str, HeldOut]) -> None:
        """Note the held-out figures of some of a language's checks."""
        model = self.languages[language]
        priors = split_prior(self.prior, self.shares, list(model.detectors))
        for kind, part in held_out.items():
            odds = priors[kind] / (1 - self.prior)
            self.figures.setdefault(language, {})[kind] = kind_figures(part, odds, model.bands)

    def write(self, output: Path) -> str:
        """Write the bundle and return its id. A bundle already there is replaced only once this one is whole."""
        check_output(output)
        output = output.resolve()
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
            folder = Path(scratch, "new")
            manifest = {"format": FORMAT, **vars(self)}
            manifest["languages"] = {
                code: save_language(model, folder / code) for code, model in self.languages.items()
            }
            paths = sorted(path for path in folder.rglob("*") if path.is_file())
            manifest["files"] = {path.relative_to(folder).as_posix(): checksum(path) for path in paths}
            manifest["checksum"] = fingerprint(manifest)
            (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
            (folder / CARD).write_text(render_card(manifest), encoding="utf-8")
            # Moved and not overwritten: a running server has the old files mapped. The folder may be a mount.
            output.mkdir(exist_ok=True)
            for path in list(output.iterdir()):
                shutil.move(path, Path(scratch, f"old-{path.name}"))
            for path in list(folder.iterdir()):
                shutil.move(path, output / path.name)
        return bundle_id(manifest)


def check_output(output: Path) -> None:
    """Refuse a folder that holds anything but a bundle, since writing replaces all that is in it."""
    if not output.exists():
        return
    try:
        own = {MANIFEST, CARD, *json.loads((output / MANIFEST).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    paths = [path.relative_to(output).as_posix() for path in output.rglob("*") if path.is_file()]
    if output.is_file() or set(paths) - own:
        raise InputError(
            "output_not_empty",
            f"{output} holds something other than a bundle. Name a new or empty folder for --output.",
        )


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "-new"
    return name
