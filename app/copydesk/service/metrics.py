"""Prometheus metrics. Only the front counts, so they are right for any number of workers."""

from collections.abc import Iterator

from prometheus_client import Counter, Histogram, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from copydesk.scoring.pool import WorkerPool
from copydesk.service.admission import Admission
from copydesk.service.tasks import Answers

_TIMES = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
# Most articles lie near 0, where drift shows first.
_SCORES = (0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)

REQUESTS = Counter("copydesk_requests", "Requests answered.", ["route", "status"])
SECONDS = Histogram("copydesk_request_seconds", "Time to answer.", ["route"], buckets=_TIMES)
VERDICTS = Counter("copydesk_verdicts", "Articles scored.", ["label", "kind", "language"])
PROBABILITIES = Histogram("copydesk_probability_fake", "Scores.", ["language"], buckets=_SCORES)
ARTICLE_ERRORS = Counter("copydesk_article_errors", "Bad articles in batches and files.", ["code"])


class LoadCollector:
    """Reads the queues and the pool at each scrape."""

    def __init__(self, pool: WorkerPool, admission: Admission) -> None:
        self._pool, self._admission = pool, admission

    def collect(self) -> Iterator[Metric]:
        pool, queue = self._pool, self._admission
        yield GaugeMetricFamily("copydesk_queue_requests", "Single articles in hand.", queue.requests)
        yield GaugeMetricFamily("copydesk_queue_bytes", "Bytes of bulk work in hand.", queue.bytes)
        yield GaugeMetricFamily("copydesk_queue_tasks", "Tasks that wait for a worker.", pool.waiting)
        yield GaugeMetricFamily("copydesk_workers_ready", "Workers with the bundle loaded.", len(pool.ready))
        yield CounterMetricFamily("copydesk_worker_restarts", "Workers replaced.", pool.restarts)


def count_articles(answers: Answers) -> None:
    for label, kind, language, probability_fake in answers.verdicts:
        VERDICTS.labels(label, kind, language).inc()
        PROBABILITIES.labels(language).observe(probability_fake)
    for error in answers.errors:
        ARTICLE_ERRORS.labels(error.code).inc()
