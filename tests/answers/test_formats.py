import csv
import io
import json

import duckdb
import pytest

from paperlode.answers import formats, terminal

AWKWARD = """
    SELECT sum(2) AS n, 1.5 AS n, -3 AS minus, 0.9::FLOAT AS score, 'nan'::DOUBLE AS odd, ['a,b', NULL] AS list,
        {'x': 'é'} AS struct, DATE '2024-05-06' AS day, 'two' || chr(10) || '"lines"' AS text, NULL AS nothing"""


def written(name, sql, *parameters):
    formats.TEXT_WRITERS[name](duckdb.sql(sql, params=parameters), out := io.BytesIO())
    return out.getvalue().decode()


def csv_rows(sql, *parameters):
    return list(csv.reader(io.StringIO(written("csv", sql, *parameters), newline="")))


def test_csv_holds_any_type():
    assert csv_rows(AWKWARD) == [
        ["n", "n_", "minus", "score", "odd", "list", "struct", "day", "text", "nothing"],
        ["2", "1.5", "-3", "0.9", "NaN", '["a,b",null]', '{"x":"é"}', "2024-05-06", 'two\n"lines"', ""],
    ]


def test_json_holds_any_type():
    [row] = json.loads(written("json", AWKWARD))
    assert list(row.values()) == [2, 1.5, -3, 0.9, None, ["a,b", None], {"x": "é"}, "2024-05-06", 'two\n"lines"', None]
    assert json.loads(written("jsonl", AWKWARD)) == row


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2 log L", "@SUM(A1)", "  =1", "\t1", "\r1"])
def test_text_that_starts_like_a_formula_stays_text(text):
    assert csv_rows('SELECT ? AS "=a", ? AS b', text, f"a{text}") == [["'=a", "b"], [f"'{text}", f"a{text}"]]
    assert json.loads(written("json", "SELECT ? AS a", text)) == [{"a": text}]


@pytest.mark.parametrize("count", [0, 1, 5])
def test_any_number_of_batches(monkeypatch, count):
    monkeypatch.setattr(formats, "BATCH_ROWS", 2)
    sql = f"SELECT range AS n FROM range({count})"
    assert csv_rows(sql) == [["n"], *([str(n)] for n in range(count))]
    assert json.loads(written("json", sql)) == [{"n": n} for n in range(count)]


def test_a_table_shows_text_as_it_is_and_says_when_it_is_cut(capsys, monkeypatch):
    monkeypatch.setattr(terminal, "MOST_ROWS", 2)
    terminal.print_table(duckdb.sql("SELECT '[bold]a' || chr(27) || '[2J' AS t, 2 / 3, NULL FROM range(3)"))
    out, err = capsys.readouterr()
    assert [line.split() for line in out.splitlines()[2:]] == [["[bold]a", "[2J", "0.6667", "NULL"]] * 2
    assert "first 2 rows" in err
