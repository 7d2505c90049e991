import pytest

from paperlode.mentions.abbreviations import abbreviation_at


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("We use the Tall Fern Survey (TFS) here.", ("TFS", "Tall Fern Survey")),
        ("We use the Tall Fern Survey [3] (TFS; wave 2).", ("TFS", "Tall Fern Survey")),
        ("We use TFS (Tall Fern Survey) here.", ("TFS", "Tall Fern Survey")),
        ("We use the Tall Fern Survey ( TFS ) here.", ("TFS", "Tall Fern Survey")),
        ("We counted all plants (TFS).", None),
        ("We use TFS (Tanaka et al. 2019).", None),
    ],
)
def test_a_definition_is_found_from_its_short_form(text, forms):
    found = abbreviation_at(text, text.index("TFS"), text.index("TFS") + 3)
    assert forms == (found and (text[found.short_start : found.short_end], text[found.long_start : found.long_end]))
