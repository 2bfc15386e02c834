"""The formats by their names, and which files of a folder to read."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath

from copydesk.errors import InputError

STDIN = Path("-")
DOCUMENTS = {
    "text": (".txt", ".text"),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "pdf": (".pdf",),
}
TABLES = {
    "csv": (".csv", ".tsv", ".tab"),
    "workbook": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
}
# Files that hold documents.
CONTAINERS = {"mail": (".eml",), "mhtml": (".mhtml", ".mht"), "warc": (".warc", ".wet")}
# These hold articles too, so in a folder they get an error instead of being passed over.
UNREAD_TABLES = (".numbers", ".fods")
UNREAD = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), "Save it as .docx or plain text."),
    **dict.fromkeys(UNREAD_TABLES, "Save it as .xlsx or CSV."),
    **dict.fromkeys((".msg", ".mbox"), "Save each message as .eml."),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".rar"), "Unpack it first."),
}
COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")
_BY_SUFFIX = {
    suffix: name for name, suffixes in (DOCUMENTS | TABLES | CONTAINERS).items() for suffix in suffixes
}


def split_name(name: str) -> tuple[str, str]:
    """'News.JSONL.gz' gives ('News', '.jsonl')."""
    path = PurePath(name)
    if path.suffix.lower() in COMPRESSIONS:
        path = path.with_suffix("")
    return path.stem, path.suffix.lower()


def format_by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(split_name(name)[1])


def may_hold_articles(name: str) -> bool:
    return format_by_name(name) is not None or split_name(name)[1] in UNREAD


def unsupported(name: str) -> InputError:
    remedy = UNREAD.get(split_name(name)[1], f"The name must end in one of {', '.join(_BY_SUFFIX)}.")
    return InputError("unsupported_format", f"Copydesk does not read this kind of file. {remedy}")


def check_exist(paths: Iterable[Path]) -> None:
    for path in paths:
        if path != STDIN and not path.exists():
            raise InputError("file_not_found", f"There is no file or folder {path}.")


def walk(paths: Iterable[Path], wanted: Callable[[Path], bool]) -> Iterator[Path]:
    """Each file that is named, and the `wanted` files under each folder, in sorted order."""
    for path in paths:
        if path != STDIN and path.is_dir():
            yield from filter(wanted, _files_under(path, ()))
        else:
            yield path


def _files_under(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # A link that leads back up.
        return
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (a million names take less room than their paths)
    except OSError as error:
        raise InputError("unreadable_file", f"Cannot list {folder}: {error.strerror}.") from None
    for name in names:
        # Office keeps a lock file, ~$name, beside each open document.
        if not name.startswith((".", "~$")) and name != "__MACOSX":
            path = folder / name
            yield from _files_under(path, (*above, real)) if path.is_dir() else [path]
