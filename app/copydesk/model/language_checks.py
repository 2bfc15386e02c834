"""All that a bundle knows about one language."""

from dataclasses import dataclass

from copydesk.features.family import Family
from copydesk.model.detector import Detector
from copydesk.text.hashing import Keys


@dataclass(eq=False)
class LanguageChecks:
    """`vocabulary` holds its commonest words, for detection. `bands` gives the evidence that a confidence needs."""

    vocabulary: Keys
    families: dict[str, Family]
    detectors: dict[str, Detector]
    bands: dict[str, float]
