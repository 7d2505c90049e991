import re

import pytest

from paperlode.errors import UsageError
from paperlode.sharing.repositories import read_repositories


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "mine.csv").write_text(text, "utf-8")
        return [tmp_path / "mine.csv"]

    return write


def test_the_built_in_table():
    repositories = read_repositories()
    assert len(repositories) >= 60
    assert [each.key for each in repositories[:5]] == ["genbank", "pdb", "geo", "arrayexpress", "smd"]
    for each in repositories:
        patterns = (each.accession, each.ambiguous_accession, each.doi_suffix, each.url_id)
        assert not any(re.match(pattern, "") for pattern in patterns if pattern)


@pytest.mark.parametrize(
    "text",
    [
        "repository,names,accession,resolver\nmothbase,MothBase;Moth Archive,MB-\\d{4},https://moths.example.org/{}\n",
        "\ufeffMy list\n\nKey;Name;Pattern;Resolver\nMothBase;MothBase;^MB-\\d{4}$;https://moths.example.org/\n;;;\n",
    ],
)
def test_a_users_repository(run, table, text):
    (link,) = run("Our counts were deposited in MothBase as MB-0042.", catalogs=table(text))["data_links"]
    assert (link["repository"], link["role"], link["url"]) == (
        "mothbase",
        "created",
        "https://moths.example.org/MB-0042",
    )


def test_a_users_row_wins(roles, table):
    assert set(roles("See GSE71234.", catalogs=table("repository,accession\nmine,GSE\\d+\n"))) == {("mine", "GSE71234")}


def test_a_users_doi_prefix_and_site(roles, table):
    mine = table("repository,doi_prefixes,urls\nuni,https://doi.org/10.26999/,https://www.data.example.edu/\nb,,b.org")
    assert set(roles("See 10.26999/x1 here.", catalogs=mine)) == {("uni", "10.26999/x1")}
    assert set(roles("See https://data.example.edu/x.", catalogs=mine)) == {("uni", None)}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b,MB[0-9,,", "not a regular expression"),
        ("b,\\d*,,", "matches empty text"),
        ("b,MB\\N{DIGIT ONE},,", "cannot be used"),
        ("b,,zenodo,", "not a DOI prefix"),
        ("b,MB\\d+,,secret", "open or controlled"),
        ("b,,,", "nothing would find"),
        (",MB\\d+,,", "is empty"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(run, table, row, cause):
    with pytest.raises(UsageError, match=rf"mine\.csv, line 3: .*{cause}"):
        run("", catalogs=table(f"repository,accession,doi_prefixes,access\na,AA\\d+,,\n{row}\n"))
