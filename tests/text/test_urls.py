import random

import pytest

from paperlode.text.urls import LENGTH_LIMIT, find_addresses


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("See https://example.org/a.", ["https://example.org/a"]),
        ("(http://example.org/wiki/R_(language)), then", ["http://example.org/wiki/R_(language)"]),
        ("at www.example.org and github.com/ann/tool", ["https://www.example.org", "https://github.com/ann/tool"]),
        ("at http: //www.cs. example.edu/ ˜ ann/eval/.", ["http://www.cs.example.edu/~ann/eval/"]),
        ("at https://exam ple.org/data", ["https://example.org/data"]),
        ("at https://example .org/data", ["https://example.org/data"]),
        ("at https://github.com/ann/ tool and more", ["https://github.com/ann/tool"]),
        ("at https://github.com/ann/tool/ and more", ["https://github.com/ann/tool/"]),
        ("at https://osf.io/ ab1cd/. The rest", ["https://osf.io/ab1cd/"]),
        ("http://example.org/ This was run", ["http://example.org/"]),
        ("http://example.org/a/ 7 http://example.org/b", ["http://example.org/a/", "http://example.org/b"]),
        ("http://example.orghttp://example.com/b", ["http://example.org", "http://example.com/b"]),
        ("at https://example.org/tool.6 We thank", ["https://example.org/tool"]),
        ("at https://example.org/tool.Many people use it", ["https://example.org/tool"]),
        ("at https://example.org/toolACKNOWLEDGMENTSWe thank", ["https://example.org/tool"]),
        ("at https://example.org/tool.Competing interestsNone", ["https://example.org/tool"]),
        ("at https://example.org/a.htmlMany thanks", ["https://example.org/a.html"]),
        ("at https://github.com/ann/DeepTool for all", ["https://github.com/ann/DeepTool"]),
        ("at http://example.org/x.php[63].", ["http://example.org/x.php"]),
        ("http://example.org/ner/Although it is", ["http://example.org/ner/"]),
        ("write to ann@www.example.org or http:// alone", []),
    ],
)
def test_urls(text, urls):
    assert [address.url for address in find_addresses(text)] == urls


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("doi:10.5061/dryad.ab12c.", "10.5061/dryad.ab12c"),
        ("(https://doi .org/10.5281/ zenodo.123456)", "10.5281/zenodo.123456"),
        ("https://doi.org/10.5281/zenodo. 123456 and", "10.5281/zenodo.123456"),
        ("https://doi.org/10.6084/m9.fig share.123456.v2. All", "10.6084/m9.figshare.123456.v2"),
        ("10.1000/S0140-6736(20)30183-5FundingNone", "10.1000/S0140-6736(20)30183-5"),
        ("https://example.org/resource/doi%3A10.5061%2Fdryad.ab12c?x=1", "10.5061/dryad.ab12c"),
        ("https://example.org/data", None),
    ],
)
def test_dois(text, doi):
    assert [address.doi for address in find_addresses(text)] == [doi]


def test_addresses_are_ordered_bounded_and_inside_the_range():
    parts = ["http://", "www.", "10.5281/", "a", "B", "7", ".", "/", " ", "(", ")", ".org", "Funding", "-", "\n", "é"]
    generator = random.Random(0)
    for _ in range(500):
        text = "".join(generator.choices(parts, k=generator.choice([10, 400])))
        position, end = sorted(generator.choices(range(len(text) + 1), k=2))
        for address in find_addresses(text, position, end):
            assert position <= address.start < address.end <= min(end, address.start + LENGTH_LIMIT)
            assert not any(character.isspace() for character in address.url)
            position = address.end
