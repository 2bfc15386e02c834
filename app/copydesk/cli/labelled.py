"""The options of every command that reads labelled tables. They are `read_labelled`'s keywords."""

from typing import Annotated, Any

from typer import BadParameter, Option

from copydesk.errors import InputError


def _mapping(pairs: str) -> dict[str, str]:
    from copydesk.files.labels import parse_labels

    try:
        return parse_labels(pairs)
    except InputError as error:
        raise BadParameter(error.message) from None


LabelColumn = Annotated[str | None, Option(help="The column of labels.", metavar="NAME")]
Labels = Annotated[
    Any,
    Option(
        parser=_mapping, help="What your labels mean, such as 0=real,1=generated.", metavar="VALUE=LABEL,..."
    ),
]
