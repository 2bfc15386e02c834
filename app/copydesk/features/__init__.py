"""Feature families, one a file. `FAMILIES` holds the names that a recipe uses for them."""

from copydesk.features.component import Registry
from copydesk.features.family import Family

FAMILIES: Registry[Family] = Registry(
    "feature family",
    __name__,
    {
        "accent": "accent.Accent",
        "backward-bigram": "papers.backward_bigram.BackwardBigram",
        "coherence": "coherence.Coherence",
        "em-topics": "papers.em_topics.EmTopics",
        "encoder": "encoder.Encoder",
        "exact-triggers": "papers.exact_triggers.ExactTriggers",
        "frequencies": "papers.frequencies.Frequencies",
        "grammar": "grammar.Grammar",
        "lda": "papers.lda.Lda",
        "length": "length.Length",
        "lexical": "lexical.Lexical",
        "multilingual": "multilingual.Multilingual",
        "ngrams": "ngrams.Ngrams",
        "parse": "papers.syntax.Parse",
        "pos": "papers.pos.Pos",
        "reader": "reader.Reader",
        "repetition": "repetition.Repetition",
        "sourcing": "sourcing.Sourcing",
        "style": "style.Style",
        "tf-idf": "papers.tf_idf.TfIdf",
        "triggers": "triggers.Triggers",
        "uniqueness": "uniqueness.Uniqueness",
        "uniqueness-p-value": "papers.uniqueness_p_value.UniquenessPValue",
    },
)
