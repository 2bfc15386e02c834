"""A bundle's folder and manifest. This module is light, so a server can check a bundle before it starts workers."""

import hashlib
import json
from pathlib import Path
from typing import Any

from copydesk.errors import BundleError

FORMAT = 2
MANIFEST = "manifest.json"
_REMEDY = "Copy or train the bundle again, or reinstall Copydesk to restore the default one."


def bundle_folder(folder: str | Path | None) -> Path:
    """`folder`, or that of the default bundle: beside a checkout's code, or inside an installed package."""
    if folder is not None:
        return Path(folder)
    package = Path(__file__).parents[1]
    checkout = package.parents[1] / "models"
    return checkout if package.parent.name == "app" and checkout.is_dir() else package / "models"


def read_manifest(folder: str | Path | None = None) -> dict[str, Any]:
    """The manifest of a bundle whose format this release knows and whose files are all intact."""
    folder = bundle_folder(folder)
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise BundleError(
                "bundle_too_new",
                f"The bundle in {folder} has format {manifest['format']}, and this release reads up to "
                f"{FORMAT}. Upgrade Copydesk.",
            )
        if manifest["checksum"] != fingerprint(manifest):
            raise damaged(folder, f"{MANIFEST} has been changed")
    except (FileNotFoundError, NotADirectoryError) as error:
        raise BundleError(
            "bundle_missing",
            f"There is no bundle in {folder}: it has no {MANIFEST}. Name the folder that 'copydesk train' wrote.",
        ) from error
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error})") from error
    for name, expected in manifest["files"].items():
        try:
            if checksum(folder / name) != expected:
                raise damaged(folder, f"{name} does not match its checksum")
        except OSError as error:
            raise damaged(folder, f"{name} cannot be read ({error.strerror})") from error
    return manifest


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(manifest: dict[str, Any]) -> str:
    """A checksum of everything in the manifest, which includes the checksums of the files."""
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def bundle_id(manifest: dict[str, Any]) -> str:
    return f"{manifest['name']}-{manifest['checksum'][:8]}"


def damaged(folder: Path, cause: str) -> BundleError:
    return BundleError("bundle_damaged", f"The bundle in {folder} is damaged: {cause}. {_REMEDY}")
