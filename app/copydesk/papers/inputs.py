"""Finds a paper's data files, and the real news that its tables learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.example import Example
from copydesk.files.labelled import read_labelled
from copydesk.files.read import holds_articles, read_rows
from copydesk.training.progress import announce
from copydesk.training.recipe import Recipe, Source

_BACKGROUND = Source(use={}, background=True, reserve=0)


def read_set(folder: Path, name: str) -> list[Example]:
    """The articles of the file in `folder` that has this name, in any letter case. Both classes are there."""
    formats.check_exist([folder])
    found = [path for path in folder.glob("*") if path.name.casefold() == name.casefold()]
    if not found:
        raise InputError(
            "file_not_found",
            f"There is no {name} in {folder}. Give --data the folder of the paper's own files.",
        )
    examples = [replace(example, source=Path(name).stem) for example in read_labelled(found[:1])]
    if len({example.is_real for example in examples}) < 2:
        raise InputError("one_class", f"{found[0]} must hold both real and fake articles.")
    return examples


def with_background(recipe: Recipe, data: Sequence[Path]) -> tuple[Recipe, list[Path]]:
    """`data`, and the background from beside it if the recipe looks there and `data` has none."""
    if not recipe.background_beside:
        return recipe, list(data)
    formats.check_exist(data)
    recipe, files = _background_in(recipe, data)
    if files:
        return recipe, list(data)
    recipe, files = background_beside(recipe, data[0])
    return recipe, [*data, *files]


def background_folder(recipe: Recipe, data: Path) -> Path:
    return (data if data.is_dir() else data.parent).resolve().parent / recipe.background_beside


def background_beside(recipe: Recipe, data: Path) -> tuple[Recipe, list[Path]]:
    """The background's files in the recipe's folder beside that of `data`, and the recipe that uses them."""
    folder = background_folder(recipe, data)
    recipe, files = _background_in(recipe, [folder] if folder.is_dir() else [])
    if not files:
        raise InputError(
            "no_background",
            f"{recipe.name} learns from real news, and there is none in {folder}. Name files of it: "
            "with --background to reproduce, or after --data to train.",
        )
    announce(f"Taking the background from {folder}")
    return recipe, files


def _background_in(recipe: Recipe, paths: Sequence[Path]) -> tuple[Recipe, list[Path]]:
    """The recipe's own background sources or, failing those, any table that it does not name."""
    files = [path for path in formats.walk(paths, _is_table) if _is_table(path)]
    if named := [path for path in files if recipe.source(_source(path)).background]:
        return recipe, named
    others = [path for path in files if _source(path) not in recipe.sources]
    return with_any_background(recipe) if others else recipe, others


def with_any_background(recipe: Recipe) -> Recipe:
    """The recipe, taking the real articles of every source that it does not name as background."""
    return recipe.model_copy(update={"other_sources": _BACKGROUND})


def read_background(paths: Sequence[Path]) -> Iterator[Example]:
    """The articles in tables, documents and folders, but for those that have a label other than real."""
    formats.check_exist(paths)
    for path in formats.walk(paths, holds_articles):
        try:
            yield from (example for example in read_labelled([path]) if example.is_real)
        except InputError as error:
            if error.code != "no_label_column":
                raise
            yield from _unlabelled(path)


def _unlabelled(path: Path) -> Iterator[Example]:
    source = _source(path) if _is_table(path) else "documents"
    for row in read_rows([path]):
        if row.error:
            raise InputError(row.error.code, f"{row.source}: {row.error.message}")
        yield Example(str(row.text), "real", source, row.source, row.source)


def _is_table(path: Path) -> bool:
    return formats.format_by_name(path.name) in formats.TABLES


def _source(path: Path) -> str:
    return formats.split_name(path.name)[0]
