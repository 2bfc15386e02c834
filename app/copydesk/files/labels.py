"""The words and numbers that people label articles with, and what each one means."""

from collections.abc import Mapping, Sequence

from copydesk.errors import InputError
from copydesk.files.columns import Column, fold
from copydesk.files.example import LABELS
from copydesk.files.grid import is_blank

_WORDS = {
    **{label: label for label in LABELS},
    **dict.fromkeys(("true", "genuine", "verdadero", "verdadera", "verdadeiro", "verdadeira"), "real"),
    **dict.fromkeys(("false", "falso", "falsa"), "fake"),
    **dict.fromkeys(("ai", "machine", "aigenerated", "machinegenerated"), "generated"),
}
_YES = ("1", "true", "yes", "y", "t", "si", "verdadero", "verdadeiro", "sim")
_NO = ("0", "false", "no", "n", "f", "falso", "nao")
# A column that asks a question, with what yes and no then mean.
_QUESTIONS = {
    prefix + word: answers
    for words, answers in {
        ("fake", "fakenews", "false", "falso", "falsa"): ("fake", "real"),
        ("real", "true", "verdadero", "verdadera"): ("real", "fake"),
        ("generated", "ai", "aigenerated"): ("generated", "real"),
        ("fabricated",): ("fabricated", "real"),
    }.items()
    for word in words
    for prefix in ("", "is", "es")
}
_LABEL_NAMES = (
    ("label", "labels", "etiqueta"),
    tuple(_QUESTIONS),
    ("class", "clase", "target", "verdict", "veracity", "veredicto"),
    ("category", "categoria"),
)
_LONGEST_QUOTED = 30


def label_column_named(given: str | None) -> Column:
    return Column("label", _LABEL_NAMES, given)


def parse_labels(pairs: str) -> dict[str, str]:
    """'0=real,1=generated' as a mapping for `read_labelled`."""
    mapping: dict[str, str] = {}
    for pair in pairs.split(","):
        value, _, label = (part.strip() for part in pair.rpartition("="))
        if not value or mapping.setdefault(value, label) != label:
            raise InputError(
                "invalid_option", f"--labels has {pair!r}. Give each value once, as in 0=real,1=generated."
            )
    return mapping


class LabelMeanings:
    """Turns a table's values into `LABELS`. The user's own `mapping` comes before the usual words."""

    def __init__(self, mapping: Mapping[object, str]) -> None:
        for value, label in mapping.items():
            if _word(label) not in _WORDS:
                raise InputError(
                    "invalid_option",
                    f"--labels maps {value!r} to {label!r}, which is not one of {', '.join(LABELS)}.",
                )
        self._own = {_word(value): _WORDS[_word(label)] for value, label in mapping.items()}

    def check_sense(self, values: Sequence[object], column: str, where: str) -> None:
        """True means real under 'label', but might mean fake under a name such as 'hoax'."""
        is_known = label_column_named(None).candidates([column])
        unmapped = [value for value in values if _word(value) not in self._own]
        if not is_known and unmapped and all(_word(value) in ("true", "false") for value in unmapped):
            raise _ambiguous(unmapped[0], column, where)

    def label(self, value: object, column: str, where: str) -> str:
        word = _word(value)
        if word in self._own:
            return self._own[word]
        if (answers := _QUESTIONS.get(fold(column))) and word in _YES + _NO:
            return answers[word in _NO]
        if word in _WORDS:
            return _WORDS[word]
        if word in _YES + _NO:
            raise _ambiguous(value, column, where)
        raise InputError(
            "unknown_label",
            f"{where}: The label in column {column!r} is {_described(value)} but must be one of "
            f"{', '.join(LABELS)}. Say what other values mean with --labels, as in 0=real,1=generated. "
            "If the labels are in another column, name it with --label-column.",
        )


def spelled(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _word(value: object) -> str:
    text = "" if value is None else spelled(value).removesuffix(".0")
    return fold(text) if any(map(str.isalpha, text)) else text


def _described(value: object) -> str:
    """The wrong column may hold articles, which a message must not quote."""
    if is_blank(value):
        return "missing"
    text = str(value)
    is_label = len(text) <= _LONGEST_QUOTED and len(text.split()) <= 3
    return repr(value) if is_label else f"a text of {len(text):,} characters"


def _ambiguous(value: object, column: str, where: str) -> InputError:
    return InputError(
        "ambiguous_label",
        f"{where}: The label {value!r:.30} could mean real or fake. Say which with --labels, as in "
        f"0=real,1=generated, or rename the column {column!r} to 'is_fake' or 'is_real'.",
    )
