"""The live MediaWiki API. It is sent the names in a text, so it is used only when asked for."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from typing import Any

import requests
from urllib3.util import Retry

import odetect
from odetect.errors import OdetectError, require
from odetect.files import cache_folder
from odetect.resources.wikipedia.pages import Article, Wikipedia, first_sentence, is_disambiguation
from odetect.versions import FORMAT_VERSION, check_format

_TITLES_AT_ONCE = 20  # the API's limit for extracts
_QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "prop": "extracts|pageprops",
    "ppprop": "disambiguation",
    "exintro": "1",
    "exlimit": "max",
    "redirects": "1",
}


class WikipediaApi(Wikipedia):
    def __init__(self, url: str = "https://en.wikipedia.org/w/api.php", *, backoff_seconds: float = 0.5) -> None:
        self.url = url
        self._session = requests.Session()
        self._session.headers["User-Agent"] = (
            f"odetect/{odetect.__version__} (open-domain event detection; gloss look-up)"
        )
        retries = Retry(total=4, connect=2, backoff_factor=backoff_seconds, status_forcelist=(429, 500, 502, 503, 504))
        self._session.mount(url, requests.adapters.HTTPAdapter(max_retries=retries))

    def look_up(self, names: Iterable[str]) -> dict[str, Article]:
        wanted = sorted({name for name in names if not re.search(r"[|#<>\[\]{}]", name)})  # no title has these
        path = cache_folder() / "wikipedia-api.sqlite"
        with closing(sqlite3.connect(path, timeout=60)) as cache:
            check_format(cache.execute("PRAGMA user_version").fetchone()[0], str(path))
            cache.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            cache.execute("CREATE TABLE IF NOT EXISTS replies (url, name, title, sentence, PRIMARY KEY (url, name))")
            query = "SELECT title, sentence FROM replies WHERE url = ? AND name = ?"
            known = {name: Article(*row) for name in wanted for row in cache.execute(query, (self.url, name))}
            missing = [name for name in wanted if name not in known]
            for start in range(0, len(missing), _TITLES_AT_ONCE):
                fetched = self._fetch(missing[start : start + _TITLES_AT_ONCE])
                with cache:
                    rows = [(self.url, name, *article) for name, article in fetched.items()]
                    cache.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)", rows)
                known |= fetched
        return {name: article for name, article in known.items() if article.sentence}

    def _fetch(self, names: list[str]) -> dict[str, Article]:
        try:
            response = self._session.get(self.url, params=_QUERY | {"titles": "|".join(names)}, timeout=30)
            response.raise_for_status()
            reply = response.json()
        except requests.RequestException as error:
            raise OdetectError(
                f"{self.url} cannot be reached ({type(error).__name__}). Try later, or give --wikipedia a dump"
            ) from error
        if "query" not in reply:
            raise OdetectError(f"{self.url} refused the query: {reply.get('error')!s:.200}")
        result = reply["query"]
        sentences = {page["title"]: _sentence(page) for page in result.get("pages", ())}
        articles = {}
        for name in names:
            title = name
            for step in (*result.get("normalized", ()), *result.get("redirects", ())):
                title = step["to"] if step["from"] == title else title
            articles[name] = Article(title, sentences.get(title, ""))
        return articles


def _sentence(page: dict[str, Any]) -> str:
    if "disambiguation" in page.get("pageprops", {}):
        return ""
    extract = require("mwparserfromhell", extra="wikipedia").parse(page.get("extract", "")).strip_code()
    sentence = first_sentence(extract.strip())
    return "" if is_disambiguation(page["title"], sentence) else sentence
