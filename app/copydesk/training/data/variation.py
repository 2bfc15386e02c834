"""Other forms of a training piece, given to both classes alike so that no form is evidence."""

import numpy as np

from copydesk.text.article import Article
from copydesk.text.segmenting import segment

_MISSPELT_SHARES = (0.02, 0.15)


def as_transcript(article: Article) -> Article:
    """In upper case, with no punctuation and a sentence a line."""
    lines = (article.sentence_part(index, index + 1) for index in range(len(article.sentences)))
    words = ([word for word in line.folded.decode().split() if any(map(str.isalnum, word))] for line in lines)
    return segment("\n".join(" ".join(line) for line in words).upper(), article.language)


def misspelt(article: Article, random: np.random.Generator) -> Article:
    """With a letter dropped, doubled or swapped in some of its words."""
    start, end = article.span()
    words = article.text[start:end].split(" ")
    for index in np.flatnonzero(random.random(len(words)) < random.uniform(*_MISSPELT_SHARES)):
        word = words[index]
        if len(word) > 3 and word.isalpha():
            at = random.integers(1, len(word) - 1)
            slip = (word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at])[random.integers(3)]
            words[index] = word[:at] + slip + word[at + 2 :]
    return segment(" ".join(words), article.language)


def cut_off(article: Article, random: np.random.Generator) -> Article:
    """Ending inside its last sentence, as a feed's snippet does, and half the time in an ellipsis."""
    last = int(article.sentences[-1])
    shorter = article.part(0, int(random.integers((last + len(article.keys)) // 2, len(article.keys))) or 1)
    if not article.punctuated or random.random() < 0.5:
        return shorter
    return segment(article.text[slice(*shorter.span())] + "...", article.language)
