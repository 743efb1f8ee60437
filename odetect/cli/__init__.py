"""The `odetect` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from odetect import __version__
from odetect.cli import data, detect, evaluate, optimize, push, train
from odetect.errors import OdetectError
from odetect.formats.text import defuse


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="odetect", description="Find the events in English text.")
    parser.add_argument("--version", action="version", version=f"odetect {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (detect, evaluate, train, optimize, data, push):
        command = commands.add_parser(
            module.__name__.rpartition(".")[2], help=module.__doc__, description=module.__doc__
        )
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    options = parser.parse_args(argv)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains
    except (OdetectError, OSError) as error:
        print(f"odetect: {defuse(' '.join(str(error).splitlines()))}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
