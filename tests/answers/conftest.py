import pytest
from small_lakes import FIRST, SECOND, store_release


@pytest.fixture(scope="session")
def six_papers(tmp_path_factory):
    return store_release(tmp_path_factory.mktemp("it's [a] lake"), FIRST, SECOND)
