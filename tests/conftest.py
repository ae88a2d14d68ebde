import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, database=None, max_examples=60, deadline=None)
settings.load_profile("quick")
pytest.register_assert_rewrite("tests.support")
