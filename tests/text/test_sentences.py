import pytest

from paperlode.text.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "It held. |We left? |Yes.",
        "It has been described.|The SA molecule binds (99%).|We show it in Table 4.|This held.",
        "Quill et al. Showed it, e.g. Fig. 2 and Dr. A. B. Oak.",
        "It was done in R. |The rest was not.",
        "We used SPSS v. 22.0 and ASP.NET at example.org/a.html today.",
        "Cells grew. 5,6 |In mice they did not.12|The end.",
        "It is shown in Fig. 3 In full.",
        "He said “stop.” |We left.",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in split_sentences(text, 0, len(text))]
    assert found == [sentence.strip() for sentence in marked.split("|")]
