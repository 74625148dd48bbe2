"""Working one item ahead, so that decoding and the networks share the cores."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def prefetched(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, each made on another thread while the one before is in use. No item may be None."""
    source = iter(items)
    with ThreadPoolExecutor(1, thread_name_prefix="prefetch") as thread:
        coming = thread.submit(lambda: next(source, None))
        while (item := coming.result()) is not None:
            coming = thread.submit(lambda: next(source, None))
            yield item
