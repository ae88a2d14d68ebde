import os

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, database=None, max_examples=60, deadline=None)
settings.load_profile("quick")
pytest.register_assert_rewrite("tests.support")


@pytest.fixture(autouse=True, scope="session")
def own_jupyter_folder(tmp_path_factory):
    """A refresh signs notebooks, and the tests' signatures do not belong with the user's."""
    os.environ["JUPYTER_DATA_DIR"] = str(tmp_path_factory.mktemp("jupyter"))
