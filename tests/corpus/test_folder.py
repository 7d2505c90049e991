import pytest

from paperlode.corpus.folder import CorpusFolder
from paperlode.corpus.settings import DmddSettings, GiantSettings
from paperlode.errors import UsageError


def test_other_files_are_never_overwritten(tmp_path):
    (tmp_path / "papers").mkdir()
    with pytest.raises(UsageError, match="holds other files"):
        CorpusFolder(str(tmp_path)).claim(["papers"], overwrite=True)


def test_a_finished_corpus_is_replaced_only_when_asked_and_then_whole(s3_bucket):
    folder = CorpusFolder(f"{s3_bucket}/corpus")
    folder.claim(["conll"], overwrite=False)
    folder.write("conll/part-9.conll", b"old")
    folder.write("notes.txt", b"mine")
    folder.finish({})
    with pytest.raises(UsageError, match="--overwrite"):
        folder.claim(["parquet"], overwrite=False)
    folder.claim(["parquet"], overwrite=True)
    assert folder.files("") == ["_corpus", "notes.txt"]


def test_an_unfinished_corpus_is_started_again(tmp_path):
    folder = CorpusFolder(str(tmp_path / "new"))
    folder.claim(["conll"], overwrite=False)
    folder.write("conll/part-9.conll", b"old")
    folder.claim(["conll"], overwrite=False)
    assert folder.files("") == ["_corpus"]


@pytest.mark.parametrize(
    ("kind", "wrong", "message"),
    [
        (GiantSettings, {"ocr": 5}, "--ocr must be from 0 to 1"),
        (GiantSettings, {"formats": "parquet,conll"}, "--format takes some of"),
        (DmddSettings, {"zero_shot": -1}, "--zero-shot must be at least 0"),
    ],
)
def test_wrong_settings_are_refused(kind, wrong, message):
    with pytest.raises(UsageError, match=message):
        kind(sources=["in"], out="out", **wrong)
