"""A training article after cleaning, with its place in the splits."""

from dataclasses import dataclass

from copydesk.text.article import Article


@dataclass(frozen=True, slots=True)
class Row:
    """`label` is `real` or a kind. `head` is the sort of fake that it is.

    `families` names each family of models in the recipe's `left_out` that may have had a hand in it. A `background` row
    is part of the text behind the tables, so no SVM may see it.
    """

    article: Article
    label: str
    source: str
    group: str
    fold: int
    domain: str = ""
    head: str = ""
    reserved: bool = False
    background: bool = False
    families: tuple[str, ...] = ()
    title: str = ""
