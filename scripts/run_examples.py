"""Run a Markdown page's examples in the working directory. Blocks marked `sh` are set-up, and are not run."""

import re
import subprocess
import sys
from pathlib import Path


def main() -> None:
    page = Path(sys.argv[1])
    blocks = re.findall(r"(?ms)^```(bash|python)\n(.*?)^```", page.read_text(encoding="utf-8"))
    if not blocks:
        sys.exit(f"{page} has no examples")
    for language, code in blocks:
        print(f"--- {code.splitlines()[0]}", flush=True)
        command = ["bash", "-euo", "pipefail"] if language == "bash" else [sys.executable]
        subprocess.run([*command, "-c", code], check=True)


if __name__ == "__main__":
    main()
