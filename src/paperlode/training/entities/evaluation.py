"""Scores for what follows detection, through the code that makes the tables.

Each measure comes twice: on the names that the tagger finds, and on the gold names, which leaves its errors out.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paperlode.catalogs.entity import name_key
from paperlode.errors import UsageError
from paperlode.mentions.attachment import WEIGHTS
from paperlode.mentions.description import Describer, Mention
from paperlode.mentions.rows import load_name_finder
from paperlode.resources import Resources
from paperlode.training.entities.labelled import GoldName, GoldPaper, gold_papers
from paperlode.training.scoring import Counts, Scores
from paperlode.training.span_files import read_examples

_GENERIC_ENDINGS = ("dataset", "datasets", "data set", "data sets", "corpus", "corpora")
_BUILT_IN = Resources()
_RANKS = (1, 5, 10)


class Outcome(NamedTuple):
    """A gold name and the mention with its span. One of the two may be missing."""

    paper: GoldPaper
    gold: GoldName | None
    mention: Mention | None


def evaluate(
    task: str, file: Path, model: Path | None, predictions: Path | None, resources: Resources = _BUILT_IN
) -> dict[str, Scores]:
    if predictions:
        raise UsageError("Another system's predictions can be scored for datasets and software, but not for entities.")
    papers = [_without_generic_endings(paper) for paper in gold_papers(read_examples(file))]
    kinds = Counter(name.kind for paper in papers for name in paper.names)
    if not kinds:
        raise UsageError(f"{file} has no span labelled dataset or software. Give a file of labelled mentions.")
    describer = Describer(kinds.most_common(1)[0][0], resources, model or WEIGHTS)
    find_names = load_name_finder(resources)
    sources: dict[str, Callable[[GoldPaper], Sequence[tuple[int, int, str]]]] = {
        "tagged names": lambda paper: [name[:3] for name in paper.document.once(find_names)],
        "gold names": lambda paper: [name[:3] for name in paper.names],
    }
    measures: dict[str, Scores] = {}
    for source, names_of in sources.items():
        outcomes = [each for paper in papers for each in match_names(paper, names_of(paper), describer)]
        measures |= {f"{measure}, {source}": scores for measure, scores in score_outcomes(outcomes, describer).items()}
    return measures


def match_names(paper: GoldPaper, names: Sequence[tuple[int, int, str]], describer: Describer) -> Iterator[Outcome]:
    mentions = describer.describe(
        paper.document, [(start, end) for start, end, kind in names if kind == describer.kind]
    )
    found = {(mention.start, mention.end): mention for mention in mentions}
    gold = {(name.start, name.end): name for name in paper.names if name.kind == describer.kind}
    return (Outcome(paper, gold.get(span), found.get(span)) for span in sorted(gold | found))


def score_outcomes(outcomes: Sequence[Outcome], describer: Describer) -> dict[str, Scores]:
    """The measures that the gold has labels for."""
    if describer.kind == "dataset":
        measures = {"linking": score_linking(outcomes), "candidates": score_candidates(outcomes, describer)}
    else:
        measures = {"attributes": score_attributes(outcomes), "identity": score_identity(outcomes)}
    measures["roles"] = score_roles(outcomes)
    return {name: scores for name, scores in measures.items() if scores.micro.gold}


def score_linking(outcomes: Sequence[Outcome]) -> Scores:
    """Of gold names with an id, the recall of "detected" is the share found, and of "id" the share of those right."""
    scores = Scores(averaged=["id"])
    for paper, gold, mention in outcomes:
        if gold and gold.entity:
            document = paper.document.paper.id
            scores.add(document, "detected", Counts(bool(mention), bool(mention), 1))
            if mention:
                is_linked = mention.identity.entity is not None
                scores.add(document, "id", Counts(is_linked and mention.identity.id == gold.entity, is_linked, 1))
    return scores


def score_candidates(outcomes: Sequence[Outcome], describer: Describer) -> Scores:
    scores = Scores(averaged=["first 1"])
    for paper, gold, mention in outcomes:
        if gold and gold.entity and mention:
            text = paper.document.text
            ranked = describer.linker.index.candidates(text[gold.start : gold.end], text[slice(*mention.sentence)])
            for rank in _RANKS:
                is_among = gold.entity in [candidate.entity.id for candidate in ranked[:rank]]
                scores.add(paper.document.paper.id, f"first {rank}", Counts(is_among, 1, 1))
    return scores


def score_attributes(outcomes: Sequence[Outcome]) -> Scores:
    """A value is right on a name with the right span, when it equals the gold but for punctuation and spaces."""
    scores = Scores()
    labelled = {attribute for _, gold, _ in outcomes if gold for attribute, _ in gold.attributes}
    for paper, gold, mention in outcomes:
        for attribute in labelled:
            spans = [span for name, span in gold.attributes if name == attribute] if gold else []
            value = mention.attributes.get(attribute) if mention else None
            if attribute == "ref_id":
                is_right = bool(value) and any(start - 1 <= int(value or 0) < end for start, end in spans)
            else:
                is_right = bool(value) and _key(value or "") in [
                    _key(paper.document.text[slice(*span)]) for span in spans
                ]
            scores.add(paper.document.paper.id, attribute, Counts(is_right, bool(value), len(spans)))
    return scores


def score_identity(outcomes: Sequence[Outcome]) -> Scores:
    """Over pairs of found gold names in different papers. Each pair counts for the paper of its later name."""
    scores = Scores()
    seen: dict[tuple[str | None, str | None], Counter[str]] = defaultdict(Counter)
    for paper, gold, mention in outcomes:
        if gold and gold.entity and mention:
            document, found = paper.document.paper.id, mention.identity.id
            groups = [seen[gold.entity, found], seen[None, found], seen[gold.entity, None]]
            scores.add(document, "same entity", Counts(*(group.total() - group[document] for group in groups)))
            for group in groups:
                group[document] += 1
    return scores


def score_roles(outcomes: Sequence[Outcome]) -> Scores:
    scores = Scores()
    for paper, gold, mention in outcomes:
        if gold and gold.role and mention:
            scores.add_class(paper.document.paper.id, gold.role, mention.role)
    return scores


def _key(value: str) -> str:
    return name_key(value.rpartition("://")[2])


def _without_generic_endings(paper: GoldPaper) -> GoldPaper:
    """A dataset mention is the name alone, but some corpora mark "MNIST dataset"."""
    names = []
    for name in paper.names:
        spelling = paper.document.text[name.start : name.end]
        endings = [len(each) + 1 for each in _GENERIC_ENDINGS if spelling.lower().endswith(f" {each}")]
        names.append(name._replace(end=name.end - endings[0]) if endings and name.kind == "dataset" else name)
    return paper._replace(names=names)
