"""Prometheus metrics. Only the front counts, so they are right for any number of workers."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily

from copydesk.scoring.pool import WorkerPool
from copydesk.service.admission import Admission
from copydesk.service.tasks import Answers

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
# Most articles lie near 0, where drift shows first.
PROBABILITIES = (0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)


class Metrics:
    def __init__(self, pool: WorkerPool, admission: Admission) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "copydesk_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "copydesk_request_seconds", "Time to answer.", ["route"], buckets=SECONDS, registry=registry
        )
        self._verdicts = Counter(
            "copydesk_verdicts",
            "Articles scored. The kind is a fake's likeliest.",
            ["label", "kind", "language"],
            registry=registry,
        )
        self._probabilities = Histogram(
            "copydesk_probability_fake", "Scores.", ["language"], buckets=PROBABILITIES, registry=registry
        )
        self._article_errors = Counter(
            "copydesk_article_errors", "Bad articles in batches and files.", ["code"], registry=registry
        )
        self._pool = pool
        registry.register(self)
        for name, description, read in [
            ("queue_requests", "Single articles accepted and not answered.", lambda: admission.requests),
            ("queue_bytes", "Bytes held for batches, files and long texts.", lambda: admission.bytes),
            ("queue_tasks", "Tasks that wait for a worker.", lambda: pool.waiting),
            ("workers_ready", "Workers with the bundle loaded.", lambda: len(pool.ready)),
        ]:
            Gauge(f"copydesk_{name}", description, registry=registry).set_function(read)

    def collect(self) -> list[CounterMetricFamily]:
        return [CounterMetricFamily("copydesk_worker_restarts", "Workers replaced.", self._pool.restarts)]

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_articles(self, answers: Answers) -> None:
        for label, kind, language, probability_fake in answers.verdicts:
            self._verdicts.labels(label, kind, language).inc()
            self._probabilities.labels(language).observe(probability_fake)
        for error in answers.errors:
            self._article_errors.labels(error.code).inc()
