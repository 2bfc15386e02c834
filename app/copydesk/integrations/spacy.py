"""Copydesk as a spaCy component: `nlp.add_pipe("copydesk")`."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from copydesk.errors import InputError
from copydesk.model.options import DEFAULT_THRESHOLD, OptionArguments, Options
from copydesk.model.verdict import Verdict

# The verdict is kept as plain data, so that a Doc can be saved and sent between processes.
_KEY = "copydesk"


class CopydeskComponent:
    """Sets `doc._.copydesk` to a Verdict.

    For a text that cannot be scored it is None, and `doc._.copydesk_error` is the InputError.
    """

    def __init__(self, bundle: str | None, options: OptionArguments) -> None:
        # spaCy imports this module whenever any pipeline is made, so the model is imported only on use.
        from copydesk.model.classifier import Classifier

        Options(**options)
        self._bundle, self._options = bundle, options
        self._classifier = Classifier.load(bundle)

    def __call__(self, doc: Doc) -> Doc:
        try:
            doc.user_data[_KEY] = {"verdict": self._classifier.classify(doc.text, **self._options).to_dict()}
        except InputError as error:
            doc.user_data[_KEY] = {"error": error.to_dict()}
        return doc

    def __reduce__(self) -> tuple[Any, ...]:
        return CopydeskComponent, (self._bundle, self._options)


@Language.factory(
    "copydesk",
    assigns=["doc._.copydesk", "doc._.copydesk_error"],
    default_config={
        **dict.fromkeys(("bundle", "language", "checks", "prior")),
        "threshold": DEFAULT_THRESHOLD,
        "explain": False,
    },
)
def make_component(
    nlp: Language,
    name: str,
    bundle: str | None,
    language: str | None,
    checks: list[str] | None,
    prior: float | None,
    threshold: float,
    explain: bool,
) -> CopydeskComponent:
    return CopydeskComponent(
        bundle,
        OptionArguments(language=language, checks=checks, prior=prior, threshold=threshold, explain=explain),
    )


def _verdict(doc: Doc) -> Verdict | None:
    fields = doc.user_data.get(_KEY, {}).get("verdict")
    return None if fields is None else Verdict.from_dict(fields)


def _error(doc: Doc) -> InputError | None:
    fields = doc.user_data.get(_KEY, {}).get("error")
    return None if fields is None else InputError(**fields)


Doc.set_extension("copydesk", getter=_verdict, force=True)
Doc.set_extension("copydesk_error", getter=_error, force=True)
