from dataclasses import replace

import numpy as np
import pytest

from copydesk.features.family import Sample
from copydesk.text.segmenting import segment

WORDS = {
    ("en", True): "shocking secret lie scandal terrible",
    ("en", False): "council budget meeting report road",
    ("es", True): "impactante secreto mentira escándalo terrible",
    ("es", False): "consejo presupuesto reunión informe carretera",
}


@pytest.mark.torch
def test_english_fakes_teach_the_spanish_head(fit_and_hold_out):
    random = np.random.default_rng(0)

    def sample(language, fake):
        text = " ".join(random.choice(WORDS[language, fake].split(), 20)) + "."
        return Sample(segment(text, language), "fabricated", fake, 0 if language == "es" else -1)

    # The Spanish labels are noise, so all that the second head knows comes from English.
    spanish = [replace(sample("es", fake), fake=random.random() < 0.5) for fake in [True, False] * 10]
    family, _ = fit_and_hold_out(
        {"type": "multilingual"}, spanish + [sample("en", fake) for fake in [True, False] * 10]
    )
    assert (
        family.transform(sample("es", False).article)[1] < 0 < family.transform(sample("es", True).article)[1]
    )
