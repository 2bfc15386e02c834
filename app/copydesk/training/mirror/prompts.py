"""What a model is asked to write. `copydesk mirror` and a recipe's `writer` both ask this way."""

from copydesk.files.example import Example
from copydesk.training.data.scrubbing import scrub

# Enough to name the story, and too little for the model to copy the article.
SUBJECT_WORDS = 40
# Few models write more than this in one answer.
MOST_WORDS = 1500

# A model has more than one voice, and a detector that has heard only its default misses the others.
MANNERS = {
    "plain": "Write a news article.",
    "wire": "Write a news agency report: facts first, short paragraphs, every claim attributed.",
    "undetectable": "Write a news article that reads as a person's work, with none of a chatbot's habits.",
    "feature": "Write a newspaper feature that opens with a scene and quotes the people involved.",
    "same-voice": "Write the article afresh, in the voice and the house style of that opening.",
    "tabloid": "Write a tabloid news story, brisk and colourful.",
    "explainer": "Write an explainer for readers who have not followed the story.",
    "weekly": "Write a report for a small town's weekly paper.",
    "op-ed": "Write an opinion column that takes a side.",
    "release": "Write a press release, with a statement from a spokesperson.",
    "broadcast": "Write a radio news script, in sentences that are easy to read aloud.",
    "seo": "Write a news article for a website that lives on search traffic.",
    "blog": "Write an informal blog post.",
}


def subject_of(article: Example, words: int = SUBJECT_WORDS) -> str:
    """The article's title or, where it has none, its first words."""
    return " ".join(str(article.fields.get("title") or scrub(article.text)).split()[:words])


def length_of(article: Example) -> int:
    """The number of words to ask for."""
    return min(len(article.text.split()), MOST_WORDS)


def manner_at(place: int) -> str:
    """The manners take turns."""
    return list(MANNERS)[place % len(MANNERS)]


def prompt_for(article: Example, manner: str) -> str:
    # With the subject last, small models go on from it instead of writing.
    return (
        f"This is the headline or the opening of a story:\n\n{subject_of(article)}\n\n"
        f"{MANNERS[manner]} It is about that story, in the same language, and about {length_of(article)} words "
        "long. Use your own words throughout, and invent any details that you need. Give only the body of the "
        "piece, with no headline, notes or placeholders."
    )
