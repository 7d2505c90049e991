import random

import pytest

from paperlode.corpus.giant.checking import PROBES, style_fault
from paperlode.corpus.giant.glued import glue_newer, glue_older
from paperlode.corpus.giant.marks import mark, unmark
from paperlode.corpus.giant.mix import training_mix
from paperlode.corpus.giant.noise import Noise, add_spaces, break_lines, lose_spaces, misread
from paperlode.corpus.giant.styles import Style, all_styles
from paperlode.corpus.giant.synthesis import Part, Synthesis
from paperlode.errors import UsageError

ARTICLE, PROCEEDINGS, CHAPTER, BOOK, THESIS = PROBES
FULL_ARTICLE = ARTICLE | {"issue": "7", "DOI": "10.1000/tide.14"}


def shown(labelled):
    text, spans = labelled
    for span in reversed(spans):
        text = f"{text[: span.start]}<{span.label}:{text[span.start : span.end]}>{text[span.end :]}"
    return text


@pytest.mark.parametrize(
    ("style", "record", "expected"),
    [
        (
            "apa",
            FULL_ARTICLE,
            "<author:Okafor, N., & Lindqvist, P>. (<date:2014>). <title:Tides of shallow lagoons>. "
            "<journal:Estuary Letters>, <volume:36>(<issue:7>), <pages:87–94>. https://doi.org/<doi:10.1000/tide.14>",
        ),
        (
            "ieee",
            PROCEEDINGS,
            "<marker:[12]> <author:N. Okafor and P. Lindqvist>, “<title:Tides of shallow lagoons>,” in "
            "<booktitle:Coastal Modelling Workshop>, <editor:Y. Tanaka>, Ed., <location:Bergen>: "
            "<publisher:Harbour Press>, <date:2014>, pp. <pages:87–94>.",
        ),
        (
            "chicago-author-date",
            THESIS,
            "<author:Okafor, Ngozi, and Per Lindqvist>. <date:2014>. “<title:Tides of Shallow Lagoons>.” "
            "<note:Doctoral thesis>, <institution:Fjord University>.",
        ),
    ],
)
def test_spans_are_bare_values(style, record, expected):
    assert shown(Style(style).render(record, 12)) == expected


@pytest.mark.parametrize(
    ("label", "value", "expected"),
    [
        ("journal", "Phys. Rev. Lett.", "<journal:Phys. Rev. Lett>."),
        ("title", "[A translated title].", "[<title:A translated title>]."),
        ("title", "(Re)search (again)", "<title:(Re)search (again)>"),
        ("url", "http://dx.doi.org/10.1/x", "http://dx.doi.org/<doi:10.1/x>"),
        ("journal", "arXiv preprint arXiv:1706.01234", "arXiv preprint arXiv:<arxiv:1706.01234>"),
    ],
)
def test_cue_words_and_punctuation_stay_outside(label, value, expected):
    assert shown(unmark(mark(label, value))) == expected


def test_an_editor_who_stands_in_for_the_author_is_printed_once():
    edited = {key: value for key, value in BOOK.items() if key != "author"} | {"editor": CHAPTER["editor"]}
    assert Style("apa").render(edited).text.count("Tanaka") == 1


def test_most_styles_render_correctly():
    faults = [style_fault(Style(name)) for name in all_styles()[::30]]
    assert faults.count(None) / len(faults) > 0.75


def test_an_unknown_style_is_named():
    with pytest.raises(UsageError, match="no style 'apa-99'"):
        Style("apa-99")


def test_glued_forms():
    fields = (
        "<title:Tides of shallow lagoons>. <author:Ngozi Okafor, Per Lindqvist>, "
        "<doi:10.1000/tide.14><journal:Estuary Letters>. <volume:36><issue:7>"
    )
    printed = Style("apa").render(FULL_ARTICLE)
    assert shown(glue_newer(FULL_ARTICLE)) == fields + "<date:2014>"
    assert shown(glue_older(FULL_ARTICLE, printed)) == fields + shown(printed)


@pytest.mark.parametrize("damage", [break_lines, lose_spaces, add_spaces])
def test_spans_keep_their_values_under_noise(damage):
    def values(text, spans):
        cut = [text[span.start : span.end] for span in spans]
        assert all(value == value.strip() for value in cut)
        return [value.replace(" ", "").replace("-", "") for value in cut]

    printed = Style("ieee").render(PROCEEDINGS)
    results = [damage(*printed, random.Random(seed), 0.5) for seed in range(100)]
    assert all(values(*result) == values(*printed) for result in results)
    assert len({result.text for result in results}) > 5


def test_a_misreading_does_not_cross_the_edge_of_a_span():
    glued = unmark(mark("location", "Ur") + mark("publisher", "nan") + mark("title", "rn"))
    assert shown(misread(*glued, random.Random(0), 1)) == "<location:Ur><publisher:nau><title:m>"


def test_only_unnumbered_strings_get_a_number():
    for style in ("apa", "ieee"):
        _, spans = Noise(numbering=1).apply(Style(style).render(BOOK), random.Random(0))
        assert [span.start for span in spans if span.label == "marker"] == [0]


def test_strings_depend_on_the_seed_and_not_on_how_the_work_is_divided():
    records = [probe | {"id": str(index)} for index, probe in enumerate(PROBES * 2)]

    def strings(seed, *batches):
        synthesis = Synthesis(["apa", "ieee", "nature"], 2, noise=Noise(ocr=0.1), seed=seed)
        examples = [each for batch, part in batches for each in synthesis.render(batch, part)[0]]
        return sorted((each.doc, each.extra["style"], each.text) for each in examples)

    whole = strings(0, (records, Part(0)))
    assert len({(doc, style) for doc, style, _ in whole}) == 20
    assert whole == strings(0, (records[4:], Part(4, 1, 2)), (records[:4], Part(0)), (records[4:], Part(4, 0, 2)))
    assert whole != strings(1, (records, Part(0)))


def test_the_training_mix_repeats_and_favours_proceedings():
    mix = training_mix(PROBES, 40, seed=3)
    assert mix == training_mix(PROBES, 40, seed=3)
    assert sum(example.extra["record"]["type"] == "paper-conference" for example in mix) >= 9
