"""Offer the service five times what it can score. Every request must get 200 or 429, and probes stay quick.

python benchmarks/load.py [--articles FILE] [--batch 1] [--seconds 10]
"""

import argparse
import asyncio
import http.client
import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from typing import Any

import aiohttp
import numpy as np
import uvloop
from replica import Replica, add_articles_option, read_articles

PROBE_LIMIT_MS = 100
# Milliseconds, by the status of the answer or the name of the failure.
Timings = dict[str, list[float]]


class Client:
    def __init__(self, session: aiohttp.ClientSession, url: str, bodies: Iterator[bytes]) -> None:
        self._session, self._url, self._bodies = session, url, bodies
        self.timings: Timings = defaultdict(list)

    async def post(self) -> None:
        started = time.perf_counter()
        try:
            async with self._session.post(self._url, data=next(self._bodies)) as response:
                await response.read()
                outcome = str(response.status)
                if response.status == 429 and "Retry-After" not in response.headers:
                    outcome = "429 without Retry-After"
        except (aiohttp.ClientError, TimeoutError) as error:
            outcome = type(error).__name__
        self.timings[outcome].append((time.perf_counter() - started) * 1000)

    async def post_in_turns(self, *, clients: int, until: asyncio.Future[Any]) -> None:
        """Each of `clients` sends its next request when its last is answered."""

        async def repeat() -> None:
            while not until.done():
                await self.post()

        await asyncio.gather(*(repeat() for _ in range(clients)))

    async def post_at_rate(self, rate: float, seconds: float) -> float:
        """Send on a schedule, whatever the answers. Returns the rate that was reached."""
        started = time.perf_counter()
        total = int(rate * seconds)
        async with asyncio.TaskGroup() as group:
            for number in range(total):
                if (early := started + number / rate - time.perf_counter()) > 0 or number % 8 == 0:
                    await asyncio.sleep(max(early, 0))
                group.create_task(self.post())
            elapsed = time.perf_counter() - started
        return total / elapsed


def open_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), headers={"Content-Type": "application/json"}
    )


def requests_of(articles: list[str], batch: int) -> tuple[str, Iterator[bytes]]:
    """The path, and endless bodies of `batch` articles each."""
    if batch == 1:
        return "/classify", cycle(json.dumps({"text": text}).encode() for text in articles)
    endless = ({"text": text} for text in cycle(articles))
    bodies = [json.dumps({"articles": list(islice(endless, batch))}).encode() for _ in range(50)]
    return "/classify/batch", cycle(bodies)


def time_probes(port: int, seconds: float) -> Timings:
    timings: Timings = defaultdict(list)
    paths = cycle(["/health", "/ready"])
    connection = http.client.HTTPConnection("127.0.0.1", port)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        started = time.perf_counter()
        connection.request("GET", next(paths))
        response = connection.getresponse()
        response.read()
        # An orchestrator connects anew for each probe.
        connection.close()
        timings[str(response.status)].append((time.perf_counter() - started) * 1000)
        time.sleep(0.05)
    return timings


def show(name: str, timings: Timings) -> None:
    for outcome, times in sorted(timings.items()):
        median, p99, slowest = np.percentile(times, [50, 99, 100])
        print(
            f"{name} {outcome}: {len(times):,}; median {median:.1f} ms, p99 {p99:.1f}, slowest {slowest:.1f}"
        )


async def run(replica: Replica, options: argparse.Namespace, prober: ProcessPoolExecutor) -> bool:
    path, bodies = requests_of(read_articles(options.articles), options.batch)
    async with open_session() as session:
        steady = Client(session, replica.url + path, bodies)
        started = time.perf_counter()
        await steady.post_in_turns(clients=16, until=asyncio.ensure_future(asyncio.sleep(3)))
        capacity = len(steady.timings["200"]) / (time.perf_counter() - started)

        flood = Client(session, replica.url + path, bodies)
        probing = asyncio.wrap_future(prober.submit(time_probes, replica.port, options.seconds))
        rate = await flood.post_at_rate(options.times * capacity, options.seconds)
        probes = await probing
    print(f"capacity {capacity:,.0f} requests a second; offered {rate:,.0f}, {rate / capacity:.1f} times")
    show(path, flood.timings)
    show("probes", probes)
    answered = set(flood.timings) <= {"200", "429"}
    return answered and set(probes) == {"200"} and max(probes["200"]) < PROBE_LIMIT_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_articles_option(parser)
    parser.add_argument("--batch", type=int, default=1, help="Articles in a request.")
    parser.add_argument("--times", type=float, default=5, help="The load, as a multiple of capacity.")
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    # Probes are timed in a process of their own, so that this busy one adds no delay to them.
    with ProcessPoolExecutor(1) as prober, Replica() as replica:
        prober.submit(int).result()
        replica.wait_for_every_worker()
        passed = uvloop.run(run(replica, options, prober))
    sys.exit(0 if passed else "FAILED")


if __name__ == "__main__":
    main()
