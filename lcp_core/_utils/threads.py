"""Using a second core for work that Arrow does without Python's lock."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def read_ahead(items: Iterator[Item], depth: int) -> Iterator[Item]:
    """The same items and errors in the same order, with up to `depth` made before they are due."""
    yield from islice(items, 1)  # a caller that wants only the first starts no thread
    other_core = ThreadPoolExecutor(1)
    try:
        pending = deque(other_core.submit(list, islice(items, 1)) for _ in range(depth))
        while made := pending.popleft().result():
            pending.append(other_core.submit(list, islice(items, 1)))
            yield from made
    finally:
        other_core.shutdown(wait=False, cancel_futures=True)
