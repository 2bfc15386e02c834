"""Builds each language's rows from labelled examples, and keeps count of what was dropped and why."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing import get_context

from copydesk.cpus import available_cpus
from copydesk.files.example import KIND_OF_LABEL, Example
from copydesk.text.article import SENTENCE_END, Article
from copydesk.text.language import identify
from copydesk.text.segmenting import Segmenter, segment
from copydesk.training.data.repeats import near_duplicates, without_boilerplate
from copydesk.training.data.row import Row
from copydesk.training.data.scrubbing import is_refusal, scrub
from copydesk.training.data.splits import join_stories, split, unit_of
from copydesk.training.progress import announce
from copydesk.training.recipe import Recipe, Source

# Detection errs on odd rows, so a language with less than this share of a file is taken for a mistake.
_STRAY_SHARE = 0.1
# Fewer articles are cleaned sooner than processes start.
_MANY = 20_000
# Training meets a million distinct words again and again, and has the memory to keep them.
_CACHED_TOKENS = 6_000_000


@dataclass
class Corpus:
    """`tally` counts, for each source, the rows used under each label and those dropped for each reason."""

    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    tally: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def build_corpus(examples: Iterable[Example], recipe: Recipe, *, kind: str = "fabricated") -> Corpus:
    """The rows that `recipe` trains on. A plain `fake` label means `kind`."""
    sources = defaultdict(list)
    for example in examples:
        rules = recipe.source(example.source)
        if rules.use or rules.background:
            sources[example.source].append(
                replace(example, label=kind) if example.label == "fake" else example
            )
    corpus = Corpus()
    Segmenter.capacity = _CACHED_TOKENS
    stories = {example.id: example.group for examples in sources.values() for example in examples}
    # Of two copies the first stays, so small sources keep their rows.
    names = sorted(sources, key=lambda name: (len(sources[name]), name))
    files = [
        [replace(e, group=stories.get(e.fields.get("mirror_of", ""), e.group)) for e in sources[name]]
        for name in names
    ]
    announce(f"Cleaning {len(stories):,} articles")
    # Not loky, which restarts a worker whose memory grows and so throws its cache of words away.
    with (
        ProcessPoolExecutor(available_cpus(), get_context("spawn"))
        if len(stories) > _MANY
        else ThreadPoolExecutor(1) as workers
    ):
        # The largest first, so that the workers finish together.
        cleaned = list(workers.map(partial(_clean, recipe=recipe), files[::-1]))[::-1]
    for name, (rows, tally) in zip(names, cleaned, strict=True):
        corpus.tally[name] = tally
        for row in rows:
            corpus.rows[row.article.language].append(row)
    for language, rows in corpus.rows.items():
        # People's text first: a machine row that mostly repeats it is a light polish, and no fake.
        rows.sort(key=lambda row: row.label == "generated")
        copies = near_duplicates([row.article for row in rows]) if recipe.scrub else [False] * len(rows)
        for row, is_copy in zip(rows, copies, strict=True):
            corpus.tally[row.source]["near-duplicate" if is_copy else row.label] += 1
        corpus.rows[language] = join_stories(
            [row for row, is_copy in zip(rows, copies, strict=True) if not is_copy]
        )
    return corpus


def with_languages(examples: Sequence[Example]) -> list[Example]:
    """One file's examples, with the language detected where it is not stated."""
    found = [example.language or identify(example.text) for example in examples]
    counts = Counter(found)
    usual = counts.most_common(1)[0][0]
    return [
        example
        if example.language
        else replace(example, language=language if counts[language] >= _STRAY_SHARE * len(found) else usual)
        for example, language in zip(examples, found, strict=True)
    ]


def _clean(examples: Sequence[Example], recipe: Recipe) -> tuple[list[Row], Counter[str]]:
    Segmenter.capacity = _CACHED_TOKENS
    tally: Counter[str] = Counter()
    return list(_rows(with_languages(examples), recipe, tally)), tally


def _rows(examples: Sequence[Example], recipe: Recipe, tally: Counter[str]) -> Iterator[Row]:
    rules = recipe.source(examples[0].source)
    kept, articles = [], []
    for example in examples:
        article = None if (reason := _reason_to_drop(example, recipe)) else _article(example, recipe)
        if article and article.word_count:
            kept.append(example)
            articles.append(article)
        else:
            tally[reason or "no words"] += 1
    if kept and recipe.scrub:
        articles = without_boilerplate(articles, [example.group for example in kept])
    places = split(kept, rules, recipe.folds, recipe.seed)
    for example, article, (fold, reserved) in zip(kept, articles, places, strict=True):
        label = "real" if example.is_real else KIND_OF_LABEL.get(example.label, "generated")
        yield Row(
            article,
            label,
            example.source,
            example.group,
            fold,
            domain=rules.domain or str(example.fields.get("domain") or ""),
            head=_head(example, label, recipe),
            reserved=reserved,
            background=rules.background and label == "real" and not reserved,
            families=_families(example, recipe) if label == "generated" else (),
            title=str(example.fields.get("title") or ""),
        )


def _head(example: Example, label: str, recipe: Recipe) -> str:
    if label == "fabricated":
        rules = recipe.source(example.source)
        return "satire" if example.label == "satire" or _is_listed(example, rules, rules.satire) else "hoaxes"
    return generator_family(example, recipe) if label == "generated" else ""


def generator_family(example: Example, recipe: Recipe) -> str:
    """The first of the recipe's generator families whose pattern is found in the row's attack, generator and mode."""
    columns = ("attack", "generator", "mode")
    described = " ".join(str(example.fields.get(column) or "") for column in columns).lower()
    return next((name for name, pattern in recipe.generators.items() if pattern.search(described)), "")


def _families(example: Example, recipe: Recipe) -> tuple[str, ...]:
    """By the generator alone, so that a family's text is still its own after a paraphrase."""
    generator = str(example.fields.get("generator") or "").lower()
    return tuple(name for name, pattern in recipe.left_out.items() if pattern.search(generator))


def _reason_to_drop(example: Example, recipe: Recipe) -> str | None:
    rules = recipe.source(example.source)
    if recipe.languages and example.language not in recipe.languages:
        return "other language"
    if _is_listed(example, rules, rules.omit) or (rules.only_real and not example.is_real):
        return "left out"
    if example.label == "mixed" and not _human_prefix(example):
        return "polished or mixed"
    if example.label == "generated" and is_refusal(example.text):
        return "refusal"
    return None


def _is_listed(example: Example, rules: Source, units: Sequence[str]) -> bool:
    return unit_of(example, rules.split_by) in map(str.casefold, units)


def _human_prefix(example: Example) -> int:
    return int(float(example.fields.get("human_prefix_chars") or 0))


def _article(example: Example, recipe: Recipe) -> Article:
    text, prefix = example.text, _human_prefix(example)
    text = text[prefix:]
    for pattern, replacement in recipe.source(example.source).repairs:
        text = pattern.sub(replacement, text)
    article = segment(scrub(text) if recipe.scrub else text, str(example.language))
    if not (recipe.scrub and article.punctuated and len(article.sentences) > 2):
        return article
    # Sentences cut short, by a token limit or where the human opening ended, would mark their class.
    is_unfinished = not (article.flags[article.sentences[-1] :] & SENTENCE_END).any()
    return article.sentence_part(int(prefix > 0), len(article.sentences) - is_unfinished)
