"""Progress, warnings and errors on standard error, a line each."""

import logging
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

from ..errors import InputError

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def _say(kind: str, message: object) -> None:
    print(f"hf-ancient: {kind}: {' '.join(str(message).splitlines())}", file=sys.stderr)


def run_reporting_errors(job: Callable[[], Any]) -> int:
    """Return the exit status."""
    logger, handler = logging.getLogger("hf_ancient"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings():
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
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        logger.removeHandler(handler)
    return 0
