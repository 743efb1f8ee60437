import bz2
import json
import socket
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlparse

import pytest
from loopback import serving

from odetect import OdetectError
from odetect.files import cache_folder
from odetect.resources.wikipedia import WikipediaApi, WikipediaIndex
from odetect.resources.wikipedia.pages import gloss


def dump(*pages):
    body = "".join(
        f"<page><title>{title}</title><ns>0</ns><id>1</id>{extra}<revision><id>1</id><text>{text}</text></revision></page>"
        for title, extra, text in pages
    )
    return f"<mediawiki><siteinfo><sitename>W</sitename><namespaces/></siteinfo>{body}</mediawiki>".encode()


DUMP = dump(
    (
        "Big Flood",
        "",
        "{{Infobox|a=b}}\n[[File:a.jpg|thumb|A wide river at night]]\nThe '''Big Flood''' (1927) was a [[flood|deluge]].&lt;ref&gt;Book&lt;/ref&gt; More.",
    ),
    ("The Flood", '<redirect title="Big Flood"/>', ""),
    ("Loop", '<redirect title="Loop"/>', ""),
    ("Flood", "", "A flood is a lot of water. {{disambiguation}}"),
)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The Blitz (which was brief) was a bombing campaign. It ended.", "a bombing campaign"),
        ("Black Monday is the name given to a crash.", "a crash"),
        ("A crash of 1987.", "A crash of 1987"),
    ],
)
def test_gloss(sentence, expected):
    assert gloss(sentence) == expected


def test_a_dump_is_indexed_once(tmp_path):
    (tmp_path / "dump.xml.bz2").write_bytes(bz2.compress(DUMP))
    index = WikipediaIndex(tmp_path / "dump.xml.bz2")
    article = ("Big Flood", "The Big Flood was a deluge.")
    assert index.look_up(["big Flood", "The Flood", "Flood", "Loop", "Absent"]) == {
        "big Flood": article,
        "The Flood": article,
    }
    built = index.path.stat().st_mtime_ns
    assert WikipediaIndex(tmp_path / "dump.xml.bz2").path.stat().st_mtime_ns == built


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xml", DUMP[:-40]), ("a.xml.bz2", bz2.compress(DUMP)[:-20]), ("a.tsv", b"no tabs"), ("a.tsv", b"")],
    ids=["cut xml", "cut bz2", "no table", "empty"],
)
def test_a_corrupt_source_leaves_no_index(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(OdetectError, match=name):
        WikipediaIndex(tmp_path / name)
    assert not list(cache_folder().iterdir())


def test_a_real_dump(public_data):
    found = WikipediaIndex(public_data / "mediawiki" / "enwiki-sample.xml.bz2").look_up(["Anarchism", "ANOVA", "Alien"])
    assert gloss(found["Anarchism"].sentence).startswith("a political philosophy")
    assert found["ANOVA"].title == "Analysis of variance"
    assert "Alien" not in found


def test_the_api_batches_backs_off_and_caches(public_data):
    replies = [
        json.loads((public_data / "mediawiki" / f"wptools_{name}.json").read_text())["response"]["query"]
        for name in ("redirect", "disambiguation")
    ]
    requests = []

    class Replay(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.headers["User-Agent"], parse_qs(urlparse(self.path).query)["titles"][0].split("|")))
            self.send_response(429 if len(requests) == 1 else 200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"query": replies[0] | {"pages": replies[0]["pages"] + replies[1]["pages"]}}).encode()
            )

    names = ["Adams, Douglas", "Douglas Adams (disambiguation)", *(f"Missing {number}" for number in range(20))]
    with serving(Replay) as url:
        for _ in range(2):
            found = WikipediaApi(f"{url}/api.php", backoff_seconds=0).look_up(names)
            assert list(found) == ["Adams, Douglas"]
            assert gloss(found["Adams, Douglas"].sentence).startswith("an English author")
    assert [len(titles) for _, titles in requests] == [20, 20, 2]
    assert requests[0][0].startswith("odetect/")


def test_an_unreachable_api():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(OdetectError, match="cannot be reached"):
            WikipediaApi(f"http://127.0.0.1:{unused.getsockname()[1]}/", backoff_seconds=0).look_up(["Rome"])
