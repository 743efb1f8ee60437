"""`load`: a name, a folder or a Hub id to a detector."""

import os
from pathlib import Path
from typing import Any

from odetect.errors import OdetectError
from odetect.events import Detector
from odetect.files import BUNDLED
from odetect.inference.loading import LoadedTagger, MappingPath, read_config
from odetect.inference.second_stage import SECOND_STAGE_TYPE, SecondStage

RULE_NAMES = ("verb", "pred", "rule", "rule-wp-hl", "rule-wp-gc")
FRAME_NAMES = ("frame-rules", "frame-parser")
NAMES = ("default", *RULE_NAMES, *FRAME_NAMES)


def load(
    model: str | os.PathLike[str] = "default",
    *,
    threshold: float | None = None,
    arguments: bool = False,
    mapping: MappingPath = None,
    wikipedia: str | os.PathLike[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Detector:
    """
    Args:
        model: One of `NAMES`, a model's folder, or its id on the Hub.
        threshold: For taggers, return every candidate with at least this score, and not the likeliest reading.
        arguments: Add each event's participants. A model without frames finds none.
        mapping: A TOML file that maps frames to types, in place of the bundled one for ACE.
        wikipedia: For `rule-wp-*`: a MediaWiki dump, a table of titles and first sentences, or `api`.
        device: `cpu`, `cuda`, and so on. By default a CUDA GPU if there is one.
        threads: How many cores an int8 model may use. By default all, up to eight.
    """
    if not str(model).startswith("rule-wp-"):
        _refuse(model, wikipedia=wikipedia)
    if model in RULE_NAMES:
        _refuse(model, threshold=threshold, arguments=arguments or None, mapping=mapping)
        return rule_detector(str(model), wikipedia)
    folder = model_folder("default" if model in FRAME_NAMES else model)
    config = read_config(folder)
    is_second_stage = config.get("model_type") == SECOND_STAGE_TYPE
    tagger = LoadedTagger.from_folder(
        BUNDLED / "default" if is_second_stage else folder, device=device, threads=threads
    )
    if is_second_stage:
        _refuse(model, mapping=mapping)
        parser = tagger.frame_parser(typed_only=True, arguments=True, mapping=folder / "mapping.toml")
        return SecondStage.load(folder, config, parser, threshold=threshold, arguments=arguments)
    if model in FRAME_NAMES:
        _refuse(model, threshold=threshold)
        return tagger.frame_parser(typed_only=model == "frame-rules", arguments=arguments, mapping=mapping)
    return tagger.detector(threshold=threshold, arguments=arguments, mapping=mapping)


def _refuse(model: object, **options: Any) -> None:
    for name, value in options.items():
        if value is not None:
            raise OdetectError(f"the {model} detector takes no `{name}` option")


def model_folder(model: str | os.PathLike[str]) -> Path:
    """Where a model's files are, after downloading them if need be."""
    if model == "default":
        return BUNDLED / "default"
    if Path(model).is_dir():
        return Path(model)
    # Only what looks like a Hub id is sent to the Hub: a mistyped path stays on this machine.
    owner, _, name = str(model).partition("/")
    if not (isinstance(model, str) and owner and name) or "/" in name or Path(owner).exists():
        raise OdetectError(f"{model} is not a folder, a Hub id or one of {', '.join(NAMES)}")
    from odetect.hub.client import download_model

    return download_model(model)


def rule_detector(name: str, wikipedia: str | os.PathLike[str] | None = None, *, first_sense: bool = False) -> Any:
    from odetect.resources.parser import load_parser
    from odetect.rules.detectors import PredicateDetector, RuleDetector, VerbDetector

    if name.startswith("rule-wp-") and wikipedia is None:
        raise OdetectError(f"{name} needs --wikipedia: a MediaWiki dump, a table of titles and sentences, or `api`")
    load_parser()
    if name in ("verb", "pred"):
        return VerbDetector() if name == "verb" else PredicateDetector()
    from odetect.inference.gloss_judge import GlossJudge
    from odetect.resources.wikipedia import open_wikipedia
    from odetect.rules.disambiguator import NeuralDisambiguator
    from odetect.rules.names import HeadLookup, WikipediaNames
    from odetect.rules.senses import first_senses

    disambiguate: Any = first_senses if first_sense else NeuralDisambiguator(BUNDLED / "senses")
    if wikipedia is None:
        return RuleDetector(disambiguate)
    articles = open_wikipedia(wikipedia)
    judge = HeadLookup(disambiguate) if name == "rule-wp-hl" else GlossJudge.from_changes(BUNDLED / "glosses")
    return RuleDetector(disambiguate, WikipediaNames(articles, judge))
