from paperlode.datasets import extractor as datasets
from paperlode.paper import Block, Heading, Paper
from paperlode.resources import Resources
from paperlode.schemas.mentions import DATASET_MENTIONS, SOFTWARE_MENTIONS
from paperlode.software import extractor as software
from paperlode.text.document import Document


def document(text):
    return Document(Paper("7", text, [Block(0, len(text), "paragraph", 0)], [Heading("Methods")]))


def test_a_row_has_the_declared_columns():
    text = (
        "Forty adults took part. Statistical analyses were performed using SPSS version 22.0 (IBM Corp., Armonk, NY)."
    )
    (row,) = software.load(Resources())(document(text))[SOFTWARE_MENTIONS.name]
    assert set(row) <= set(SOFTWARE_MENTIONS.names)
    assert text[row["char_start"] : row["char_end"]] == row["mention"] == "SPSS"
    assert row["sentence"].startswith("Statistical")
    expected = {"entity_id": "spss", "in_catalog": True, "version": "22.0", "publisher": "IBM Corp.", "role": "used"}
    assert row.items() >= (expected | {"section": "Methods", "section_class": "method"}).items()


def test_a_name_on_the_users_list_is_found_in_any_sentence(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("id,name\nown-1,Zqfern\nown-2,Table\n")
    extract = datasets.load(Resources((("datasets", path),)))
    rows = extract(document("Table 1 lists the zqfern that we saw."))[DATASET_MENTIONS.name]
    assert [(row["mention"], row["entity_id"]) for row in rows] == [("zqfern", "own-1")]
