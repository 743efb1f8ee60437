import html
import json
import os
import re
import shutil
import subprocess

import pytest
from samples import marked

import odetect
from odetect.formats.output import write

HOSTILE = '<script>document.title = "ran"</script> <img src=x onerror="document.title = 1"> '
PROBE = """<script>
const marks = document.querySelectorAll("mark"), seen = {title: document.title};
seen.text = document.querySelector("article p").textContent;
marks[0].dispatchEvent(new FocusEvent("focusin", {bubbles: true}));
seen.lit = [...document.querySelectorAll(".lit")].map(mark => mark.textContent);
seen.details = document.getElementById("details").textContent;
seen.gap = document.querySelector(".gap").textContent;
seen.colours = new Set([...marks].map(mark => getComputedStyle(mark).backgroundColor)).size;
document.querySelector("nav input").click();
seen.count = document.getElementById("count").textContent;
document.body.textContent = "SEEN" + JSON.stringify(seen) + "END";
</script>"""


def test_the_page_in_a_browser(tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("needs Chromium on the PATH")
    document = marked(f"{HOSTILE}She {{turned}} it {{off}} and [left].")
    document.id = HOSTILE
    document.events[0] |= {
        "type": '"><b>',
        "frame": "Switch",
        "frame_score": 0.5,
        "arguments": [{"role": "Agent", "text": "She"}],
    }
    page = tmp_path / "page.html"
    write([document], page, None)
    page.write_text(page.read_text().replace("</body>", f"{PROBE}</body>"))
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update" + " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert json.loads(html.unescape(re.search("SEEN(.*)END", dom)[1])) == {
        "title": "Events",
        "text": document.text,
        "lit": ["turned", "off"],
        "details": 'turned … off\n"><b>\nframe: Switch (0.50)\nscore: 1.00\nAgent: She',
        "gap": " it ",
        "colours": 2,
        "count": "1 of 2 events",
    }


def test_a_notebook_gets_a_sandboxed_frame():
    document = marked(f"{HOSTILE}He [left].")
    shown = odetect.display(document.text, document.events)._repr_html_()
    assert re.fullmatch(r'<iframe sandbox="allow-scripts" [^<>]*></iframe>', shown)
    assert ">left</mark>" in html.unescape(shown)
