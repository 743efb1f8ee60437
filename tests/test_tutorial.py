import os
import subprocess
import sys
from pathlib import Path

from loopback import Hub, hub_environment, serving

ROOT = Path(__file__).parents[1]


def test_the_tutorial(tmp_path):
    with serving(Hub) as url:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            [sys.executable, ROOT / "scripts" / "run_examples.py", ROOT / "docs" / "tutorial.md"],
            cwd=tmp_path,
            env=os.environ | hub_environment(url, tmp_path / "home") | {"PATH": path},
            capture_output=True,
            text=True,
        )
    assert result.returncode == 0, result.stderr[-3000:]
    assert result.stdout.endswith("[('failed', 'Fault'), ('repaired', 'Work')]\n")
    assert Hub.repos["dataset", "me/plant-reports"]["private"]
