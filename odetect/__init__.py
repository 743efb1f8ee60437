"""Open-domain event detection. Importing the package registers `pipeline("event-detection")`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from odetect.errors import OdetectError

if TYPE_CHECKING:
    from odetect.detectors import load
    from odetect.formats import read
    from odetect.formats.html import display
    from odetect.hub.push import push
    from odetect.metrics.report import score
    from odetect.training.user_model import train

__version__ = "0.1.0"
__all__ = ["OdetectError", "display", "load", "push", "read", "score", "train"]

_HOMES = {
    "display": "formats.html",
    "load": "detectors",
    "push": "hub.push",
    "read": "formats",
    "score": "metrics.report",
    "train": "training.user_model",
}

# These libraries report usage unless told otherwise before their first import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")

# transformers takes seconds to import and the default detector does without it, so registration waits for it.
register_post_import_hook(lambda _: import_module("odetect.pipeline"), "transformers")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'odetect' has no attribute {name!r}")
    return getattr(import_module(f"odetect.{_HOMES[name]}"), name)
