import shutil
import socket
import socketserver
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import s3fs

import paperlode
from paperlode.errors import PaperlodeError
from paperlode.lake.manifests import digest
from paperlode.lake.store import Store

from runs import all_rows, metadata_row, release_record, run, shard_bytes, write_shard
from servers import free_port, s3_server

needs_minio = pytest.mark.skipif(not shutil.which("minio"), reason="needs MinIO: moto accepts any key")


@needs_minio
def test_source_and_lake_on_servers_of_their_own(s3_bucket, tmp_path, monkeypatch, lake):
    with s3_server(tmp_path, free_port(), user="reader") as endpoint:
        fs = s3fs.S3FileSystem(endpoint_url=endpoint, key="reader", secret="testtesttest")
        fs.mkdir("corpus")
        fs.pipe("corpus/2024-01-02/s2orc/a.gz", shard_bytes([1, 2]))
        fs.pipe("corpus/2024-01-02/papers/a.gz", shard_bytes([metadata_row(2, 2020)]))
        monkeypatch.setenv("PAPERLODE_SOURCE_AWS_ENDPOINT_URL", endpoint)
        with pytest.raises(PaperlodeError, match=r"s3://corpus.*check the credentials"):
            run("s3://corpus", f"{s3_bucket}/lake", release="latest")
        monkeypatch.setenv("PAPERLODE_SOURCE_AWS_ACCESS_KEY_ID", "reader")
        monkeypatch.setenv("PAPERLODE_SOURCE_AWS_SECRET_ACCESS_KEY", "testtesttest")
        run("s3://corpus", f"{s3_bucket}/lake", release="latest")
        assert not run("s3://corpus", f"{s3_bucket}/lake", release="latest").jobs
        run("s3://corpus/*/s2orc/*.gz", lake, metadata=["s3://corpus/2024-01-02/papers"])
    assert all_rows(f"{s3_bucket}/lake", "2024-01-02") == all_rows(lake)
    assert paperlode.open(f"{s3_bucket}/lake").scan("papers").collect()["year"].to_list() == [None, 2020]


def test_a_missing_bucket_or_key_gets_one_sentence(s3_bucket, source, lake, monkeypatch):
    write_shard(source / "a.gz", [1])
    for sources, out in ((source, "s3://no-such-bucket/lake"), ("s3://no-such-bucket/papers", lake)):
        with pytest.raises(PaperlodeError, match=r"^Cannot use s3://no-such-bucket/.*bucket exists\.$"):
            run(sources, out)
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(PaperlodeError, match="set AWS_ACCESS_KEY_ID"):
        run(source, s3_bucket)


def test_a_file_that_another_client_wrote_after_a_listing_is_seen(s3_bucket, s3_endpoint):
    store = Store(s3_bucket)
    store.write("folder/a", b"")
    assert store.children("folder") == ["a"]
    s3fs.S3FileSystem(endpoint_url=s3_endpoint, skip_instance_cache=True).pipe(f"{s3_bucket}/folder/b", b"b")
    assert store.children("folder") == ["a", "b"]


class FlakyProxy(socketserver.ThreadingTCPServer):
    """Passes requests on to S3, but for a spell of dropped connections and a spell of errors."""

    daemon_threads = True

    def __init__(self, endpoint):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target, self.requests, self.faults = urlsplit(endpoint).port, 0, 0


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy = self.server
        with socket.create_connection(("127.0.0.1", proxy.target)) as upstream, suppress(OSError):
            threading.Thread(target=self._answers, args=(upstream,), daemon=True).start()
            while data := self.request.recv(1 << 16):
                if data.startswith((b"GET ", b"PUT ", b"HEAD ", b"DELETE ")):
                    proxy.requests += 1
                    if 20 <= proxy.requests < 32 or 60 <= proxy.requests < 66:
                        proxy.faults += 1
                        if proxy.requests >= 60:
                            self.request.sendall(b"HTTP/1.1 503 Unavailable\r\nContent-Length: 0\r\n\r\n")
                        self.request.shutdown(socket.SHUT_RDWR)
                        return
                upstream.sendall(data)

    def _answers(self, upstream):
        with suppress(OSError):
            while data := upstream.recv(1 << 16):
                self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)


def test_an_outage_and_errors_are_waited_out(s3_bucket, s3_endpoint, source, lake, monkeypatch):
    write_shard(source / "a.gz", [1, 2])
    run(source, lake)
    with FlakyProxy(s3_endpoint) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        monkeypatch.setenv("PAPERLODE_DEST_AWS_ENDPOINT_URL", f"http://127.0.0.1:{proxy.server_address[1]}")
        run(source, s3_bucket)
        assert all_rows(s3_bucket) == all_rows(lake)
        proxy.shutdown()
    assert proxy.faults == 18


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "path", ["_staging/release=default/shards/{}/bibliography", "bibliography/release=default/{}.parquet"]
)
def test_a_full_disk_publishes_no_short_file(source, lake, tmp_path, path):
    write_shard(source / "a.gz", [1, 2])
    run(source, tmp_path / "undisturbed")
    (key,) = release_record(tmp_path / "undisturbed").shards
    (lake / "_partial").mkdir(parents=True)
    (lake / "_partial" / digest(path.format(key))).symlink_to("/dev/full")
    with pytest.raises(PaperlodeError, match=r"No space left.*free some space"):
        run(source, lake)
    assert not list(lake.glob("bibliography/*/*"))
    run(source, lake)
    assert all_rows(lake) == all_rows(tmp_path / "undisturbed")
