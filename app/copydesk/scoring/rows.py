"""From rows to verdicts, in whichever process is asked. A bad row gets an error in its place."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from threadpoolctl import ThreadpoolController

from copydesk.errors import BundleError, CopydeskError, InputError
from copydesk.files.read import Document, InputRow, as_row
from copydesk.model.bundle import bundle_id, read_manifest
from copydesk.model.options import MAX_CHARS, Options
from copydesk.model.verdict import Verdict
from copydesk.scoring.failures import as_bug

if TYPE_CHECKING:
    from copydesk.model.classifier import Classifier

Result = Verdict | CopydeskError

_LOADING = threading.Lock()


@dataclass(frozen=True)
class PinnedBundle:
    """A bundle's folder and the name that it had there, so that every worker scores with the same one."""

    folder: Path | None
    name: str
    max_chars: int = MAX_CHARS

    @classmethod
    def at(cls, folder: Path | str | None = None, *, max_chars: int = MAX_CHARS) -> Self:
        """The bundle in that folder, or the default one. Raises BundleError."""
        path = None if folder is None else Path(folder).absolute()
        return cls(path, bundle_id(read_manifest(path)), max_chars)

    def classifier(self) -> "Classifier":
        """Loaded once in each process."""
        # A Dask worker's threads start together.
        with _LOADING:
            return _load(self)

    def info(self) -> dict[str, Any]:
        """`Classifier.info`. Asking a new worker for it has the worker load the bundle."""
        return self.classifier().info()


def score_rows(
    bundle: PinnedBundle, items: Iterable[InputRow | Document], options: Options
) -> list[tuple[InputRow, Result]]:
    """Each item as a row, with its result. Raises InputError for options that would fail in every row."""
    classifier = bundle.classifier()
    classifier.check_options(options)
    # A Dask worker or the caller's own process may have started a BLAS thread for every core.
    with _thread_pools().limit(limits=1):
        return [
            (row, row.error or score_text(classifier, row.text or "", options)) for row in map(as_row, items)
        ]


def score_text(classifier: "Classifier", text: str, options: Options) -> Result:
    try:
        return classifier.classify_with(text, options)
    except InputError as error:
        return error
    except MemoryError:
        # No fault of this article's, so it must not be recorded as its result.
        raise
    except Exception as error:
        # Otherwise one odd article would stop every attempt at a long run in the same place.
        return as_bug(error)


@lru_cache(maxsize=2)
def _load(bundle: PinnedBundle) -> "Classifier":
    from copydesk.model.classifier import Classifier

    classifier = Classifier.load(bundle.folder, max_chars=bundle.max_chars)
    if (found := classifier.info()["bundle"]) != bundle.name:
        raise BundleError(
            "bundle_mismatch",
            f"A worker found the bundle {found}, but work began with {bundle.name}. "
            "Give every machine the same bundle, and start again.",
        )
    return classifier


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the libraries takes milliseconds. Call it once the bundle has loaded them."""
    return ThreadpoolController()
