"""The bound on work that has been accepted and is not done.

Single articles of ordinary size are counted, and all else is weighed in bytes. So a large batch cannot
use up the room for articles, and an idle service accepts any request within the limits.
"""

from dataclasses import dataclass

from copydesk.errors import CopydeskError

# A single article up to this size is ordinary. It is about 10,000 words.
SMALL_BYTES = 64 << 10
# A batch of short texts is more work than its size shows.
LEAST_BULK_BYTES = 256 << 10


def queue_full() -> CopydeskError:
    return CopydeskError("queue_full", "The service has all the work it can hold. Try again shortly.")


@dataclass(kw_only=True)
class Admission:
    max_requests: int
    max_bytes: int
    requests: int = 0
    bytes: int = 0


class Ticket:
    """One request's share of the queue, given back on exit. Each method raises `queue_full` without room.

    A body takes up room only as it arrives, so clients that stall do not keep others out.
    """

    def __init__(self, admission: Admission, *, bulk: bool) -> None:
        self._admission, self._bulk = admission, bulk
        self._requests = self._bytes = 0

    def __enter__(self) -> "Ticket":
        return self

    def __exit__(self, *_: object) -> None:
        self._admission.requests -= self._requests
        self._admission.bytes -= self._bytes

    def expect(self, size: int) -> None:
        """Check that there is room now for a body of this size, without taking it."""
        queue = self._admission
        if self._is_bulk(size):
            full = queue.bytes - self._bytes >= queue.max_bytes
        else:
            full = queue.requests >= queue.max_requests
        if full:
            raise queue_full()

    def hold(self, size: int) -> None:
        """Take room for `size` bytes in all."""
        if self._is_bulk(size) and size > self._bytes:
            self.expect(size)
            self._admission.bytes += size - self._bytes
            self._bytes = size

    def accept(self, size: int) -> None:
        """Take a place for a complete body."""
        if self._is_bulk(size):
            self.hold(max(size, LEAST_BULK_BYTES))
        else:
            self.expect(size)
            self._admission.requests += 1
            self._requests = 1

    def _is_bulk(self, size: int) -> bool:
        return self._bulk or size > SMALL_BYTES
