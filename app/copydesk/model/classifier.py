"""The Classifier: a text in, a verdict out. Every interface goes through it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, Unpack

from copydesk.errors import BundleError, InputError
from copydesk.model.bundle import bundle_folder, bundle_id, read_manifest
from copydesk.model.judging import judge
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.options import DEFAULT_THRESHOLD, KINDS, MAX_CHARS, OptionArguments, Options
from copydesk.model.posterior import split_prior
from copydesk.model.storage import load_languages
from copydesk.model.verdict import Verdict
from copydesk.text.article import Article
from copydesk.text.dateline import blank_dateline
from copydesk.text.language import given_language, preload, read
from copydesk.text.segmenting import segment


class Classifier:
    """A loaded bundle. It is safe to share between threads."""

    def __init__(
        self,
        manifest: Mapping[str, Any],
        languages: Mapping[str, LanguageChecks],
        *,
        max_chars: int = MAX_CHARS,
    ) -> None:
        self._name = bundle_id(dict(manifest))
        self._prior: float = manifest["prior"]
        self._shares: dict[str, float] = manifest["shares"]
        self._languages = languages
        self._vocabularies = {language: model.vocabulary for language, model in languages.items()}
        self._max_chars = max_chars

    @classmethod
    def load(cls, bundle: str | Path | None = None, *, max_chars: int = MAX_CHARS) -> Self:
        """The bundle in that folder, or the default one, checked and warm. Raises BundleError."""
        folder = bundle_folder(bundle)
        manifest = read_manifest(folder)
        try:
            languages = load_languages(manifest, folder)
        except InputError as error:
            raise BundleError(
                "bundle_too_new",
                f"The bundle in {folder} has a part that this release lacks. {error} Upgrade Copydesk.",
            ) from error
        preload()
        for code, model in languages.items():
            article = segment("One sentence warms each family.", code)
            for family in model.families.values():
                family.transform(article)
        return cls(manifest, languages, max_chars=max_chars)

    def info(self) -> dict[str, Any]:
        """The bundle's name, its kinds for each language, and its defaults."""
        languages = {code: list(model.detectors) for code, model in self._languages.items()}
        kinds = [kind for kind in KINDS if any(kind in known for known in languages.values())]
        return {
            "bundle": self._name,
            "languages": languages,
            "kinds": kinds,
            "prior": self._prior,
            "prior_shares": split_prior(1, self._shares, kinds),
            "threshold": DEFAULT_THRESHOLD,
        }

    def classify(self, text: str, **options: Unpack[OptionArguments]) -> Verdict:
        """The verdict on one article. Raises InputError for a text or an option that cannot be used."""
        return self.classify_with(text, Options(**options))

    def classify_many(self, texts: Iterable[str], **options: Unpack[OptionArguments]) -> Iterator[Verdict]:
        """The verdict on each text in turn, read lazily. A text that cannot be used raises InputError."""
        if isinstance(texts, str):
            raise InputError("invalid_text", "classify_many takes several texts. For one, call classify.")
        checked = Options(**options)
        return (self.classify_with(text, checked) for text in texts)

    def check_options(self, options: Options) -> None:
        """Raises InputError if the options name a language that the bundle lacks, or a check that it lacks there."""
        if options.language is not None:
            language = given_language(options.language, self._languages)
            _checks(options.checks, self._languages[language], language)

    def classify_with(self, text: str, options: Options) -> Verdict:
        """As `classify`, for options that many texts share."""
        article = self._read(text, options.language)
        checks = self._languages[article.language]
        kinds = _checks(options.checks, checks, article.language)
        priors = split_prior(float(options.prior or self._prior), self._shares, kinds)
        return judge(article, checks, priors, options, self._name)

    def _read(self, text: str, language: str | None) -> Article:
        if not isinstance(text, str):
            raise InputError(
                "invalid_text", f"The text must be a string, and this is a {type(text).__name__}."
            )
        if len(text) > self._max_chars:
            raise InputError(
                "text_too_long",
                f"This text has {len(text):,} characters and the limit is {self._max_chars:,}. "
                "Split it, or raise COPYDESK_MAX_CHARS (in Python, max_chars).",
            )
        return read(blank_dateline(text), language, self._vocabularies)


def _checks(asked: Sequence[str] | None, model: LanguageChecks, language: str) -> list[str]:
    if missing := [kind for kind in asked or () if kind not in model.detectors]:
        raise InputError(
            "unsupported_check",
            f"The bundle has no '{missing[0]}' check for '{language}'. It has {', '.join(model.detectors)}.",
        )
    return [kind for kind in model.detectors if asked is None or kind in asked]
