"""Restart each of two replicas behind the compose file's proxy, under load. No request may fail.

python benchmarks/rolling_restart.py [--articles FILE]      (needs haproxy on PATH)
"""

import argparse
import asyncio
import sys
import time

import uvloop
from load import Client, open_session, requests_of, show
from replica import Replica, add_articles_option, proxy_over, read_articles

# As in docker-compose.yml.
DRAIN_SECONDS = 3


def restart_each(replicas: list[Replica]) -> list[int]:
    """The exit status of each."""
    statuses = []
    for replica in replicas:
        time.sleep(2)
        statuses.append(replica.stop())
        replica.start()
    time.sleep(2)
    return statuses


async def run(url: str, replicas: list[Replica], articles: list[str]) -> bool:
    async with open_session() as session:
        clients = {
            path: Client(session, url + path, bodies)
            for path, bodies in (requests_of(articles, 1), requests_of(articles, 20))
        }
        restarting = asyncio.ensure_future(asyncio.to_thread(restart_each, replicas))
        await asyncio.gather(*(each.post_in_turns(clients=4, until=restarting) for each in clients.values()))
    for path, client in clients.items():
        show(path, client.timings)
    print(f"exit statuses of the replicas: {restarting.result()}")
    return not any(restarting.result()) and all(set(each.timings) == {"200"} for each in clients.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_articles_option(parser)
    articles = read_articles(parser.parse_args().articles)
    with (
        Replica(workers=1, drain_seconds=DRAIN_SECONDS) as first,
        Replica(workers=1, drain_seconds=DRAIN_SECONDS) as second,
        proxy_over([first.port, second.port]) as url,
    ):
        passed = uvloop.run(run(url, [first, second], articles))
    sys.exit(0 if passed else "FAILED")


if __name__ == "__main__":
    main()
