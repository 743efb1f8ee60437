"""Servers on this machine for the real clients to talk to, and enough of the Hub to push and load."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def digest(content):
    return hashlib.sha1(content).hexdigest()


class Hub(BaseHTTPRequestHandler):
    repos = {}
    """By kind and id: `private`, and `files`."""
    blobs = {}

    def log_message(self, *arguments):
        pass

    def reply(self, body, status=200, headers=()):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def do_PUT(self):
        self.blobs[self.path.rpartition("/")[2]] = self.body()
        self.reply({})

    def do_POST(self):
        path, body, url = urlparse(self.path).path, self.body(), f"http://{self.headers['Host']}"
        if path == "/api/validate-yaml":
            return self.reply({})
        if path == "/api/repos/create":
            request = json.loads(body)
            kind, name = request.get("type") or "model", f"{request['organization']}/{request['name']}"
            if request["organization"] == "forbidden":
                return self.reply({"error": "no rights"}, 403)
            is_private = request.get("private") or request.get("visibility") == "private"
            self.repos.setdefault((kind, name), {"private": is_private, "files": {}})
            return self.reply({"url": f"{url}/{name}" if kind == "model" else f"{url}/{kind}s/{name}"})
        if path.endswith("/objects/batch"):
            objects = [
                each | {"actions": {"upload": {"href": f"{url}/lfs/{each['oid']}"}}}
                for each in json.loads(body)["objects"]
            ]
            return self.reply({"objects": objects})
        kind, name, action = re.match(r"/api/(\w+)s/([^/]+/[^/]+)/([\w-]+)", path).groups()
        if action == "preupload":
            modes = {
                each["path"]: "lfs" if each["path"].endswith((".parquet", ".safetensors")) else "regular"
                for each in json.loads(body)["files"]
            }
            return self.reply(
                {"files": [{"path": file, "uploadMode": mode, "shouldIgnore": False} for file, mode in modes.items()]}
            )
        files = self.repos[kind, name]["files"]
        if action == "paths-info":
            return self.reply([entry for entry in self.entries(files) if entry["path"] in unquote(body.decode())])
        for line in map(json.loads, body.splitlines()):
            if line["key"] in ("file", "lfsFile"):
                value = line["value"]
                files[value["path"]] = (
                    self.blobs[value["oid"]] if "oid" in value else base64.b64decode(value["content"])
                )
        self.reply({"commitUrl": f"{url}/{name}/commit/{self.revision(files)}", "commitOid": self.revision(files)})

    def revision(self, files):
        return digest(b"".join(files.values()))

    def entries(self, files):
        folders = {file.rpartition("/")[0] for file in files} - {""}
        listed = [
            {"type": "file", "path": file, "size": len(content), "oid": digest(content)}
            for file, content in files.items()
        ]
        return listed + [{"type": "directory", "path": folder, "oid": "0"} for folder in folders]

    def do_GET(self):
        path = unquote(urlparse(self.path).path)
        route = re.fullmatch(r"(?:/api)?/(?:(model|dataset|space)s/)?([^/]+/[^/]+)(?:/(\w+)/[^/]+/?(.*))?", path)
        repo = route and self.repos.get((route[1] or "model", route[2]))
        if not repo:
            return self.reply({}, 404, {"X-Error-Code": "RepoNotFound"})
        files, action, rest = repo["files"], route[3], route[4]
        headers = {"X-Repo-Commit": self.revision(files)}
        if action == "tree":
            is_recursive = "recursive=true" in self.path.lower()
            entries = self.entries(files)
            return self.reply(
                [
                    each
                    for each in entries
                    if (each["path"].startswith(rest) if is_recursive else each["path"].rpartition("/")[0] == rest)
                ]
            )
        if action != "resolve":
            return self.reply(
                {"id": route[2], "sha": self.revision(files), "siblings": [{"rfilename": file} for file in files]}
            )
        if rest not in files:
            return self.reply({}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        content, headers["ETag"] = files[rest], f'"{digest(files[rest])}"'
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return self.reply(content[int(wanted[1]) : int(wanted[2] or len(content)) + 1], 206, headers)
        self.reply(content, 200, headers)

    do_HEAD = do_GET


def hub_environment(url, home):
    """For a process whose clients talk to that server alone."""
    return {
        "HF_ENDPOINT": url,
        "HF_HOME": str(home),
        "HF_TOKEN": "hf_dummysecret",
        "HF_HUB_DISABLE_XET": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    }
