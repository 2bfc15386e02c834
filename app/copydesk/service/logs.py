"""The log: one JSON object a line on standard error, never with article text."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

from copydesk.errors import CopydeskError
from copydesk.scoring.failures import BugError, describe_bug

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
_FAULTS = ("bug", "worker died")
_logger = logging.getLogger("copydesk")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if current := request_id.get():
            line["request_id"] = current
        if record.exc_info and record.exc_info[1]:
            line["stack"] = describe_bug(record.exc_info[1])
        return json.dumps(line)


def start_logging() -> None:
    """Write our events, and the warnings of every library, as JSON."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    _logger.setLevel(logging.INFO)


def event(message: str, **fields: object) -> None:
    _logger.log(logging.ERROR if message in _FAULTS else logging.INFO, message, extra={"fields": fields})


def log_if_bug(error: CopydeskError) -> None:
    if isinstance(error, BugError):
        event("bug", stack=error.stack)
