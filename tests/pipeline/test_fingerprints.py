from paperlode.pipeline import fingerprints


def test_an_extractor_depends_on_shared_code_and_not_on_other_extractors():
    modules = fingerprints._sources("paperlode.sharing.extractor", {})
    assert {"paperlode.text.sentences", "paperlode.text.urls"} <= modules.keys()
    assert not [
        name for name in modules if name.startswith(("paperlode.references", "paperlode.lake", "paperlode.cli"))
    ]


def test_code_and_weights_change_the_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setattr("paperlode.__file__", str(tmp_path / "__init__.py"))
    files = {
        "fifth/extractor.py": "from paperlode.shared import (\n    words,\n)\n",
        "shared/words.py": "WORDS = 1",
        "shared/weights/model.json": "{}",
        "unrelated.py": "",
    }

    def fingerprint_after_appending_to(changed):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + " " * (name == changed))
        fingerprints._data_beside.cache_clear()
        return fingerprints.code_fingerprint.__wrapped__("paperlode.fifth.extractor")

    unchanged = fingerprint_after_appending_to(None)
    assert [fingerprint_after_appending_to(name) == unchanged for name in files] == [False, False, False, True]
