"""A loopback server that answers as the Semantic Scholar Datasets API is documented to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "the-api-key"
SIGNATURE = "the-signature"


class Api(ThreadingHTTPServer):
    def __init__(self, releases):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.releases = releases  # {release: {dataset: {file name: bytes}}}
        self.api_faults = []  # statuses to answer first
        self.download_faults = []  # "break", "expire" (which also breaks), or a status
        self.honours_range = True
        self.generation = 0
        self.downloads = []  # the headers of each


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, status, body=b"", length=None):
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        api, url = self.server, urlsplit(self.path)
        match url.path.strip("/").split("/"):
            case ["staging", release, dataset, name]:
                return self._download(api.releases[release][dataset][name], parse_qs(url.query))
            case _ if api.api_faults:
                return self._send(api.api_faults.pop(0))
            case ["release"]:
                answer = sorted(api.releases)
            case ["release", release] if release in api.releases:
                answer = {"release_id": release, "datasets": [{"name": name} for name in api.releases[release]]}
            case ["release", _, "dataset", _] if self.headers["x-api-key"] != KEY:
                return self._send(403)
            case ["release", release, "dataset", dataset] if dataset in api.releases.get(release, {}):
                query = f"Signature={SIGNATURE}&Expires={api.generation}"
                names = api.releases[release][dataset]
                answer = {"files": [f"{api.url}/staging/{release}/{dataset}/{name}?{query}" for name in names]}
            case _:
                return self._send(404)
        return self._send(200, json.dumps(answer).encode())

    def _download(self, content, query):
        api = self.server
        api.downloads.append(self.headers)
        if query["Expires"] != [str(api.generation)]:
            return self._send(403)
        fault = api.download_faults.pop(0) if api.download_faults else None
        if isinstance(fault, int):
            return self._send(fault)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if api.honours_range else 0
        api.generation += fault == "expire"
        rest = content[start:]
        return self._send(206 if start else 200, rest[: len(rest) // 2] if fault else rest, len(rest))


@contextmanager
def datasets_api(releases):
    with Api(releases) as api:
        threading.Thread(target=api.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        yield api
        api.shutdown()
