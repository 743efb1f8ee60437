"""An unchanged encoder from the Hub, which the small bundled models rest on."""

from typing import Any

from odetect.errors import OdetectError, first_line
from odetect.models.modeling_event_tagger import load_encoder


def load_stock(name: str) -> tuple[Any, Any]:
    """An encoder and its tokenizer."""
    from transformers import AutoTokenizer

    try:
        return load_encoder(name).eval(), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise OdetectError(
            f"could not load the encoder {name} ({first_line(error)}). Check its name, or run `hf download {name}` "
            "where there is a connection"
        ) from error
