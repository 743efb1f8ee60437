import json
import shutil

import pytest

import odetect


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("rules", {}, "not a folder, a Hub id or one of default"),
        ("./runs/typo", {}, "not a folder"),
        ("rule-wp-gc", {}, "needs --wikipedia"),
        ("verb", {"threshold": 0.5}, "takes no `threshold`"),
        ("default", {"wikipedia": "api"}, "takes no `wikipedia`"),
        ("default", {"threshold": 50}, "from 0 to 1"),
        ("default", {"device": "abacus"}, "cannot be used"),
    ],
)
def test_wrong_requests_are_refused(model, options, message):
    with pytest.raises(odetect.OdetectError, match=message):
        odetect.load(model, **options)


def test_a_model_from_a_later_release_is_refused(tiny_model, tmp_path):
    shutil.copytree(tiny_model, tmp_path / "later")
    config = json.loads((tiny_model / "config.json").read_text())
    assert config["format_version"] == 1
    (tmp_path / "later" / "config.json").write_text(json.dumps(config | {"format_version": 2}))
    with pytest.raises(odetect.OdetectError, match="Upgrade odetect"):
        odetect.load(tmp_path / "later")
