"""Makes a release's fixtures: a tiny bundle that it trained, and its verdicts with that and its default bundle.

Run it with that release's code, from a checkout of it:  PYTHONPATH=app python .../record.py FOLDER
One text is from a US inaugural address. The rest are model-written, from the release's own tests and page.
"""

import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from copydesk import Classifier

RECIPE = """
name = "tiny"
scrub = false

[families]
wording = { type = "lexical", noun = "machine-written text", bits = 10 }

[kinds.generated]
samples = { teach = 300, stack = 300, whole = 0.6 }
short.families = ["length", "wording", "repetition", "style"]
long.families = ["length", "wording", "repetition", "style"]

[kinds.ngram]
samples = { teach = 300, stack = 300, whole = 0.6 }
short.families = ["length", "uniqueness", "repetition", "style"]
long.families = ["length", "uniqueness", "repetition", "style"]
"""


def train(texts, bundle):
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        recipe, table = Path(folder, "tiny.toml"), Path(folder, "stories.csv")
        recipe.write_text(RECIPE)
        with table.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["text", "label"])
            for label in ["real", "generated", "ngram"] * 60:
                sentences = re.split(r"(?<=\.)\s+", texts[label].strip())
                writer.writerow([" ".join(chance.choices(sentences, k=chance.randint(3, 14))), label])
        command = ["train", recipe, "--data", table, "--language", "en", "--output", bundle]
        subprocess.run([sys.executable, "-m", "copydesk", *command], check=True)


def main(folder):
    paths = [*sorted(Path("tests/fixtures").glob("*.txt")), Path(__file__).with_name("inaugural.txt")]
    texts = {path.stem: path.read_text("utf-8").strip() for path in paths}
    samples = json.loads(Path("app/copydesk/service/static/samples.json").read_text("utf-8"))
    texts |= {sample["name"]: sample["text"] for sample in samples if sample["text"] not in texts.values()}
    train(texts, folder / "tiny")
    default, tiny = Classifier.load(), Classifier.load(folder / "tiny")
    records = {}
    for name, text in texts.items():
        records[name] = {"text": text, "default": default.classify(text).to_dict()}
        if records[name]["default"]["language"] == "en":
            records[name]["tiny"] = tiny.classify(text).to_dict()
    (folder / "verdicts.json").write_text(json.dumps(records, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
