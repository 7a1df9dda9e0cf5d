"""Progress, warnings and errors on standard error, a line each."""

import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError

_PIPE_CLOSED = 141


def _say(kind: str, message: object) -> None:
    print(f"hf-ancient: {kind}: {' '.join(str(message).splitlines())}", file=sys.stderr)


class _Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """`kill` and a closed terminal end a command as Ctrl-C does, so that it removes its unfinished files."""

    def stop(number: int, _: Any) -> None:
        raise _Stopped(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under `nohup` one of them is ignored, and must stay so.
    free = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    taken = free if threading.current_thread() is threading.main_thread() else []
    for number in taken:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _keep_bars_out_of_logs() -> None:
    if sys.stderr.isatty():
        return
    # It reads the variable when it is imported, which most commands never need.
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    if datasets := sys.modules.get("datasets"):
        datasets.disable_progress_bars()


def run_reporting_errors(job: Callable[[], Any]) -> int:
    """Return the exit status."""
    _keep_bars_out_of_logs()
    logger, handler = logging.getLogger("hf_ancient"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings(), _stopping_cleanly():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            job()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except InputError as error:
        _say("error", error)
        return 1
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        _say(
            "error",
            f"{cause}; check the path, the permissions and the free space, then run the command again",
        )
        return 1
    except MemoryError:
        _say("error", "there isn't enough memory for this input; give it in smaller parts")
        return 1
    except KeyboardInterrupt as stop:
        _say("stopped", "nothing is left half-written")
        return 128 + getattr(stop, "number", signal.SIGINT)
    finally:
        logger.removeHandler(handler)
    return 0
