"""Score 200,000 short articles with ever new words. After warm-up, memory must be flat.

python benchmarks/soak.py [--articles FILE] [--count 200000]
"""

import argparse
import random
import string
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice

import httpx
import numpy as np
import psutil
from replica import Replica, add_articles_option, read_articles

WORDS = 60
NEW_WORDS = 10
BATCH = 500
REPORTS = 10
# Caches fill during the first reports. From then on, a process may grow by this many megabytes.
WARM_UP_REPORTS = 3
ALLOWED_GROWTH = 20


def novel_articles(sources: list[str]) -> Iterator[dict[str, str]]:
    """The openings of `sources`, each time with some words replaced by ones that were never seen."""
    chance = random.Random(0)
    for opening in cycle([text.split()[:WORDS] for text in sources]):
        words = opening.copy()
        for place in chance.sample(range(len(words)), min(NEW_WORDS, len(words))):
            words[place] = "".join(chance.choices(string.ascii_lowercase, k=9))
        yield {"text": " ".join(words)}


def resident_megabytes(processes: list[psutil.Process]) -> list[float]:
    return [process.memory_info().rss / 1e6 for process in processes]


def score(client: httpx.Client, articles: list[dict[str, str]]) -> int:
    response = client.post("/classify/batch", json={"articles": articles, "language": "en"})
    results = response.raise_for_status().json()["results"]
    if failed := [result for result in results if "error" in result]:
        sys.exit(f"FAILED: {failed[0]}")
    return len(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_articles_option(parser)
    parser.add_argument("--count", type=int, default=200_000)
    options = parser.parse_args()
    articles = novel_articles(read_articles(options.articles))
    peaks = []
    scored = 0
    with Replica() as replica, httpx.Client(base_url=replica.url, timeout=120, trust_env=False) as client:
        replica.wait_for_every_worker()
        front = psutil.Process(replica.process.pid)
        workers = replica.workers()
        started = time.perf_counter()
        print("articles  seconds  peak resident MB: the front, then each worker")
        for report in range(1, REPORTS + 1):
            sizes = [resident_megabytes([front, *workers])]
            while (left := options.count * report // REPORTS - scored) > 0:
                scored += score(client, list(islice(articles, min(BATCH, left))))
                if replica.workers() != workers:
                    sys.exit("FAILED: a worker was replaced")
                sizes.append(resident_megabytes([front, *workers]))
            peaks.append(np.max(sizes, axis=0))
            columns = "".join(f"{size:8.1f}" for size in peaks[-1])
            print(f"{scored:8,} {time.perf_counter() - started:8.0f} {columns}", flush=True)
    growth = (np.max(peaks[WARM_UP_REPORTS:], axis=0) - np.max(peaks[:WARM_UP_REPORTS], axis=0)).max()
    print(f"largest growth of a process after warm-up: {growth:.1f} MB")
    sys.exit(0 if growth <= ALLOWED_GROWTH else "FAILED")


if __name__ == "__main__":
    main()
