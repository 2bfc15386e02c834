"""Part-of-speech features (Davis et al., section 3.3.1)."""

from collections.abc import Sequence

import numpy as np
from spacy.strings import get_string_id

from copydesk.features.component import Floats
from copydesk.features.papers.spacy_trees import ParsedFamily, Trees

# The Penn Treebank's tags for words, without LS and SYM, which mark lists and symbols.
FUNCTION_TAGS = "CC CD DT EX IN MD PDT POS PRP PRP$ RP TO UH WDT WP WP$ WRB".split()  # noqa: SIM905
CONTENT_TAGS = "FW JJ JJR JJS NN NNS NNP NNPS RB RBR RBS VB VBD VBG VBN VBP VBZ".split()  # noqa: SIM905
TAGS = (*FUNCTION_TAGS, *CONTENT_TAGS)
POSITIONS = ("first", "second", "third", "last")

# Not a plain hash: spaCy has a fixed number for some names, POS among them.
_KEYS = np.array([get_string_id(tag) for tag in TAGS], np.uint64)
_IS_FUNCTION = np.isin(TAGS, FUNCTION_TAGS)
_IS_PROPER = np.isin(TAGS, ("NNP", "NNPS"))


class Pos(ParsedFamily):
    """Each tag's share of all words, then of the words at each position, then two ratios by sentence."""

    @property
    def names(self) -> Sequence[str]:
        return [
            *(f"words tagged {tag}" for tag in TAGS),
            *(f"sentences whose {position} word is tagged {tag}" for position in POSITIONS for tag in TAGS),
            "function words for each content word",
            "proper nouns for each other word",
        ]

    def measure(self, trees: Trees) -> Floats:
        tagged = trees.tags[:, None] == _KEYS
        ends = np.cumsum(trees.lengths)
        starts = ends - trees.lengths
        places = [*((starts + step)[trees.lengths > step] for step in range(len(POSITIONS) - 1)), ends - 1]
        by_position = [tagged[words].sum(axis=0) / (len(words) or np.nan) for words in places]

        counts = np.add.reduceat(tagged, starts, dtype=np.intp)
        function, content, proper = (counts @ tags for tags in (_IS_FUNCTION, ~_IS_FUNCTION, _IS_PROPER))
        ratios = function / np.maximum(content, 1), proper / np.maximum(trees.lengths - proper, 1)
        return np.concatenate((tagged.mean(axis=0), *by_position, np.mean(ratios, axis=1)))
