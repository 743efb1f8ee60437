"""The Hub's failures as one-line errors with a remedy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from odetect.errors import OdetectError, first_line

MODEL_FILES = (
    "README.md",
    "config.json",
    "model*.safetensors",
    "model.safetensors.index.json",
    "mapping.toml",
    "tokenizer.json",
    "tokenizer_config.json",
)


@contextmanager
def hub_errors(repo_id: str) -> Iterator[None]:
    try:
        yield
    except OdetectError:
        raise
    except Exception as error:  # the HTTP client's errors share no base class with the Hub's own
        status = getattr(getattr(error, "response", None), "status_code", None)
        remedies = {
            401: "it does not exist, or the Hub did not accept your token. Check the name, and run `hf auth login`",
            403: "your token has no permission for it. Use a write token and a name under your own account",
            404: "it is not on the Hub, or it is private. Check the name, and run `hf auth login`",
        }
        if status in remedies:
            raise OdetectError(f"{repo_id}: {remedies[status]}") from error
        if status is not None or (isinstance(error, ValueError) and not isinstance(error, OSError)):
            raise OdetectError(f"{repo_id}: {first_line(error)}") from error
        raise OdetectError(
            f"{repo_id}: the Hub cannot be reached ({first_line(error):.100}). Check the connection and HF_HUB_OFFLINE"
        ) from error


def download_model(repo_id: str) -> Path:
    from huggingface_hub import snapshot_download

    with hub_errors(repo_id):
        return Path(snapshot_download(repo_id, allow_patterns=list(MODEL_FILES)))
