import pytest

from paperlode.readers import paper_from_text
from paperlode.resources import Resources
from paperlode.sharing import extractor
from paperlode.text.document import Document


@pytest.fixture
def run():
    """The extractor's tables for a text or a paper."""

    def tables(paper, catalogs=(), model=None):
        resources = Resources(
            tuple(("repositories", path) for path in catalogs), (("sharing", model),) if model else ()
        )
        return extractor.load(resources)(Document(paper_from_text(paper) if isinstance(paper, str) else paper))

    return tables


@pytest.fixture
def roles(run):
    return lambda paper, **options: {
        (row["repository"], row["accession"]): row["role"] for row in run(paper, **options)["data_links"]
    }
