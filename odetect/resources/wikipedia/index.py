"""A dump or a table, indexed once in SQLite."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from odetect.errors import OdetectError
from odetect.files import cache_folder, fingerprint, staged
from odetect.resources.wikipedia.dumps import read_pages
from odetect.resources.wikipedia.pages import Article, Wikipedia, title_key
from odetect.versions import FORMAT_VERSION, check_format

_MOST_REDIRECTS = 5


class WikipediaIndex(Wikipedia):
    def __init__(self, source: Path) -> None:
        if not source.is_file():
            raise OdetectError(f"{source}: no such file. Give a MediaWiki dump, a title table or `api`")
        self.path = cache_folder() / f"wikipedia-{fingerprint([source])}.sqlite"
        if not self.path.exists():
            self._build(source)
        with closing(sqlite3.connect(self.path)) as database:
            check_format(database.execute("PRAGMA user_version").fetchone()[0], str(self.path))

    def _build(self, source: Path) -> None:
        pages = tqdm(read_pages(source), desc=f"Indexing {source.name}", unit=" pages", disable=None)
        rows = (
            (title_key(title), title, sentence, redirect and title_key(redirect)) for title, sentence, redirect in pages
        )
        with staged(self.path) as draft, closing(sqlite3.connect(draft)) as database, database:
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            database.execute("CREATE TABLE pages (key TEXT, title TEXT, sentence TEXT, redirect TEXT)")
            if database.executemany("INSERT INTO pages VALUES (?, ?, ?, ?)", rows).rowcount < 1:
                raise OdetectError(f"{source}: holds no articles")
            database.execute("CREATE INDEX by_key ON pages (key)")

    def look_up(self, names: Iterable[str]) -> dict[str, Article]:
        found = {}
        with closing(sqlite3.connect(self.path)) as database:
            for name in set(names):
                key = title_key(name)
                for _ in range(_MOST_REDIRECTS):
                    query = "SELECT title, sentence, redirect FROM pages WHERE key = ? ORDER BY redirect"
                    title, sentence, key = database.execute(query, (key,)).fetchone() or ("", "", "")
                    if sentence:
                        found[name] = Article(title, sentence)
                    if not key:
                        break
        return found

    def __iter__(self) -> Iterator[Article]:
        with closing(sqlite3.connect(self.path)) as database:
            yield from map(Article._make, database.execute("SELECT title, sentence FROM pages WHERE redirect IS NULL"))
