"""The version of what we store: model configs, indexes and job folders."""

from odetect.errors import OdetectError

FORMAT_VERSION = 1


def check_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise OdetectError(f"{what} has format version {version}, from a newer odetect. Upgrade odetect to open it")
