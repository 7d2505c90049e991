import gzip
import json
from collections import Counter

import pytest

from paperlode.catalogs.catalog import load_catalog
from paperlode.catalogs.entity import Entity, name_key
from paperlode.catalogs.files import read_catalog
from paperlode.errors import UsageError
from paperlode.resources import Resources

FERNS = Entity("ferns", "FernBase", aliases=("Fern DB", "FB2"), url="https://example.org")


def save(tmp_path, content, name="catalog"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "content",
    [
        "id,name,aliases,url\nferns,FernBase,Fern DB|FB2,https://example.org\n",
        "Our lists\n\nID;Name;Aliases;URL\r\nferns;FernBase;Fern DB, FB2;https://example.org\r\n;;;\r\n",
        "id,name,alias,url\nferns,FernBase,Fern DB,https://example.org\nferns,FernBase,FB2,\n",
        '\ufeff{"id": "ferns", "Name": "FernBase", "aliases": ["Fern DB", "FB2"], "URL": "https://example.org"}\n\n',
        gzip.compress(b'{"id": "ferns", "name": "FernBase", "aliases": "Fern DB; FB2", "url": "https://example.org"}'),
    ],
)
def test_a_users_file_is_read_however_it_was_saved(tmp_path, content):
    assert read_catalog(save(tmp_path, content)) == [FERNS]


def test_the_id_in_a_papers_with_code_dump_is_the_end_of_the_url(tmp_path):
    entry = {"url": "https://paperswithcode.com/dataset/ferns-1", "name": "Ferns", "full_name": None, "num_papers": 3}
    (entity,) = read_catalog(save(tmp_path, json.dumps([entry | {"variants": ["Ferns", "Ferns, tall"]}], indent=2)))
    assert (entity.id, entity.aliases, entity.papers) == ("ferns-1", ("Ferns, tall",), 3)


def test_the_published_dump_is_read_whole(shared_data):
    assert len(read_catalog(shared_data / "catalogs" / "pwc_datasets.json.gz")) == 6257


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\na,Fern\nb,\n", "line 3: the entry has no name"),
        ("id,name\n", "no entries"),
        ('{"name": "Fern"}\n{"name": }\n', "line 2: not valid JSON"),
        ('{"name": "Fern"}\n\n7\n', "line 3: expected an object"),
        ('{"name": {"en": "Fern"}}', "expected text"),
        ("name\n" + "x" * 600, "over 500 characters"),
        (gzip.compress(b"name\nFern\n")[:-6], "Cannot read"),
    ],
)
def test_a_broken_file_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        read_catalog(save(tmp_path, content))


def test_a_users_id_wins_and_takes_over_the_built_in_aliases(tmp_path):
    path = save(tmp_path, "id,name\nRRID:1,SPSS\nRRID:2,R\n")
    entities = {entity.id: entity for entity in load_catalog("software", Resources((("software", path),)))}
    assert "IBM SPSS Statistics" in entities["RRID:1"].aliases
    assert not {"spss", "r"} & entities.keys()


def test_a_namesake_does_not_swallow_a_built_in_entry(tmp_path):
    path = save(tmp_path, "id,name,full name\nmine,GEO,Great Earwig Observations\n")
    ids = {entity.id for entity in load_catalog("datasets", Resources((("datasets", path),)))}
    assert {"mine", "gene-expression-omnibus"} <= ids


@pytest.mark.parametrize("kind", ["datasets", "software"])
def test_built_in_entries_are_many_and_share_only_names_marked_ambiguous(kind):
    entities = load_catalog(kind, Resources())
    owners = Counter(key for entity in entities for key in set(map(name_key, entity.names)))
    assert len({entity.id for entity in entities}) == len(entities) > 1500
    for entity in entities:
        assert set(entity.ambiguous) <= set(entity.names)
        assert all(owners[name_key(name)] == 1 or name in entity.ambiguous for name in entity.names)
