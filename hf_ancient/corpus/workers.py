"""Processes that never outlive their command."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start_worker() -> None:
    # Ctrl-C reaches every process, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


@contextmanager
def worker_pool(count: int) -> Iterator[ProcessPoolExecutor | None]:
    """None for one process. The pool of `datasets` prints tracebacks on Ctrl-C, and goes on after a kill."""
    pool = ProcessPoolExecutor(count, initializer=_start_worker) if count > 1 else None
    try:
        yield pool
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
