"""Takes out of training text what would give its label away. Both classes get the same treatment."""

import re

from copydesk.text.dateline import blank_dateline

_REFUSAL = re.compile(
    "|".join(
        (
            r"^\W*(?:I'm sorry|I am sorry|I apologi[sz]e|Sorry|Unfortunately),? (?:but )?(?:as an? |I[ '])",
            r"^\W*(?:As an AI|As a (?:responsible|language|helpful)|Lo siento, pero)",
            r"^\W*Please (?:paraphrase|write|rewrite|provide|note)",
            r"\bI(?:'m| am)? (?:cannot|can't|can not|won't|will not|not able to|unable to) "
            r"(?:fulfil|comply|generate|assist|provide|write|create|rewrite)",
            r"AI language model|I do(?: not|n't) feel comfortable|modelo de lenguaje",
        )
    ),
    re.IGNORECASE,
)
_TEXT_NOUNS = (
    "article|version|passage|text|story|essay|review|rewrit|rewrot|paraphras|abstract|piece|summary|attempt"
    "|revis|sentence|art[ií]culo"
)
_LEADING = [
    re.compile(pattern)
    for pattern in (
        r"(?i)^[\s*#]*(?:sure|certainly|of course|okay|absolutely|claro)(?: thing)?[,!.]\s*(?=here|i |i'|aqu)",
        rf"(?i)^[\s*#]*(?:here(?:'s|’s| is| are)|below is|this is an?|aqu[ií] )[^:\n]{{0,90}}(?:{_TEXT_NOUNS})"
        r"[^:\n]{0,200}[:\n][\s*]*",
        r"(?i)^[\s*#]*(?:title|headline|t[ií]tulo|titular|article|abstract|introduction)\s*\**:[\s*]*",
    )
]
_ANYWHERE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"<\|\w+\|>|\[/?INST\]|\[ ?(?:edit|citation needed|[A-Z]{2}) ?\]|< ?/?(?:br|nowiki) ?>", " "),
        (r"\*(?:NUMBER|AGE|PHONE)\*", "12"),
        (r"\*URL\*|\*EMAIL\*", " "),
        (
            r"\*[A-Z_]{4,12}\*(?<=NAME\*)|\*(?:PLACE|CITY|UNIVERSITY|STATE)\*|\b[A-Z]+_NAME\b|\[(?:Your )?Name\]",
            "Name",
        ),
        (r"\n[\s*]*(?:Note|Word count|I hope this|Let me know if|Please note)\b[^\n]*\s*$", ""),
        # Text that was published already tokenised.
        (r" (?=n't\b|'(?:s|m|d|ll|re|ve)\b)", ""),
    )
]
_OPENING_CHARS = 400


def is_refusal(text: str) -> bool:
    """Whether a model declined to write, or talked about the request instead."""
    return bool(_REFUSAL.search(text[:_OPENING_CHARS].replace("’", "'")))


def scrub(text: str) -> str:
    """`text` without chat openers and sign-offs, datelines, masks and leftover tokens."""
    for pattern in _LEADING:
        text = pattern.sub("", text, count=1)
    text = blank_dateline(text).lstrip()
    for pattern, replacement in _ANYWHERE:
        text = pattern.sub(replacement, text)
    return text
