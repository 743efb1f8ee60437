"""Publish the odevent collection: the default model, the gloss classifier, the datasets and the metric."""

import argparse
import shutil
from functools import partial
from pathlib import Path

from odetect.builders.export import DATASETS, export, make_builder
from odetect.files import BUNDLED
from odetect.hub.cards import CARDS, ORGANISATION
from odetect.hub.push import METRIC, push, push_saved
from odetect.inference.gloss_judge import GlossJudge


def save_gloss_classifier(folder: str) -> None:
    judge = GlossJudge.from_changes(BUNDLED / "glosses")
    judge.model.save_pretrained(folder)
    judge.tokenizer.save_pretrained(folder)
    shutil.copyfile(CARDS / "models" / "gloss_classifier.md", Path(folder, "README.md"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--organisation", default=ORGANISATION)
    parser.add_argument("--datasets", nargs="*", choices=DATASETS, default=DATASETS)
    parser.add_argument("--sw100", help="default: download it")
    parser.add_argument("--wikipedia", help="a dump or a title table: for wikipedia_glosses and the rule-wp configs")
    parser.add_argument("--work", type=Path, default=Path("runs/publish"))
    parser.add_argument("--public", action="store_true")
    parser.add_argument("--dry-run", action="store_true", help="build everything, list it, and send nothing")
    options = parser.parse_args()

    # Everything is built before anything is sent, so a failure leaves no part of a collection behind.
    folders = {"default": BUNDLED / "default", "event_f1": METRIC}
    build = partial(make_builder, sw100=options.sw100, wikipedia=options.wikipedia)
    builders = [build(name) for name in options.datasets]
    if "semcor_distant" in options.datasets and options.wikipedia:
        builders += [build("semcor_distant", labeller=labeller) for labeller in ("rule-wp-hl", "rule-wp-gc")]
    folders |= {builder.NAME: export(builder, options.work) for builder in builders}
    settings = {"private": not options.public, "dry_run": options.dry_run}
    print(push_saved(save_gloss_classifier, f"{options.organisation}/gloss_classifier", **settings))
    for name, folder in folders.items():
        print(push(folder, f"{options.organisation}/{name}", **settings))


if __name__ == "__main__":
    main()
