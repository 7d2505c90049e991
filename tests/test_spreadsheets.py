import pytest

from paperlode.errors import UsageError
from paperlode.spreadsheets import read_table

COLUMNS = {"id": (), "name": ("label",), "url": ()}


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, COLUMNS, ["name"])


@pytest.mark.parametrize(
    "content",
    [
        'id,name\na,"Fern, tall"\nb,Moss\n',
        "id;name\r\na;Fern, tall\r\nb;Moss\r\n",
        "\ufeffID\tName \na\tFern, tall\nb\t Moss",
        "sep=;\nid;Label\na;Fern, tall\nb;Moss\n",
        'My plants,,\n,,\nName,Id,Height\n"Fern, tall",a,3\n,,\n\nMoss,b,1\n',
        "id|name\ra|Fern, tall\rid|name\rb|Moss\r",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, content):
    assert [row for _, row in read(tmp_path, content)] == [
        {"id": "a", "name": "Fern, tall", "url": ""},
        {"id": "b", "name": "Moss", "url": ""},
    ]


def test_rows_carry_their_line(tmp_path):
    assert [line for line, _ in read(tmp_path, 'Title\nname\n"two\nlines"\n\nlast\n')] == [3, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,Fern\n", "no header row with 'name'"),
        ("id,name\na,Fern, tall\n", "line 2: 3 cells under 2 headers"),
        ('id,name\na,"Fern\nb,Moss\n', "line 2: .* double quotes"),
        ("name,label\na,b\n", "two columns mean 'name'"),
        ("name\nFougère\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, content)
