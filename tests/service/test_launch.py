import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

ARTICLE = {"text": "The board met on Monday."}


@pytest.fixture
def failed_start(serve_environment):
    def start(*arguments, **env):
        command = [sys.executable, "-m", "copydesk", "serve", *map(str, arguments)]
        result = subprocess.run(
            command, env=serve_environment | env, capture_output=True, text=True, timeout=60
        )
        assert result.returncode == 2 and "Traceback" not in result.stderr
        return result.stderr

    return start


def test_a_missing_bundle_stops_start_up(failed_start, tmp_path):
    assert str(tmp_path) in failed_start("--bundle", tmp_path)


def test_a_port_in_use_stops_start_up(failed_start, server):
    assert "--port" in failed_start("--port", httpx.URL(server).port)


def test_a_bad_setting_is_named(failed_start):
    assert "COPYDESK_MAX_BATCH is 'many'" in failed_start(COPYDESK_MAX_BATCH="many")


def test_the_default_address_is_loopback(server):
    assert httpx.URL(server).host == "127.0.0.1"


def test_the_front_loads_no_heavy_library():
    code = "import sys, copydesk.service.launch; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "spacy", "torch", "pandas", "matplotlib", "dask"} & set(modules.split())


@pytest.fixture
def stopping(start_server, metric, wait_until):
    """A service that got SIGTERM with one request in a suspended worker: the service, worker and answer."""

    def stop(**env):
        server = start_server(**env)
        (worker,) = server.workers()
        worker.suspend()
        answer = threads.submit(httpx.post, f"{server}/classify", json=ARTICLE, timeout=60)
        wait_until(lambda: metric(server, "copydesk_queue_requests") == 1)
        # An init system signals the workers too.
        worker.terminate()
        server.process.terminate()
        return server, worker, answer

    with ThreadPoolExecutor(1) as threads:
        yield stop


def test_sigterm_fails_readiness_finishes_the_work_and_exits_0(stopping, wait_until):
    server, worker, answer = stopping(COPYDESK_DRAIN_SECONDS=2)
    with httpx.Client(base_url=server, timeout=60) as client:
        wait_until(lambda: client.get("/ready").status_code == 503)
        assert client.get("/health").status_code == 200
    wait_until(lambda: not any(each.status == "LISTEN" for each in worker.parent().net_connections()))
    worker.resume()
    assert answer.result().json()["words"] == 5
    assert server.process.wait(timeout=60) == 0
    assert not worker.is_running()
    assert {line["level"] for line in server.log()} == {"info"}


def test_work_that_outlasts_the_stated_time_gets_503(stopping, refusal):
    server, worker, answer = stopping(COPYDESK_SHUTDOWN_SECONDS=1)
    assert refusal(answer.result()) == (503, "shutting_down")
    assert server.process.wait(timeout=60) == 0
    assert not worker.is_running()


def test_workers_end_when_the_front_is_killed(start_server, wait_until):
    server = start_server()
    (worker,) = server.workers()
    server.process.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_until(ended)
