"""A builder's output as a dataset folder: Parquet files, and a card that lists them."""

import hashlib
import os
from pathlib import Path

from huggingface_hub import DatasetCard

from odetect.builders.base import Builder
from odetect.builders.events import FrameNet, SemcorDistant, Sw100
from odetect.builders.glosses import WikipediaGlosses, WordnetGlosses
from odetect.errors import OdetectError
from odetect.files import staged
from odetect.hub.cards import CARDS, ORGANISATION

DATASETS = ("semcor_distant", "sw100", "wordnet_glosses", "wikipedia_glosses", "framenet")

Location = str | os.PathLike[str] | None


def make_builder(name: str, *, labeller: str = "rule", sw100: Location = None, wikipedia: Location = None) -> Builder:
    builders = {
        "semcor_distant": lambda: SemcorDistant(labeller, wikipedia),
        "sw100": lambda: Sw100(sw100),
        "wordnet_glosses": WordnetGlosses,
        "wikipedia_glosses": lambda: WikipediaGlosses(wikipedia),
        "framenet": FrameNet,
    }
    if name not in builders:
        raise OdetectError(f"no dataset is called {name!r}. Choose from {', '.join(DATASETS)}")
    return builders[name]()


def export(builder: Builder, root: Path) -> Path:
    """Write `root/odevent/NAME`. The other configs that are already there are kept."""
    target = root / ORGANISATION / builder.NAME
    earlier = DatasetCard.load(target / "README.md").data.get("configs", []) if (target / "README.md").exists() else []
    configs = {config["config_name"]: config for config in earlier}
    if builder.NAME == SemcorDistant.NAME and "rule" not in (builder.variant, *configs):
        export(SemcorDistant(), root)  # or the other labeller's config would be the default
        return export(builder, root)
    replaced = configs.get(builder.variant, {}).get("data_files", [])
    splits, files = builder.build(), []
    with staged(target) as draft:
        (draft / builder.variant).mkdir(parents=True)
        for split, rows in splits.items():
            rows.to_parquet(unnamed := draft / "rows.parquet")
            # `load_dataset` serves its cached rows unless the file names change.
            with unnamed.open("rb") as stream:
                name = f"{builder.variant}/{split}-{hashlib.file_digest(stream, 'sha256').hexdigest()[:12]}.parquet"
            unnamed.rename(draft / name)
            files.append({"split": str(split), "path": name})
        is_default = {"default": True} if builder.variant == "rule" else {}
        configs[builder.variant] = {"config_name": builder.variant, "data_files": files} | is_default
        card = DatasetCard.load(CARDS / "datasets" / f"{builder.NAME}.md")
        card.data["configs"] = list(configs.values())
        card.save(draft / "README.md")
    for old in replaced:
        if old not in files and (stale := target / old["path"]).parent == target / builder.variant:
            stale.unlink(missing_ok=True)
    return target
