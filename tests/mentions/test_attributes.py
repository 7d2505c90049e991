import pytest
from marked_text import describe


def column(attribute, *arguments, **options):
    return [mention.attributes.get(attribute) for mention in describe(*arguments, **options)]


@pytest.mark.parametrize(
    ("marked", "versions"),
    [
        ("We ran {Stata} v.15, {R} (version 4.1.2) and {MATLAB} R2020a.", ["15", "4.1.2", "R2020a"]),
        ("We ran {SPSS} for {Windows}, version 24.0.", ["24.0", None]),
        ("Scans were aligned in {SPM}12 and {SPM8}, and counts in {DESeq2}.", ["12", "8", None]),
        ("Tests were run in {SPSS} 22 and {AMOS} 22.", ["22", "22"]),
        ("We split words with {MeCab} 9 .", [None]),
        ("Cells vary <b1:3>. We used {Harmony} 17 to mix them.", [None]),
        ("We used {Excel} to list the 40 samples.", [None]),
        ("We used {Seurat} <b1:12> for clustering.", [None]),
    ],
)
def test_a_version_goes_to_its_own_name(marked, versions):
    assert column("version", marked) == versions


def test_a_publisher_goes_to_its_own_name():
    marked = "We used {FernFit} 2.0 (Frond Systems Inc., Leeds, UK), Microsoft {Excel} and {R}."
    assert column("publisher", marked) == ["Frond Systems Inc.", "Microsoft", None]


def test_an_address_goes_to_its_own_name():
    marked = "We used {Python} and {FernFit} (https://example.org/ fernfit/docs)."
    assert column("url", marked) == [None, "https://example.org/fernfit/docs"]


@pytest.mark.parametrize("kind", ["dataset", "software"])
@pytest.mark.parametrize(
    ("marked", "ref_ids"),
    [
        ("We used {Fern} <b1:[1]>, {Moss} and {Reed} <b2:[2]>.", ["b1", None, "b2"]),
        ("We used {Fern} <b1:[1,><b2:2]>.", ["b1"]),
        ("We used {Fern} <b1:14> and {Moss}.<b2:15>", ["b1", "b2"]),
        ("We used {Fern} <b1:(Ito et al., 2019)> and {Moss} (<b2:Roy and Lee, 2020>).", ["b1", "b2"]),
        ("We used the {Fern} database of Ito et al. <b1:(2019)>.", ["b1"]),
        ("We used the {Fern} package (version 2.1; <b1:Ito 2019>).", ["b1"]),
        ("We used {Fern}, since older women are known to sleep less <b1:[1]>.", [None]),
        ("Sleep is short <b1:[1]>. {Fern} was used.", [None]),
    ],
)
def test_the_reference_is_found_in_every_citation_style(kind, marked, ref_ids):
    assert column("ref_id", marked, kind) == ref_ids


def test_a_footnotes_number_gives_an_address_and_is_no_version():
    (mention,) = describe("We parsed with {Fern} 3 .", footnotes="2 https://example.org/a 3 https://example.org/b")
    assert (mention.attributes["url"], mention.attributes["version"]) == ("https://example.org/b", None)


def test_a_footnote_named_like_the_mention_gives_its_address():
    footnotes = "https://example.org/tools/fernfit https://example.org/other"
    assert column("url", "We ran {FernFit} and {Moss}.", footnotes=footnotes) == [
        "https://example.org/tools/fernfit",
        None,
    ]


@pytest.mark.parametrize(
    ("marked", "kind", "role"),
    [
        ("All tests were performed in {Stata}.", "software", "used"),
        ("Here we present {FernFit}, a new tool for counting fronds.", "software", "created"),
        ("{FernFit} is freely available at https://example.org/fernfit.", "software", "shared"),
        ("Several programs exist for this task, such as {FernFit}.", "software", "mentioned"),
        ("We train the parser on {FernSet}.", "dataset", "used"),
        ("We introduce {FernSet}, a corpus of field notes.", "dataset", "created"),
    ],
)
def test_roles(marked, kind, role):
    assert [mention.role for mention in describe(marked, kind)] == [role]
