"""The experiments of Davis et al. before their final model, and the figures that they give."""

from dataclasses import dataclass, field

from copydesk.training.recipe import Spec, Stage

PIECES = 8897
# Figure 6: accuracy and average log posterior.
DEVELOPMENT = {"accuracy": 0.865, "log_posterior": -0.37649}
TRAINING = {"accuracy": 0.854, "log_posterior": -0.33663}
# "Our performance degraded by about 2%."
MEDIAN_BALANCED = 0.845

STRONG = ["uniqueness", "triggers"]
FINAL = [*STRONG, "parse", "grammar"]
LINEAR: Spec = {"type": "svm"}


@dataclass(frozen=True)
class Experiment:
    """One classifier for all lengths. Its families are also tried `beside` others, in cross-validation."""

    name: str
    about: str
    families: list[str]
    classifiers: list[Spec] = field(default_factory=lambda: [LINEAR])
    calibration: str = "platt"
    paper: float | None = None
    beside: list[str] = field(default_factory=list)

    @property
    def stage(self) -> Stage:
        return Stage(families=self.families, classifiers=self.classifiers)

    @property
    def joined(self) -> Stage:
        return Stage(families=self.beside + self.families, classifiers=self.classifiers[:1])


def _kernel(kernel: str) -> list[Spec]:
    return [{"type": "svm", "kernel": kernel, "libsvm": True, "ranged": True}]


FEATURES = [
    Experiment("backward-bigram", "3.1: right-to-left bigram perplexity", ["backward-bigram"], beside=STRONG),
    Experiment(
        "lda",
        "3.2.1: Topic and TopicCover for 100 topics",
        ["lda"],
        [LINEAR, {"type": "svm", "kernel": "rbf"}],
        paper=0.67,
        beside=STRONG,
    ),
    Experiment(
        "triggers-mean",
        "3.2.2: mean edge weight, with type/token",
        ["uniqueness", "triggers-mean"],
        paper=0.82,
    ),
    Experiment("triggers-by-distance", "3.2.2: 11 distances, with type/token", STRONG, paper=0.825),
    Experiment(
        "uniqueness-p-value", "3.2.3: type/token as a p-value", ["uniqueness-p-value"], beside=["triggers"]
    ),
    Experiment("em-topics", "3.2.4: KL divergences in a mixture of unigrams", ["em-topics"], beside=STRONG),
    Experiment("pos", "3.3.1: tag frequencies, positions and ratios", ["pos"], beside=STRONG),
    Experiment("parse", "3.3.2: the seven parser features", ["parse"], beside=STRONG),
    Experiment("grammar", "3.3.3: pronoun case and distances", ["grammar"], beside=STRONG),
    # Standardising would undo the idf.
    Experiment(
        "tf-idf", "3.4: weighted terms", ["tf-idf"], [{"type": "svm", "standardise": False}], beside=STRONG
    ),
]
CLASSIFIERS = [
    Experiment("logistic", "4: logistic regression", FINAL, [{"type": "logistic"}]),
    Experiment("svm-linear", "4.1: linear kernel", FINAL, _kernel("linear")),
    Experiment("svm-rbf", "4.1: radial basis kernel", FINAL, _kernel("rbf")),
    Experiment("svm-poly", "4.1: polynomial kernel", FINAL, _kernel("poly")),
    Experiment("svm-sigmoid", "4.1: sigmoid kernel", FINAL, _kernel("sigmoid")),
    Experiment("platt", "4.2: a logistic curve on a linear SVM", FINAL),
    Experiment("pav", "4.2: pool-adjacent-violators on a linear SVM", FINAL, calibration="pav"),
]
FAMILIES = list(dict.fromkeys(name for experiment in FEATURES for name in experiment.families))
